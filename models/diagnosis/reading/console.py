"""What `model.fit` prints, in Keras 2 or 3, as a progress bar or as one line for each epoch."""

import re
from typing import NamedTuple

from models.diagnosis.reading.sheet import Row, Sheet, check_length, metric_name

_CONTROL = re.compile(
    r"(?:\x1b|\\x1b|\\u001b|\\033|[␛←\ufffd])?\[(?:[0-9;]{1,20}m|\?25[hl])|\x1b\[[0-9;]*[A-Z]"
)
_NUMBER = r"[-+]?(?:\d+(?:\.\d+)?(?:e[-+]?\d+)?%?|nan|inf)"
_NAME = r"[a-z_][\w/.@]{0,100}"
_PAIR = re.compile(rf"({_NAME})\s?[:=]\s{{0,9}}({_NUMBER})", re.IGNORECASE)
_BARE_PAIR = rf"{_NAME}\s?[:=]\s{{0,9}}{_NUMBER}"
_TOKEN = re.compile(
    r"Epoch:? (?P<epoch>\d{1,9}) ?/ ?\d+"
    r"|(?<![\d./])(?P<step>\d{1,12})/(?P<steps>\d+|Unknown)(?=\s)"
    r"|(?P<eta>ETA:)"
    rf"|\b(?P<pairs>(?i:{_BARE_PAIR}(?:[\s,|–-]{{1,20}}{_BARE_PAIR})*+))"
)
_REST_OF_LINE = re.compile(rf"[\w.+-]{{0,100}}:?(?: {_NUMBER})?(?: ?-? {_BARE_PAIR})*+ ?", re.IGNORECASE)


class _Report(NamedTuple):
    """One printing of the figures."""

    pairs: str
    steps: str  # the progress bar's total, which tells `fit` from a later `evaluate`
    finished: bool


def read_console(text: str) -> Sheet:
    """An empty sheet if this is not what `fit` prints."""
    sheet = Sheet()
    if not re.search(r"(?i:loss)\s?[:=]\s*[-\dni]", text):
        return sheet
    text = _unwrap(_CONTROL.sub("", text.replace("\b", "").replace("\xa0", " ")))
    epoch, steps, finished = None, "", True
    reports: list[_Report] = []
    for token in _TOKEN.finditer(text):
        if token.lastgroup == "epoch":
            sheet.rows += _epochs_in(reports, epoch)
            check_length(len(sheet.rows))
            epoch, reports, steps, finished = int(token["epoch"]), [], "", True
        elif token.lastgroup == "steps":
            steps, finished = token["steps"], token["step"] == token["steps"]
        elif token.lastgroup == "eta":
            finished = False
        elif "loss" in token["pairs"].lower():
            reports.append(_Report(token["pairs"], steps, finished))
            steps, finished = "", True
    sheet.rows += _epochs_in(reports, epoch)
    if found := re.search(r"belonging to (\d{1,6}) classes", text):
        sheet.classes = int(found[1])
    if found := re.search(r"validate on (\d{1,9}) samples|Using (\d{1,9}) files for validation", text):
        sheet.val_size = int(found[1] or found[2])
    return sheet


def _epochs_in(reports: list[_Report], epoch: int | None) -> list[Row]:
    """The finished epochs between two 'Epoch n/N' lines: one, unless such lines are missing."""
    chosen = [
        each for each in reports if "val" in each.pairs.lower() and {"loss", "val_loss"} <= _row(each).keys()
    ]
    if chosen:
        chosen = [each for each in chosen if bool(each.steps) == bool(chosen[0].steps)]
        if epoch is not None:
            chosen = list(dict.fromkeys(chosen))  # a notebook can draw the same line twice
    elif epoch is not None:
        steps = next((each.steps for each in reports if each.steps != "Unknown"), "")
        finished = [each for each in reports if each.finished and each.steps == steps]
        chosen = finished[-1:] if steps else finished[:1]
    rows = [_row(each) for each in chosen]
    if rows and epoch is not None:
        rows[0]["epoch"] = epoch
    return rows


def _row(report: _Report) -> Row:
    return {
        metric_name(name): float(value[:-1]) / 100 if value[-1] == "%" else float(value)
        for name, value in _PAIR.findall(report.pairs)
    }


def _unwrap(text: str) -> str:
    """Join the lines that a narrow terminal broke, perhaps in the middle of a name or a number."""
    lines = text.splitlines()
    width = max(map(len, lines))
    return "".join(
        line if len(line) == width and following and _REST_OF_LINE.fullmatch(following) else line + "\n"
        for line, following in zip(lines, [*lines[1:], ""], strict=True)
    )
