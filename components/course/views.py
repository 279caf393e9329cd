"""A view on the page: its curves while they grow, then its finding."""

from collections.abc import Callable
from functools import lru_cache

import streamlit as st

from components.charts.curves import show_chart
from components.server.services import runner
from components.session.runs import Runs
from components.text import show_error
from models.errors import InputError
from models.lessons.parts import Finding, View
from models.lessons.trained import Trained
from models.results import Run


def say(text: str, large: bool) -> None:
    """Markdown paragraphs, in a heading's type if they are to be read across a room."""
    if large:
        text = "\n\n".join(f"###### {line}" for line in text.splitlines() if line)
    st.markdown(text, anchors=False)


def finding_of(view: View, runs: Runs, seed: int = 0) -> Finding | None:
    """None until the runs have finished."""
    try:
        return _finding(view, seed, tuple(runs.runs)) if runs.finished else None
    except InputError as error:
        show_error(error)
        return None


def show_view(
    view: View, runs: Runs, seed: int, tell: Callable[[Finding], object], *, origin: bool = False
) -> None:
    """`runs` waits for the view's experiments. With `origin`, their status stays once they have finished."""

    def draw() -> None:
        if view.curves:
            show_view_curves(view, runs.runs, large=False)
        if finding := finding_of(view, runs, seed):
            with st.container(key=f"finding-{runs.name}"):
                tell(finding)
        if view.needs and (origin or not finding):
            runs.show_status()

    runs.live(draw)


def show_view_curves(view: View, runs: list[Run], large: bool) -> None:
    shown = runs[: len(view.curves)]
    *faint, bold = view.curves
    key = f"Bold lines: **{bold}**. Faint lines, the baseline: **{faint[0]}**." if faint else f"**{bold}**"
    say(key, large)
    newest = shown[-1]
    restored = newest.experiment.patience > 0
    best = newest.best.epoch if newest.best and (restored or not faint) and not newest.active else None
    titles = {"loss": "Loss (lower is better)", "accuracy": "Accuracy"}
    for column, (metric, title) in zip(st.columns(2), titles.items(), strict=True):
        series = {
            prefix + part: {each.epoch: getattr(each, f"{part}_{metric}") for each in run.history}
            for prefix, run in zip(("", "base_"), reversed(shown), strict=False)
            for part in ("train", "val")
        }
        with column:
            show_chart(
                title,
                series,
                epochs=max(run.experiment.epochs for run in shown),
                percent=metric == "accuracy",
                at_least=1 if newest.experiment.classes else 2.5,  # a guess costs less among two classes
                best=best,
                best_label="kept" if restored else "lowest loss",
                height=360 if large else 280,
                large=large,
            )


@lru_cache(maxsize=256)
def _finding(view: View, seed: int, runs: tuple[Run, ...]) -> Finding:
    trained = {run.experiment: Trained(run, runner()) for run in runs}
    return view.compute(seed, trained.__getitem__)
