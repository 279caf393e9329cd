"""The inside views of a network's layers: weights, filters and feature maps."""

import numpy as np
import streamlit as st

from components.playground.inside_charts import show_weight_histograms
from components.playground.trained_run import Trained
from components.session.address import Choices
from components.session.probing import probe
from components.text import plain
from components.widgets.choices import choose_row
from components.widgets.previews import show_mosaic, show_picture
from models.inspection.weights import NEAR_ZERO, filter_pictures, kernels, map_pictures, sparsity
from models.network.layers import Convolution
from models.words import percent

_ACROSS = 8


def show_weights(net: Trained, baseline: Trained | None) -> None:
    networks = {"This run": kernels(net.plan.layers, net.details.weights)}
    if baseline:
        networks["Baseline"] = kernels(baseline.plan.layers, baseline.details.weights)
    near_zero = [f"{sparsity(*layers.values()):.0%}" for layers in networks.values()]
    st.markdown(
        f"**{near_zero[0]} of the weights are within {NEAR_ZERO:g} of zero**"
        + (f", against {near_zero[1]} in the baseline" if baseline else "")
        + ". L1 drives many weights there; L2 narrows the whole spread."
    )
    show_weight_histograms(networks)


def show_filters(net: Trained) -> None:
    name, kernel = next(iter(kernels(net.plan.layers, net.details.weights).items()))
    pictures = filter_pictures(net.plan.layers, net.details.weights, 4 * _ACROSS)
    st.markdown(
        f"**What {name} looks for.** A square for each {'unit' if kernel.ndim == 2 else 'filter'}: "
        f"light weights are positive, dark ones negative.{_first(len(pictures), kernel.shape[-1])}"
    )
    _show_tiles(pictures, f"The weights of {name}")


def show_feature_maps(net: Trained, choices: Choices) -> None:
    val, names = net.plan.split.val, net.plan.split.classes
    convolutions = [layer for layer in net.plan.layers if isinstance(layer, Convolution)]
    chosen, maps = st.columns([1, 6], gap="medium")
    with maps:
        show_filters(net)
        if not convolutions:
            st.caption("This network has no convolutions, so it has no feature maps.")
            return
    with chosen.container(width=170):
        row = choose_row("Validation image", choices, "image", len(val))
        images = val.take(slice(row, row + 1))
        found = probe(net.plan, net.details.weights, images, [layer.name for layer in convolutions])
        answer = found["probabilities"][0]
        said = f"Is {names[val.labels[row]]}; says {names[answer.argmax()]}, {percent(answer.max())} sure"
        show_picture(images[0], f"Validation image {row + 1}", 170, plain(said))
    with maps:
        for layer in convolutions:
            pictures, (height, width, filters) = map_pictures(found[layer.name][0]), layer.shape
            st.markdown(
                f"**What {layer.name} finds,** in maps of {width}×{height}.{_first(len(pictures), filters)}"
            )
            _show_tiles(pictures, f"Feature maps of {layer.name}")
        st.caption(
            "Light is where a filter responds. Each map is scaled to its own peak; a black one is silent."
        )


def _show_tiles(pictures: np.ndarray, alt: str) -> None:
    """In strips, which stand two abreast where there is room."""
    with st.grid(2, min_column_width=300, gap="xxsmall"):
        for start in range(0, len(pictures), _ACROSS):
            show_mosaic(pictures[start : start + _ACROSS], _ACROSS, f"{alt}, from number {start + 1}")


def _first(shown: int, total: int) -> str:
    return f" These are the first {shown} of {total:,}." if shown < total else ""
