"""One experiment with one or two settings varied."""

import itertools
import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from models.compare.repeats import MOST_RUNS, Lines, Repeats, over_seeds, queued
from models.compare.tables import show_value
from models.config.experiment import SETTINGS, Experiment
from models.config.setting import Setting, Value
from models.errors import InputError
from models.plan import plan
from models.results import Run

MOST_VALUES = 20
_USUAL: dict[str, tuple[Value, ...]] = {
    "dropout": (0, 0.2, 0.4, 0.6, 0.8),
    "l1": (0, 0.0001, 0.0003, 0.001, 0.003),
    "l2": (0, 0.001, 0.003, 0.01, 0.1),
    "weight_decay": (0, 0.01, 0.1, 1, 10),
    "learning_rate": (0.0001, 0.001, 0.003, 0.01, 0.1),
    "min_delta": (0, 0.001, 0.01, 0.1),
    "patience": (0, 2, 5, 10, 20),
    "rotation": (0, 10, 20, 45, 90, 180),
    "depth": (0, 1, 2, 3),
    "dense_depth": (0, 1, 2, 3),
    "kernel": (1, 3, 5, 7),
    "resolution": (12, 20, 28, 40),
    "crop": (0, 1, 2, 4, 8),
    "seed": (0, 1, 2, 3, 4),
    "classes": ("0 1", "0 1 2", "0 1 2 3 4"),
    "layers": ("dense 64", "conv 16, pool, dense 64", "conv 16, pool, conv 32, pool, dense 64"),
}


@dataclass(frozen=True)
class Axis:
    setting: Setting
    values: tuple[Value, ...]

    @classmethod
    def parse(cls, name: str, text: str) -> Axis:
        """Values are divided by commas; layer lists, which hold commas, by semicolons."""
        setting = SETTINGS.get(name.strip().lstrip("-").replace("-", "_"))
        if not setting:
            raise InputError(
                f"There is no setting called {name[:40]!r}. `overfitlab sweep --help` lists them."
            )
        words = [word.strip() for word in text.split(_divider(setting)) if word.strip()]
        if not 0 < len(words) <= MOST_VALUES:
            raise InputError(f"Give {setting.flag[2:]} from 1 to {MOST_VALUES} values, not {len(words):,}.")
        return cls(setting, tuple(dict.fromkeys(map(setting.parse, words))))

    @classmethod
    def suggested(cls, name: str, base: Experiment) -> Axis:
        setting, now = SETTINGS[name], getattr(base, name)
        values: tuple[Value, ...]
        if name in _USUAL:
            values = _USUAL[name]
        elif isinstance(now, bool):
            values = (False, True)
        elif isinstance(now, str):
            values = setting.choices or (now,)
        elif not setting.default:
            values = tuple(round(float(value), 2) for value in np.linspace(0, 0.8 * setting.high, 5))
        else:
            values = tuple(min(max(now * 2.0**step, setting.low), setting.high) for step in range(-2, 3))
        return cls(setting, tuple(dict.fromkeys(type(now)(value) for value in values)))

    @property
    def words(self) -> list[str]:
        """The values as `parse` reads them."""
        return [
            self.setting.show(value) if isinstance(value, bool) else str(value).removesuffix(".0")
            for value in self.values
        ]

    @property
    def text(self) -> str:
        return f"{_divider(self.setting)} ".join(self.words)

    @property
    def numeric(self) -> bool:
        return type(self.setting.default) in (int, float)

    @cached_property
    def labels(self) -> dict[Value, str]:
        """In the order of a chart's axis, and no two alike."""
        shown = {value: show_value(self.setting.name, value) for value in self.values}
        if len(set(shown.values())) < len(shown):
            shown = {value: str(value) for value in self.values}
        return dict(sorted(shown.items())) if self.numeric else shown


@dataclass(frozen=True)
class Cell:
    values: tuple[Value, ...]  # one for each axis
    name: str
    line: Repeats
    obstacle: str = ""  # why it is impossible, if it is


@dataclass(frozen=True)
class Sweep:
    base: Experiment
    axes: tuple[Axis, ...]
    seeds: int

    def __post_init__(self) -> None:
        names = [axis.setting.name for axis in self.axes]
        if len(names) not in (1, 2) or len(set(names)) < len(names):
            raise InputError("Vary one setting, or two different ones.")
        if "seed" in names:  # repeats would train each seed under several names
            object.__setattr__(self, "seeds", 1)
        runs = len(over_seeds(self.base, self.seeds)) * math.prod(len(axis.values) for axis in self.axes)
        if runs > MOST_RUNS:
            raise InputError(
                f"That is {runs:,} runs, and the limit is {MOST_RUNS}. Use fewer values or seeds."
            )
        if all(cell.obstacle for cell in self.cells):
            raise InputError(f"None of these can be trained. {self.cells[0].obstacle}")

    @cached_property
    def cells(self) -> list[Cell]:
        return [self._cell(values) for values in itertools.product(*(axis.values for axis in self.axes))]

    @property
    def lines(self) -> Lines:
        return {cell.name: cell.line for cell in self.cells}

    def _cell(self, values: tuple[Value, ...]) -> Cell:
        pairs = list(zip(self.axes, values, strict=True))
        name = ", ".join(f"{axis.setting.label} {axis.labels[value]}" for axis, value in pairs)
        try:
            experiment = self.base.replace(**{axis.setting.name: value for axis, value in pairs})
            plan(experiment)
        except InputError as error:
            impossible = Run(self.base, "failed", message=f"Impossible. {error}")
            return Cell(values, name, Repeats((impossible,)), str(error))
        return Cell(values, name, queued(over_seeds(experiment, self.seeds)))


def _divider(setting: Setting) -> str:
    return ";" if setting.name == "layers" else ","
