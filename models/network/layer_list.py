"""The text form of a network, such as 'conv 32 5x5 padded norm, pool dropout*0.5, dense 64 dropout'."""

import re
from dataclasses import dataclass

from models.config.experiment import Experiment
from models.errors import InputError
from models.network.base import Groups, Layer, Weighted
from models.network.layers import KINDS, Dropout

MOST_LAYERS = 40

# A mark confines that remedy to the marked layers. The remedy's own setting still turns it on.
_KERNEL_MARKS = ("norm", "l1", "l2", "init", "constraint")
_DROPOUTS = {word: kind for word, kind in KINDS.items() if issubclass(kind, Dropout)}
_DROPOUT_MARK = re.compile(rf"({'|'.join(_DROPOUTS)})(?:\*(0?\.\d+|1))?", re.ASCII)


@dataclass(frozen=True)
class Entry:
    kind: type[Layer]
    text: Groups
    marks: dict[str, float]  # remedy → its share of the setting
    dropout: type[Dropout]  # the kind that follows it, if any does


def layer_text(experiment: Experiment) -> str:
    """The experiment's own list, or the one that its width, depth and dense head stand for."""
    if experiment.layers.strip():
        return experiment.layers
    pool = [] if experiment.pooling == "none" else ["pool"]
    blocks = [[f"conv {min(experiment.width << block, 8192)}", *pool] for block in range(experiment.depth)]
    head = [f"dense {experiment.dense_width}"] * experiment.dense_depth
    return ", ".join([text for block in blocks for text in block] + head)


def entries(experiment: Experiment) -> list[Entry]:
    texts = [text.split() for text in layer_text(experiment).lower().replace("×", "x").split(",")]
    if len(texts) > MOST_LAYERS:
        raise InputError(f"A layer list can have at most {MOST_LAYERS} layers.")
    return [_entry(words) for words in texts if words]


def _entry(words: list[str]) -> Entry:
    if kind := KINDS.get(words[0]):
        marks, dropout, rest = {}, Dropout, ""
        for word in words[1:]:
            if word in _KERNEL_MARKS and issubclass(kind, Weighted):
                marks[word] = 1.0
            elif mark := _DROPOUT_MARK.fullmatch(word):
                marks["dropout"], dropout = float(mark[2] or 1), _DROPOUTS[mark[1]]
            else:
                rest += f" {word}"
        if kind.syntax is not None and (match := re.fullmatch(kind.syntax, rest, re.ASCII)):
            return Entry(kind, match.groupdict(), marks, dropout)
    raise InputError(
        f"The layer {' '.join(words)[:40]!r} is not understood. Separate layers with commas, and write them "
        "like 'conv 32', 'conv 64 5x5 stride 2 padded', 'pool', 'global-pool' or 'dense 128 dropout'."
    )
