"""What every format is read into: one row of named figures for each epoch."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from models.errors import InputError

Row = dict[str, float | None]

MAX_EPOCHS = 100_000
EMPTY = {"", "na", "n/a", "#n/a", "<na>", "none", "null", "-", "–", "—", "--", "\\n"}
_ROLES = {
    "val_": ("val", "valid", "validation", "dev", "eval"),
    "test_": ("test", "testing"),
    "": ("train", "training"),
}
_SYNONYMS = {"acc": "accuracy", "losses": "loss", "epochs": "epoch", "valloss": "val_loss"}


@dataclass
class Sheet:
    rows: list[Row] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    classes: int = 0
    val_size: int = 0


def check_length(epochs: int) -> None:
    if epochs > MAX_EPOCHS:
        raise InputError(f"This history is longer than the limit of {MAX_EPOCHS:,} epochs.")


@lru_cache(maxsize=1024)
def metric_name(written: str) -> str:
    """The name as Keras would spell it: 'Validation Acc (%)' is 'val_accuracy'."""
    words = re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", written[:200]).lower())
    words = [_SYNONYMS.get(word, word) for word in words]
    if words[:1] == ["epoch"] and words[-1] in ("loss", "accuracy"):  # TensorBoard's names
        del words[0]
    for prefix, spellings in _ROLES.items():
        for end in (0, -1):
            if len(words) > 1 and words[end] in spellings:
                del words[end]
                return prefix + "_".join(words)
    return "_".join(words)


def is_loss(name: str) -> bool:
    return name in ("loss", "val_loss", "test_loss")


def is_needed(name: str) -> bool:
    return name == "epoch" or is_loss(name) or "accuracy" in name
