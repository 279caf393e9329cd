"""A table with a header: from CSVLogger, pandas or a spreadsheet in any locale."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator

from models.diagnosis.reading.sheet import EMPTY, Row, Sheet, check_length, is_loss, is_needed, metric_name
from models.errors import InputError

Line = tuple[int, list[str]]  # its number in the file, and its cells

_TITLE_ROWS = 200
_DECIMAL_COMMA = re.compile(r"[-−]?(?:0,\d+|[\d. ]*,(?:\d{1,2}|\d{4,})|\d+\.\d{3},\d+)(?:[eE][-+]?\d+)? ?%?")
_GROUPED = {mark: re.compile(rf"-?[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})+(?:[^\d{mark}]\d+)?") for mark in ".,"}
_FIGURE = re.compile(r"[-−+]?[.,]?\d|nan$|inf$", re.IGNORECASE)
_TIDY = str.maketrans({"−": "-", " ": "", "'": "", "’": "", "\u200b": ""})


def read_table(text: str) -> Sheet:
    """An empty sheet if no header names a loss."""
    sheet = Sheet()
    written = text.splitlines()
    separator = _separator(written)
    if not separator:
        return sheet
    check_length(len(written) // 2 - _TITLE_ROWS)  # on Windows, a blank line may follow each row
    lines = _upright([line for line in _split(written, separator) if any(line[1])])
    start = next((i for i, (_, cells) in enumerate(lines) if _is_header(cells)), len(lines))
    comma = _has_decimal_commas(lines[start + 1 :], separator)
    names: list[str] = []
    previous: list[str] = []
    for number, cells in lines[start:]:
        if _is_header(cells):  # appended runs may repeat it, and in another order
            names = [metric_name(cell) for cell in cells]
            columns = {name: names.index(name) for name in names if is_needed(name)}
            if any(names.count(name) > 1 for name in columns if is_loss(name)):
                raise InputError(f"Line {number} has the loss columns of several runs. Keep one run.")
            continue
        if any(cell in ("..", "...", "…") for cell in cells):
            raise InputError(
                f"Line {number} stands for rows that were left out. Save the whole table as CSV."
            )
        if _is_comment(cells, previous):
            continue
        previous = cells
        if separator == " " and len(cells) == len(names) + 1:  # a printed DataFrame's index has no name
            cells = cells[1:]
        if len(cells) < len(names) and number == len(written) and not text.endswith("\n") and sheet.rows:
            sheet.remarks.append("The last line is cut short, so it was left out.")
        elif any(cells[len(names) :]) or (len(cells) < len(names) and _shifted(cells, columns)):
            raise InputError(
                f"Line {number} has {len(cells)} cells, but the header names {len(names)} columns. "
                "If a run with other metrics was appended, give it a header of its own."
            )
        else:
            sheet.rows.append(dict.fromkeys(names) | _row(cells, columns, number, comma))
    if not sheet.rows:
        raise InputError("The table has a header but no epochs under it.")
    return sheet


def _separator(lines: list[str]) -> str:
    """The one that gives the best header. A title may mention the loss too, so spaces come last."""
    best, most = "", (0, 0)
    mentions = [line[:5_000] for line in lines[:_TITLE_ROWS] if "loss" in line.lower()]
    for separator in ",;\t| ":
        top = [line for line in _split(mentions, separator) if any(line[1])]
        for _, cells in _upright(top):
            names = list(map(metric_name, cells)) if _is_header(cells) else []
            named = sum(map(is_loss, names)), sum(map(is_needed, names))
            if named > most:
                best, most = separator, named
    return best


def _split(lines: list[str], separator: str) -> Iterator[Line]:
    rows: Iterable[list[str]] = (
        (line.split() for line in lines)
        if separator == " "
        else csv.reader(lines, delimiter=separator, skipinitialspace=True)
    )
    try:
        for number, cells in enumerate(rows, 1):
            yield number, [cell.strip() for cell in cells]
    except csv.Error as error:
        raise InputError(f"The table cannot be read: {error}. Look for a stray quotation mark.") from None


def _is_header(cells: list[str]) -> bool:
    if "loss" not in "".join(cells).lower():
        return False
    losses = sum(is_loss(metric_name(cell)) for cell in cells)
    others = [cell for cell in cells if cell and not is_loss(metric_name(cell))]
    return losses > 1 or (losses == 1 and (not others or any(is_needed(metric_name(c)) for c in others)))


def _upright(lines: list[Line]) -> list[Line]:
    """Turn a table that has a row for each metric and a column for each epoch."""
    named = [cells for _, cells in lines[:_TITLE_ROWS] if is_needed(metric_name(cells[0]))]
    if sum(is_loss(metric_name(cells[0])) for cells in named) < 2 or any(map(_is_header, named)):
        return lines
    return [(1, [row[i] if i < len(row) else "" for row in named]) for i in range(max(map(len, named)))]


def _is_comment(cells: list[str], previous: list[str]) -> bool:
    """A rule, a remark, or a summary such as 'Average' where the row above has its epoch."""
    if cells[0].isdigit():
        return False
    if cells[0].startswith("# ") or not any(map(_FIGURE.match, cells)):
        return True
    word = cells[0][:1].isalpha() and cells[0].lower() not in {*EMPTY, "nan", "inf"}
    return word and bool(previous and _FIGURE.match(previous[0]))


def _shifted(cells: list[str], columns: dict[str, int]) -> bool:
    """Whether a short row lacks more than its last, empty validation cells."""
    missing = [name for name, i in columns.items() if i >= len(cells)]
    validation = [name for name in columns if name.startswith("val_")]
    return bool(missing) and missing != validation


def _has_decimal_commas(lines: list[Line], separator: str) -> bool:
    cells = [cell for _, row in lines for cell in row if "," in cell]
    if any(_DECIMAL_COMMA.fullmatch(cell) for cell in cells):
        return True
    return separator == ";" and bool(cells) and not any("." in cell for _, row in lines for cell in row)


def _row(cells: list[str], columns: dict[str, int], line: int, comma: bool) -> Row:
    row: Row = {}
    for name, i in columns.items():
        try:
            row[name] = _number(cells[i], comma) if i < len(cells) else None
        except ValueError:
            if name != "epoch":
                raise InputError(
                    f"Line {line} has {cells[i][:30]!r} under {name}, which is not a number. If a "
                    "spreadsheet changed it, use the file as Keras wrote it."
                ) from None
    return row


def _number(cell: str, comma: bool) -> float | None:
    if not comma and cell[-1:].isdigit() and cell.replace(".", "", 1).isdigit():
        return float(cell)
    cell = unicodedata.normalize("NFKC", cell).translate(_TIDY)
    if cell.lower() in EMPTY:
        return None
    if cell.endswith("%"):
        return (_number(cell[:-1], comma) or 0) / 100
    thousands = "." if comma else ","
    lone_point = cell.count(".") == 1 and "," not in cell  # 1.234 is a decimal in any locale's file
    if _GROUPED[thousands].fullmatch(cell) and not lone_point:
        cell = cell.replace(thousands, "")
    return float(cell.replace(",", ".") if comma else cell)
