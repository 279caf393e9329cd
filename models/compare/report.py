"""A comparison as one HTML file, with no script and nothing to fetch."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

from models.compare.repeats import Lines
from models.compare.tables import Rows, show_value
from models.config.experiment import SETTINGS

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #20232b; max-width: 90em; margin: auto; padding: 1em }
.charts { display: flex; flex-wrap: wrap } figure { flex: 1 1 26em; max-width: 48em; margin: 0 0 1em }
svg { width: 100%; height: auto }
.wide { overflow-x: auto } table { border-collapse: collapse } img { vertical-align: middle }
th, td { padding: .3em .8em; border-bottom: 1px solid #dcdee4; text-align: left; white-space: nowrap }
td:nth-child(2) { white-space: normal; min-width: 10em }
dl { columns: 17em } dl div { display: flex; gap: .5em } dt, .note { color: #5b606e } dd { margin: 0 }
"""


def report(
    title: str,
    finding: str,
    note: str,
    lines: Lines,
    rows: Rows,
    figures: Mapping[str, str],
    samples: Sequence[str] = (),
) -> str:
    """`figures` maps a description to SVG. `samples` are pictures of the rows' lines, as data addresses."""
    charts = "".join(
        f'<figure role="img" aria-label="{escape(a)}">{svg}</figure>' for a, svg in figures.items()
    )
    keys = [f'<img alt="" src="{escape(sample)}">' for sample in samples] or [""] * len(rows)
    body = "".join(_row("td", key, row.values()) for key, row in zip(keys, rows, strict=True))
    runs = [run for line in lines.values() for run in line.runs if run.state != "failed"]
    values = {name: {getattr(run.experiment, name) for run in runs} for name in SETTINGS}
    shared = "".join(
        f"<div><dt>{SETTINGS[name].label}</dt><dd>{escape(show_value(name, *found))}</dd></div>"
        for name, found in values.items()
        if len(found) == 1
    )
    seeds = ", ".join(map(str, sorted(values["seed"])))
    devices = ", ".join(sorted({run.device for run in runs if run.device}))
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>{escape(title)}</title>
<style>{_STYLE}</style>
<h1>{escape(title)}</h1>
<p>{escape(finding)}</p>
<div class="charts">{charts}</div>
<div class="wide"><table>{_row("th", "", rows[0])}{body}</table></div>
<p class="note">{escape(note)}
Seeds: {seeds}. Trained by Overfit Lab on {escape(devices)}.</p>
<h2>Settings that all runs share</h2>
<dl>{shared}</dl>
</html>
"""


def _row(tag: str, start: str, cells: Iterable[str]) -> str:
    return f"<tr><td>{start}</td>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>\n"
