"""The live picture: real images that travel towards the class that the network gives them.

The browser gets every epoch's answers, so scrubbing asks nothing of the server.
"""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st

from components.picture.detail import detail_of
from components.picture.thumbnails import sheet
from components.server.internals import media_url
from models.answers import SHOWN, unpacked
from models.data.split import split
from models.errors import InputError
from models.results import Run

CURVES = "live-curves"  # the key of the container whose curves share the picture's epoch
_MOST_LIVE_FRAMES = 150  # a longer run sends every few epochs until it ends, since each refresh sends all


def show_picture(
    run: Run,
    baseline: Run | None = None,
    *,
    key: str = "picture",
    height: int = 290,
    large: bool = False,
    replay: bool = True,
) -> None:
    """`height` is that of the photos' field. With `replay`, a run that is over on arrival plays once."""
    try:
        sets = split(run.experiment)
    except InputError:
        return  # the run's status gives the reason
    noun = "Photos" if sets.train.dataset.image_shape[2] == 3 else "Images"
    parts = {f"{noun} it studied": sets.train, f"{noun} it has never seen": sets.val}
    finished = run.state == "finished" and not run.diverged
    data = {
        "run": repr(run.experiment.to_dict()),
        "classes": sets.classes,
        "sets": [
            {"title": title, "labels": part.labels[:SHOWN].tolist(), "total": len(part)}
            for title, part in parts.items()
        ],
        "sheet": {"url": media_url(sheet(run.experiment.dataset, sets), "image/jpeg", key), "columns": SHOWN},
        "epochs": run.experiment.epochs,
        "kept": run.kept_epoch if finished else 0,
        "frames": _frames(run),
        "changes": _changes(run, baseline) if finished and baseline else None,
        "detail": detail_of(run, sets, st.session_state.get(key, {}).get("photo")),
        "replay": replay and finished,
        "height": height,
        "large": large,
    }
    _component()(key=key, data=data, on_photo_change=lambda: None)


def _frames(run: Run) -> dict[int, dict[str, Any]]:
    """By epoch: both accuracies, and each image's answer with its confidence in per cent."""
    step = 1 + len(run.history) // _MOST_LIVE_FRAMES if run.active else 1
    frames = {}
    for epoch, answers in list(zip(run.history, run.answers, strict=False))[::-step]:
        if answers and epoch.finite:
            first = unpacked(answers)[:, :, 0]
            frames[epoch.epoch] = {
                "accuracy": [epoch.train_accuracy, epoch.val_accuracy],
                "answers": first["label"].tolist(),
                "confidence": np.rint(100 * first["probability"]).astype(int).tolist(),
            }
    return frames


def _changes(run: Run, baseline: Run) -> dict[str, Any] | None:
    """Over all the validation images, which must be the baseline's too."""
    comparable = run.experiment != baseline.experiment and run.experiment.same_validation_set(
        baseline.experiment
    )
    if not (comparable and run.val_correct and baseline.val_correct):
        return None
    before, after = (np.frombuffer(each.val_correct, bool) for each in (baseline, run))
    fixed, broken = int(np.sum(after & ~before)), int(np.sum(before & ~after))
    return {"was_right": before[:SHOWN].tolist(), "fixed": fixed, "broken": broken}


def _component() -> Any:
    return st.components.v2.component(
        "live_picture",
        html=_text("picture.html"),
        css=_text("picture.css"),
        js=_text("layout.js") + _text("picture.js"),
    )


@cache
def _text(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")
