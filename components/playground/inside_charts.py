"""A finished run's weight histograms, and the wrong labels that it memorised."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import streamlit as st

from components.playground.inside_specs import histogram_spec, memorisation_spec
from components.text import plain
from components.widgets.previews import show_picture
from models.data.split import Split
from models.inspection.answers import Memorisation
from models.inspection.weights import NEAR_ZERO, histograms, sparsity
from models.results import Run

_TILE = 112  # pixels
_MEMORISATION = {
    "noisy_memorised": "Wrong labels, memorised",
    "clean_correct": "Right labels, learned",
    "noisy_correct": "Wrong labels, answered truly all the same",
}


def show_gallery(pictures: np.ndarray, captions: Sequence[Sequence[str]]) -> None:
    """Pictures with a few lines of plain text under each."""
    with st.grid(6, min_column_width=84, gap="xsmall"):
        for picture, lines in zip(pictures, captions, strict=True):
            show_picture(picture, ", ".join(lines), _TILE, "  \n".join(map(plain, lines)))


def show_weight_histograms(networks: Mapping[str, Mapping[str, np.ndarray]]) -> None:
    """A chart for each layer of the first network. `networks` maps up to four names to their `kernels`."""
    first = next(iter(networks.values()))
    with st.grid(4, min_column_width=250):
        for layer, kernel in first.items():
            arrays = {name: kernels[layer] for name, kernels in networks.items() if layer in kernels}
            centres, shares = histograms(list(arrays.values()))
            rows = {"series": np.repeat(list(arrays), len(centres)), "weight": np.tile(centres, len(arrays))}
            zeros = [
                f"{sparsity(array):.0%}" + (f" ({plain(name)})" if len(networks) > 1 else "")
                for name, array in arrays.items()
            ]
            with st.container(gap="xsmall"):
                st.markdown(f"**{layer}**, {kernel.size:,} weights")
                st.vega_lite_chart(
                    pd.DataFrame(rows | {"share": np.concatenate(shares)}),
                    histogram_spec(tuple(networks)),
                    height=340,
                    alt=f"Histogram of the weights of {layer}",
                )
                st.caption(f"Within {NEAR_ZERO:g} of zero: {', '.join(zeros)}")


def show_memorisation_chart(found: Memorisation, run: Run) -> None:
    """When the right labels were learned, and when the wrong ones."""
    rows: list[dict[str, object]] = [
        {"series": name, "epoch": epoch, "share": share}
        for curve, name in _MEMORISATION.items()
        for epoch, share in enumerate(getattr(found, curve), 1)
    ]
    if best := run.best:
        late = 2 * best.epoch > len(run.history)
        rows.append({"marked": best.epoch, "note": "lowest validation loss", "late": late})
    st.vega_lite_chart(
        pd.DataFrame(rows),
        memorisation_spec(tuple(_MEMORISATION.values())),
        height=400,
        alt="The share of right labels learned and of wrong labels memorised, by epoch",
    )


def show_memorised_pictures(found: Memorisation, sets: Split, count: int = 12) -> None:
    """Memorised wrong labels, evenly spaced from the first to be memorised to the last."""
    in_turn = [each for each in np.argsort(found.since, kind="stable") if found.since[each]]
    chosen = [in_turn[at] for at in np.linspace(0, len(in_turn) - 1, min(count, len(in_turn))).astype(int)]
    rows, train, names = found.wrong[chosen], sets.train, sets.classes
    captions = [
        [f"is {names[train.true_labels[row]]}", f"told {names[train.labels[row]]}", f"from epoch {since}"]
        for row, since in zip(rows, found.since[chosen], strict=True)
    ]
    show_gallery(train.take(rows), captions)
