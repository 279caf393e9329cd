"""Drawn curves, and the ways in which people write them down."""

import numpy as np

from models.diagnosis.history import History


def drawn(kind, epochs=40, noise=0.0, seed=0):
    """A history in the shape of `history.history`."""
    t = np.linspace(0, 1, epochs)
    settle = np.exp(-9 * t)
    loss, val_loss, accuracy, val_accuracy = {
        "overfitting": (0.02 + 2 * settle, 0.5 + 1.4 * settle + t, 1 - 0.7 * settle, 0.78 - 0.4 * settle),
        "good-fit": (0.2 + 2 * settle, 0.3 + 1.8 * settle, 0.94 - 0.6 * settle, 0.9 - 0.5 * settle),
        "underfitting": (1.9 + 0.4 * settle, 1.92 + 0.3 * settle, 0.3 - 0.2 * settle, 0.29 - 0.2 * settle),
        "still-improving": (2.2 - 1.6 * t, 2.2 - 1.5 * t, 0.2 + 0.6 * t, 0.2 + 0.55 * t),
    }[kind]
    val_loss = val_loss * (1 + noise * np.random.default_rng(seed).standard_normal(epochs))
    columns = {"accuracy": accuracy, "loss": loss, "val_accuracy": val_accuracy, "val_loss": val_loss}
    return {name: np.round(values, 4).tolist() for name, values in columns.items()}


def as_history(columns, **more):
    return History(**{name: tuple(values) for name, values in columns.items()}, **more)


def as_csv(columns, separator=","):
    rows = [("epoch", *columns), *((i, *row) for i, row in enumerate(zip(*columns.values(), strict=True)))]
    return "".join(separator.join(map(str, row)) + "\r\n" for row in rows)


def as_keras_2(columns, prefix="{bar} - 3s 9ms/step"):
    lines, epochs = [], len(columns["loss"])
    for i in range(epochs):
        pairs = "".join(f" - {name}: {values[i]:.4f}" for name, values in columns.items())
        lines += [f"Epoch {i + 1}/{epochs}", prefix.format(bar=f"50/50 [{'=' * 30}]") + pairs]
    return "\n".join(lines) + "\n"
