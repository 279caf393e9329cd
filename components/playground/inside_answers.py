"""The inside views of a network's answers: mistakes, confidence, and wrong labels."""

from dataclasses import asdict

import numpy as np
import pandas as pd
import streamlit as st

from components.charts.chart import inert
from components.playground.inside_charts import show_gallery, show_memorisation_chart, show_memorised_pictures
from components.playground.inside_specs import calibration_spec, confidence_spec, confusion_spec
from components.playground.trained_run import CURRENT, Trained
from components.session import state
from components.session.address import Choices
from components.text import plain
from models.config.experiment import Experiment
from models.inspection.answers import BINS, calibration, confident_mistakes, confusion, memorisation
from models.words import count, percent

_MISTAKES = 12
_MOST_CLASSES = 16  # in the confusion matrix
_SOME_NOISE = 0.3


def show_mistakes(net: Trained) -> None:
    val, names, probabilities = net.plan.split.val, net.plan.split.classes, net.details.val_probabilities
    wrong = confident_mistakes(probabilities, val.labels)
    pictures, matrix = st.columns([6, 5], gap="medium")
    with pictures:
        if not len(wrong):
            st.markdown(f"**No mistakes** on the {count(len(val), 'validation image')}.")
        else:
            st.markdown(
                f"**The most confident mistakes.** It gets {len(wrong):,} of "
                f"{count(len(val), 'validation image')} wrong. Sure mistakes drive validation loss up."
            )
            rows = wrong[:_MISTAKES]
            captions = [
                [f"is {names[label]}", f"says {names[answer.argmax()]}", f"{percent(answer.max())} sure"]
                for label, answer in zip(val.labels[rows], probabilities[rows], strict=True)
            ]
            show_gallery(val.take(rows), captions)
    with matrix:
        _show_confusion(confusion(probabilities, val.labels), names)


def _show_confusion(counts: np.ndarray, names: tuple[str, ...]) -> None:
    errors = counts - np.diag(counts.diagonal())
    label, answer = np.unravel_index(errors.argmax(), errors.shape)
    commonest = f"The commonest mistake takes *{plain(names[label])}* for *{plain(names[answer])}*."
    st.markdown(f"**Confusion matrix.** {commonest if errors.any() else ''}")
    shown = np.sort(np.argsort(-errors.sum(0) - errors.sum(1), kind="stable")[:_MOST_CLASSES])
    rows = [
        {
            "label": inert(names[row]),
            "answer": inert(names[column]),
            "count": counts[row, column],
            "right": row == column,
            "shade": counts[row, column] / max(1, counts[row].sum() if row == column else errors.max()),
        }
        for row in shown
        for column in shown
    ]
    spec = confusion_spec(short_names=max(map(len, names)) <= 3)
    alt = "Validation images, counted by their true class and the network’s answer"
    st.vega_lite_chart(pd.DataFrame(rows), spec, height=420, alt=alt)
    if len(shown) < len(names):
        st.caption(f"These are the {len(shown)} most confused of {len(names):,} classes.")


def show_confidence(net: Trained) -> None:
    sets, details = net.plan.split, net.details
    train = calibration(details.train_probabilities, sets.train.labels[: net.plan.scored])
    val = calibration(details.val_probabilities, sets.val.labels)
    found = {"Training": train, "Validation": val}
    confidence, calibrated = st.columns(2, gap="medium")
    with confidence:
        st.markdown(
            f"**How sure is it?** On average {train.overall(train.confidence):.1%} on training images, "
            f"where {train.overall(train.accuracy):.1%} are right, and {val.overall(val.confidence):.1%} on "
            f"validation images, where {val.overall(val.accuracy):.1%} are."
        )
        steps = [
            {"series": name, "edge": band / BINS, "share": images / each.counts.sum()}
            for name, each in found.items()
            for band, images in enumerate([*each.counts, each.counts[-1]])  # the last step needs an end
        ]
        alt = "Histogram of confidence on training and validation images"
        st.vega_lite_chart(pd.DataFrame(steps), confidence_spec(), height=380, alt=alt)
    with calibrated:
        st.markdown(
            "**Should it be?** On the diagonal, confidence means what it says; below it, the network is too "
            f"sure. On validation images it is off by {100 * val.error:.1f} points on average."
        )
        points = pd.concat(pd.DataFrame(asdict(each)).assign(series=name) for name, each in found.items())
        points = points.rename(columns={"counts": "images"}).dropna()
        st.vega_lite_chart(points, calibration_spec(), height=380, alt="Accuracy against confidence")
        st.caption("A larger dot stands for more images. The smallest dots are mostly chance.")


def show_wrong_labels(net: Trained, choices: Choices) -> None:
    run, sets = net.run, net.plan.split
    found = memorisation(run, net.details, sets.train)
    if not len(found.wrong):
        st.markdown(
            "This run has no wrong labels to follow. Give it some, and see whether it learns those too: "
            "there is no rule behind them, so it can only memorise them."
        )
        if run.experiment.label_noise < _SOME_NOISE:
            label = f"Redraw {_SOME_NOISE:.0%} of the training labels"
            st.button(label, icon=":material/shuffle:", on_click=_add_noise, args=(run.experiment, choices))
        return
    sample = ""
    if net.plan.scored < len(sets.train):
        sample = f" among the first {net.plan.scored:,} training images"
    chart, pictures = st.columns([5, 6], gap="medium")
    with chart:
        st.markdown(
            f"**By epoch {run.kept_epoch} it repeats {found.memorised:,} of "
            f"{count(len(found.wrong), 'wrong label')}**{sample}."
        )
        show_memorisation_chart(found, run)
    if found.memorised:
        with pictures:
            middle = np.quantile(found.since[found.since > 0], 0.5, method="inverted_cdf")
            st.markdown(
                f"**Which, and when.** Half of those had stuck by epoch {middle}. From first to last:"
            )
            show_memorised_pictures(found, sets)


def _add_noise(experiment: Experiment, choices: Choices) -> None:
    state.set_experiment(experiment.replace(label_noise=_SOME_NOISE))
    choices["run"] = CURRENT
