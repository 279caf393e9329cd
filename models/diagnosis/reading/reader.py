"""From a file or pasted text to a History."""

import math
from itertools import pairwise

import charset_normalizer

from models.diagnosis.history import History, Series, measured
from models.diagnosis.reading.console import read_console
from models.diagnosis.reading.nested import read_nested
from models.diagnosis.reading.sheet import Row, Sheet, check_length
from models.diagnosis.reading.table import read_table
from models.errors import InputError

MAX_MEGABYTES = 50
MAX_BYTES = MAX_MEGABYTES * 2**20

# Names and numbers are ASCII, so every other encoding of one byte or more reads well enough as Latin-1.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "latin_1"]


def read_history(content: bytes | str) -> History:
    if len(content) > MAX_BYTES:
        raise InputError(
            f"This history is larger than the limit of {MAX_MEGABYTES} MB. Progress bars take most of a "
            "log's space: use verbose=2, or a CSVLogger file."
        )
    if isinstance(content, bytes):
        content = str(
            charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=100).best() or ""
        )
    text = content.replace("\ufeff", "")
    for read in (read_console, read_nested, read_table):
        if (sheet := read(text)).rows:
            return _history(sheet)
    raise InputError(
        "No training history was found: nothing here gives a loss for each epoch. Use a CSVLogger file, "
        "history.history saved as JSON or CSV, or what fit printed with verbose=1 or 2. Workbooks, pickles "
        "and saved models are not read."
    )


def _history(sheet: Sheet) -> History:
    check_length(len(sheet.rows))
    _check_numbering(sheet)
    rows, remarks = sheet.rows, sheet.remarks
    recorded = {name: None for row in rows for name, value in row.items() if value is not None}
    held_out = "test_" if "test_loss" in recorded and "val_loss" not in recorded else "val_"
    if held_out == "test_":
        remarks.append("The test figures stand in for validation. Choosing an epoch by them flatters them.")
    if held_out + "loss" not in recorded and not ("loss" not in recorded and "val_loss" in rows[0]):
        raise InputError(
            "No validation loss was recorded, and overfitting only shows on data that the network does not "
            "train on. Give fit a validation_data or validation_split, and train again."
        )
    if not any("loss" in row for row in rows):
        raise InputError("No training loss was recorded. The history needs both loss and val_loss.")
    metric = _accuracy_name([name for name in recorded if held_out + name in recorded], remarks)
    loss, accuracy = _measures(rows, "loss", metric, remarks)
    val_loss, val_accuracy = _measures(rows, held_out + "loss", metric and held_out + metric, remarks)
    val_loss = _with_regular_gaps(val_loss)
    # pandas saves nan as an empty cell, and Keras never skips a training loss.
    given = max((i for i, value in enumerate(loss, 1) if value is not None), default=0)
    if given < len(rows) and rows[-1].get("loss") is None and rows[-1].get(held_out + "loss") is None:
        remarks.append(f"The loss is empty from epoch {given + 1:,}, which is how pandas saves nan.")
        loss = loss[:given] + (math.nan,) * (len(rows) - given)
    if _is_regression(loss, accuracy):
        remarks.append("Accuracy stays near zero while the loss falls, as in regression, so it was ignored.")
        accuracy = val_accuracy = ()
    history = History(
        loss,
        val_loss,
        accuracy,
        val_accuracy,
        sheet.classes or (2 if "binary" in metric else 0),
        sheet.val_size or _size_from_steps(val_accuracy, accuracy),
        tuple(dict.fromkeys(remarks)),
    )
    if all(value is None for value in loss):
        raise InputError(
            "The training loss is empty in every epoch. The history needs both loss and val_loss."
        )
    return history


def _check_numbering(sheet: Sheet) -> None:
    """Epochs are counted by position. Say so wherever the file counts them otherwise."""
    labels = [label for row in sheet.rows if (label := row.get("epoch")) is not None]
    if len(labels) < len(sheet.rows):
        return
    restarts = [i for i, (a, b) in enumerate(pairwise(labels), 2) if b <= a]
    if len(restarts) > 1 and len(set(labels)) == len(labels):
        sheet.rows.sort(key=lambda row: row["epoch"] or 0)
        sheet.remarks.append("The rows were put back in the order of their epochs.")
    elif restarts:
        sheet.remarks.append(
            f"The numbering starts again at epoch {restarts[0]:,}, so {len(restarts) + 1:,} fits were joined "
            "into one run. If they trained different models, explain each by itself."
        )
    elif labels[0] > 1 or labels[-1] - labels[0] != len(labels) - 1:
        sheet.remarks.append(
            f"Only {len(labels):,} of the epochs up to {labels[-1]:,.0f} are here. They are counted by "
            "position, from 1, and the missing ones could change the verdict."
        )


def _accuracy_name(paired: list[str], remarks: list[str]) -> str:
    """The one metric that is the model's accuracy, or nothing."""
    names = [name for name in paired if "accuracy" in name and "top" not in name.split("_")]
    for usual in ("accuracy", "sparse_categorical_accuracy", "categorical_accuracy", "binary_accuracy"):
        if usual in names:
            return usual
    if len(names) > 1:
        remarks.append("There are several accuracies, so the verdict rests on the total loss alone.")
    return names[0] if len(names) == 1 else ""


def _measures(rows: list[Row], loss: str, metric: str, remarks: list[str]) -> tuple[Series, Series]:
    losses, shares = [row.get(loss) for row in rows], [row.get(metric) for row in rows]
    if not metric:
        return tuple(losses), ()
    for i, pair in enumerate(zip(losses, shares, strict=True)):
        if pair == (0, 0):
            losses[i] = shares[i] = None
            remarks.append("Epochs with zero loss and zero accuracy were skipped: their data had run out.")
    values = measured(tuple(shares)).values()
    if min(values, default=0) < 0 or max(values, default=0) > 100:
        raise InputError(
            f"{metric[:40]} runs from {min(values):g} to {max(values):g}, which no accuracy can. If a "
            "spreadsheet changed the decimal marks, use the file as Keras wrote it."
        )
    whole = 100 if max(values, default=0) > 1.001 else 1
    return tuple(losses), tuple(None if share is None else min(share / whole, 1) for share in shares)


def _with_regular_gaps(val_loss: Series) -> Series:
    """A nan in every epoch but each nth marks an epoch that was not validated, not a blow-up."""
    epochs = list(measured(val_loss))
    every = epochs[1] - epochs[0] if len(epochs) > 1 else 1
    if every > 1 and epochs == list(range(epochs[0], len(val_loss) + 1, every)):
        return tuple(None if loss is None or math.isnan(loss) else loss for loss in val_loss)
    return val_loss


def _is_regression(loss: Series, accuracy: Series) -> bool:
    losses, shares = list(measured(loss).values()), measured(accuracy).values()
    return bool(losses and shares) and max(shares) < 0.05 and losses[-1] < losses[0] / 2


def _size_from_steps(val_accuracy: Series, accuracy: Series) -> int:
    """An accuracy over n examples is a multiple of 1/n, which gives a small validation set away."""

    def fits(series: Series, size: int) -> bool:
        return all(abs(v * size - round(v * size)) < 6e-5 * size for v in series if v and math.isfinite(v))

    if len(set(measured(val_accuracy).values()) - {0, 1}) < 4:
        return 0
    size = next((size for size in range(2, 251) if fits(val_accuracy, size)), 0)
    rounded = size and 100 % size == 0 and fits(accuracy, 100)  # both were saved with two decimals
    return 0 if rounded else size
