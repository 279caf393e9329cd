"""The text form of a network, such as 'conv 32 5x5 padded norm, pool dropout*0.5, dense 64 dropout'."""

import re
from dataclasses import dataclass

from models.config.experiment import Experiment
from models.errors import InputError

MOST_LAYERS = 40

# A mark confines that remedy to the marked layers. The remedy's own setting still turns it on.
_MARK = r"norm|l1|l2|init|constraint|dropout(?:\*(?:0?\.\d+|1))?"
_SIZE = r"[1-9]\d{0,3}"
_FORMS = {
    "pad": rf" {_SIZE}",
    "conv": rf" {_SIZE}( (?:([1-9]\d?)x\2|padded|{_MARK}))*",
    "pool": r"( dropout(?:\*(?:0?\.\d+|1))?)?",
    "dense": rf" {_SIZE}( (?:{_MARK}))*",
}


@dataclass(frozen=True)
class Entry:
    kind: str
    size: int  # filters, units, or the side to pad to
    kernel: int
    padded: bool
    marks: dict[str, float]  # remedy → its share of the setting


def layer_text(experiment: Experiment) -> str:
    """The experiment's own list, or the one that its width, depth and dense head stand for."""
    if experiment.layers.strip():
        return experiment.layers
    pool = [] if experiment.pooling == "none" else ["pool"]
    blocks = [[f"conv {min(experiment.width << block, 8192)}", *pool] for block in range(experiment.depth)]
    head = [f"dense {experiment.dense_width}"] * experiment.dense_depth
    return ", ".join([text for block in blocks for text in block] + head)


def entries(experiment: Experiment) -> list[Entry]:
    texts = [" ".join(text.lower().replace("×", "x").split()) for text in layer_text(experiment).split(",")]
    if len(texts) > MOST_LAYERS:
        raise InputError(f"A layer list can have at most {MOST_LAYERS} layers.")
    return [_entry(text, experiment) for text in texts if text]


def _entry(text: str, experiment: Experiment) -> Entry:
    kind, *words = text.split()
    if kind not in _FORMS or not re.fullmatch(kind + _FORMS[kind], text, re.ASCII):
        raise InputError(
            f"The layer {text[:40]!r} is not understood. Separate layers with commas, and write them like "
            "'conv 32', 'conv 64 5x5 padded', 'pool' or 'dense 128 dropout'."
        )
    size = 0 if kind == "pool" else int(words.pop(0))
    kernel = next((int(word.split("x")[0]) for word in words if word[0].isdigit()), experiment.kernel)
    marks = {word.partition("*")[0]: float(word.partition("*")[2] or 1) for word in words}
    return Entry(kind, size, kernel, experiment.padding or "padded" in words, marks)
