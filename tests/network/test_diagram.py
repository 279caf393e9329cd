import re
from dataclasses import replace
from html import unescape

import pytest

from components.widgets.diagram import diagram_html
from models.config.experiment import Experiment
from models.config.recipes import RECIPES
from models.data.recipe_sizes import to_fit
from models.network.blocks import blocks
from models.network.layers import Flatten
from models.plan import plan

SMALL = Experiment(dataset="digits", layers="conv 8, pool, dense 16")


def words(planned):
    """Of each block, as they are drawn."""
    cells = diagram_html(planned).split('class="block')[1:]
    return [[unescape(text) for text in re.findall(r">([^<]+)</", cell)] for cell in cells]


def test_it_shows_shapes_and_parameters_in_proportion():
    counts = [3 * 3 * 8 + 8, 13 * 13 * 8 * 16 + 16, 16 * 10 + 10]
    assert words(plan(SMALL)) == [
        ["Image", "28×28×1"],
        ["Conv 3×3", "26×26×8", f"{counts[0]}"],
        ["Max pool", "13×13×8"],
        ["Flatten", "1,352"],
        ["Dense", "16", f"{counts[1]:,}"],
        ["Output", "10", f"{counts[2]}"],
    ]
    bars = [float(each) for each in re.findall(r'"width:([\d.]+)%', diagram_html(plan(SMALL)))]
    assert bars == pytest.approx([100 * each / sum(counts) for each in counts], abs=0.05)


def test_remedies_sit_where_they_act_and_only_while_they_are_on():
    marked = SMALL.replace(layers="conv 8 norm, pool dropout*0.5, dense 16 l2 dropout")
    assert words(plan(marked)) == words(plan(SMALL))
    planned = plan(marked.replace(dropout=0.5, batch_norm=True, l2=0.01))
    placed = [[text for _, text in block.remedies] for block in blocks(planned.layers)]
    assert placed == [[], ["Batch norm"], ["Dropout 0.25"], [], ["L2", "Dropout 0.5"], []]
    assert words(planned)[4][-2:] == ["L2", "Dropout 0.5"]
    assert "Dense, ReLU: 16, 21,648 parameters, L2, Dropout 0.5." in diagram_html(planned, "thumbnail")


@pytest.mark.parametrize("name", RECIPES)
def test_a_recipes_blocks_hold_every_layer_and_parameter(name):
    planned = plan(to_fit(RECIPES[name].experiment(dataset="digits")))
    found = blocks(planned.layers)
    assert tuple(layer for block in found for layer in block.layers) == planned.layers
    assert sum(block.parameters for block in found) == planned.parameters
    assert len(words(planned)) == len(found)


def test_a_new_kind_of_layer_is_drawn():
    class Squeeze(Flatten):
        word, label = "squeeze-out", "Squeeze <all>"

    planned = plan(SMALL)
    planned = replace(planned, layers=(planned.layers[0], Squeeze("squeeze1", (28, 28, 1))))
    assert words(planned)[1] == ["Squeeze out", "784"]
    assert "<all>" not in diagram_html(planned)
