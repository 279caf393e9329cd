"""Making a history fit a picture: fewer points, a range that spikes do not ruin, and a chart in text."""

from models.diagnosis.history import History, measured
from models.diagnosis.verdicts import Evidence
from models.words import figure

_COLUMNS, _ROWS = 66, 12


def thinned(points: dict[int, float], buckets: int = 150) -> dict[int, float]:
    """The ends, and the lowest and highest point of each stretch, so the best epoch and spikes survive."""
    epochs = list(points)
    if len(epochs) <= 2 * buckets:
        return points
    kept = {epochs[0], epochs[-1]}
    for i in range(buckets):
        stretch = epochs[i * len(epochs) // buckets : (i + 1) * len(epochs) // buckets]
        kept |= {min(stretch, key=points.__getitem__), max(stretch, key=points.__getitem__)}
    return {epoch: points[epoch] for epoch in sorted(kept)}


def loss_range(history: History) -> tuple[float, float]:
    """The losses to show. A blow-up runs off the top, so that it does not flatten the rest."""
    curves = [list(measured(series).values()) for series in (history.loss, history.val_loss)]
    values = sorted(value for curve in curves for value in curve)
    if not values:
        return 0, 1
    low = min(0, values[0])
    usual = values[len(values) * 2 // 3]
    usual = max([usual, *(curve[0] for curve in curves if curve and curve[0] - low < 300 * (usual - low))])
    return low, min(values[-1], low + 3 * (usual - low)) if usual > low else low + 1


def sketch(history: History, evidence: Evidence) -> str:
    """Both losses in plain ASCII, with the evidence underlined."""
    low, high = loss_range(history)

    def column(epoch: int) -> int:
        return round((epoch - 1) / max(history.epochs - 1, 1) * (_COLUMNS - 1))

    grid = [[" "] * _COLUMNS for _ in range(_ROWS)]
    for mark, series in ((".", history.loss), ("o", history.val_loss)):
        for epoch, loss in measured(series).items():
            height = (loss - low) / (high - low or 1)
            grid[round((1 - max(0, min(1, height))) * (_ROWS - 1))][column(epoch)] = mark
    labels = [figure(high), *[""] * (_ROWS - 2), figure(low) if low else "0"]
    marked = range(column(evidence.first), column(evidence.last) + 1)
    return "\n".join(
        [
            f"{'loss':>11}   . training   o validation   = {evidence.label}",
            *(f"{label:>11} |{''.join(row)}".rstrip() for label, row in zip(labels, grid, strict=True)),
            f"{'+':>13}" + "".join("=" if i in marked else "-" for i in range(_COLUMNS)),
            f"{'epoch':>11}  1{history.epochs:>{_COLUMNS - 1},}",
        ]
    )
