"""JSON from `json.dump` or pandas, in any orient, or a dictionary as Python prints it."""

import json
import re
from collections.abc import Iterator
from typing import Any

from models.diagnosis.reading.sheet import EMPTY, Row, Sheet, check_length, is_loss, is_needed, metric_name
from models.errors import InputError

_START = re.compile(r"""(?:\[\s*)?\{\s*(?:["'\u2018\u201c]|\d+:)|\A\s*\[\s*\[""")
_FIGURE = re.compile(r"-?(?:\d|nan$|inf$)", re.IGNORECASE)
_PYTHON = (
    (r"['\u2018\u2019\u201c\u201d]", '"'),
    (r"<tf\.Tensor:[^>]{0,80}?numpy=([^>]{1,40})>", r"\1"),
    (r"\b(?:np\.|numpy\.)?(?:float\d*|array)\(([^()]*?)(?:,\s*dtype=\w+)?\)", r"\1"),
    (r"(?<=[{,])\s?(\d+):", r'"\1":'),
    (r"(?<=\d)\.(?=[\s,\]e])", ".0"),
    (r"\bnan\b", "NaN"),
    (r"\binf\b", "Infinity"),
    (r"\bNone\b", "null"),
    (r",\s*(?=[\]}])", ""),
)


def read_nested(text: str) -> Sheet:
    """An empty sheet if the text does not begin, after a few words at most, with a dictionary or a list."""
    sheet = Sheet()
    start = _START.search(text[:300])
    if not start or text.count("\n", 0, start.start()) > 5:
        return sheet
    text = text[start.start() :]
    try:
        try:
            documents = list(_documents(text))
        except json.JSONDecodeError:
            for pattern, replacement in _PYTHON:
                text = re.sub(pattern, replacement, text)
            documents = list(_documents(text))
        sheet.rows = _rows(documents, sheet)
    except json.JSONDecodeError as error:
        raise InputError(
            f"This looks like JSON, but it breaks off or goes wrong at line {error.lineno}, column "
            f"{error.colno}. Save or paste the whole history again."
        ) from None
    except RecursionError:
        raise InputError("This JSON is nested too deeply to be a history.") from None
    if not sheet.rows:
        raise InputError(
            "This JSON has no figures named loss and val_loss. Save history.history itself; with pandas, "
            "use any orient but 'values', which drops the names."
        )
    return sheet


def _documents(text: str) -> Iterator[Any]:
    """JSON Lines and appended dumps hold several."""
    decoder, opening, position = json.JSONDecoder(parse_int=float), re.compile(r"[\[{]"), 0
    while found := opening.search(text, position):
        document, position = decoder.raw_decode(text, found.start())
        yield document


def _rows(value: Any, sheet: Sheet) -> list[Row]:
    if isinstance(value, list):
        parts = [each for each in value if isinstance(each, dict | list)]
        check_length(len(parts))
        return [row for each in parts for row in _rows(each, sheet)]
    if not isinstance(value, dict):
        return []
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):  # orient="split"
        check_length(len(value["data"]))
        names = list(map(str, value["columns"]))
        return _rows([dict(zip(names, r, strict=False)) for r in value["data"] if isinstance(r, list)], sheet)
    named = {metric_name(key): each for key, each in value.items()}
    losses = [each for name, each in named.items() if is_loss(name)]
    if any(isinstance(each, list | dict) for each in losses):
        return _from_columns({k: _in_order(v) for k, v in named.items() if isinstance(v, list | dict)}, sheet)
    check_length(len(value))
    inner = [rows for each in _in_order(value) if (rows := _rows(each, sheet))]
    if not inner:
        is_epoch = any(each is None or _FIGURE.match(str(each)) for each in losses)  # not {"loss": "mse"}
        return [{name: _number(name, each) for name, each in named.items()}] if is_epoch else []
    if sum(len(rows) > 1 for rows in inner) > 1:
        raise InputError("This JSON holds several histories under different names. Keep one of them.")
    longest = max(inner, key=len)
    return longest if len(longest) > 1 else [row for rows in inner for row in rows]


def _in_order(values: list[Any] | dict[str, Any]) -> list[Any]:
    if isinstance(values, list):
        return values
    numbered = all(key.isdecimal() and len(key) < 10 for key in values)
    return [values[key] for key in (sorted(values, key=int) if numbered else values)]


def _from_columns(columns: dict[str, list[Any]], sheet: Sheet) -> list[Row]:
    epochs = max(len(values) for name, values in columns.items() if is_loss(name))
    check_length(epochs)
    rows: list[Row] = [dict.fromkeys(columns) for _ in range(epochs)]
    for name, values in columns.items():
        if not values or not is_needed(name):
            continue
        # With validation_freq, Keras keeps the validation figures without saying which epochs they are for.
        every = max(1, epochs // len(values)) if name.startswith("val_") else 1
        may_lack = 1 if every == 1 else 0  # a fit that was interrupted before its last validation
        if name == "val_loss" and epochs // every > len(values) + may_lack:
            raise InputError(
                f"There are {epochs:,} training losses but {len(values):,} validation losses, and no way to "
                "tell which epochs those belong to. A CSVLogger file records that."
            )
        if name == "val_loss" and every > 1:
            sheet.remarks.append(
                f"Validation figures are fewer; they were taken to come every {every} epochs."
            )
        for row, value in zip(rows[every - 1 :: every], values, strict=False):
            row[name] = _number(name, value)
    return rows


def _number(name: str, value: Any) -> float | None:
    if value is None or str(value).lower() in EMPTY or not is_needed(name):
        return None
    try:
        return float(value[0] if isinstance(value, list) and len(value) == 1 else value)
    except TypeError, ValueError:
        if name == "epoch":
            return None
        raise InputError(f"{name[:40]} holds {str(value)[:30]!r}, which is not a number.") from None
