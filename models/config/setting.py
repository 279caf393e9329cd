"""The declaration of one setting, from which its control, flag and link parameter derive."""

from dataclasses import dataclass, field
from typing import Any

from models.errors import InputError

Value = bool | int | float | str

_LONGEST_TEXT = 2_000
_YES_NO = {"1": True, "true": True, "on": True, "0": False, "false": False, "off": False}


@dataclass(frozen=True)
class Setting:
    name: str
    default: Value
    group: str
    label: str
    help: str
    low: float = 0
    high: float = 1
    step: float = 1
    choices: tuple[str, ...] = ()
    unit: str = ""  # "%" shows a fraction as a percentage; anything else follows the number
    zero: str = ""  # the word for 0, where that is no amount

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    def check(self, value: Any) -> Value:
        """The value in this setting's own type, or an error that gives the allowed values."""
        kind = type(self.default)
        if kind is bool:
            valid = isinstance(value, bool)
        elif kind is str:
            valid = isinstance(value, str) and len(value) <= _LONGEST_TEXT
            valid = valid and (value in self.choices or not self.choices)
        else:
            valid = isinstance(value, int | float) and not isinstance(value, bool)
            valid = valid and self.low <= value <= self.high and kind(value) == value
        if not valid:
            raise self._refusal(value)
        return kind(value) + 0.0 if kind is float else kind(value)  # adding zero turns -0.0 into 0.0

    def parse(self, text: str) -> Value:
        """Read the value from a link or a command line."""
        try:
            kind = type(self.default)
            return self.check(_YES_NO[text.lower()] if kind is bool else kind(text))
        except KeyError, ValueError:
            raise self._refusal(text) from None

    def show(self, value: Value) -> str:
        if isinstance(value, bool):
            return "on" if value else "off"
        if isinstance(value, str):
            return value or "none"
        if self.zero and not value:
            return self.zero
        if self.unit == "%":
            return f"{100 * value:g}%"
        return (f"{value:,.0f}" if isinstance(value, int) or value >= 1e6 else f"{value:g}") + self.unit

    def _refusal(self, value: Any) -> InputError:
        allowed = {
            bool: "on or off",
            int: f"a whole number from {self.low:,.0f} to {self.high:,.0f}",
            float: f"a number from {self.low:g} to {self.high:g}",
            str: f"one of {', '.join(self.choices)}"
            if self.choices
            else f"at most {_LONGEST_TEXT:,} letters",
        }[type(self.default)]
        return InputError(f"{self.label} ({self.flag[2:]}) must be {allowed}, not {str(value)[:40]!r}.")


def setting[T: (bool, int, float, str)](
    default: T, group: str, label: str, help: str, *limits: float, **more: Any
) -> T:
    """A dataclass field that carries its `Setting`. `limits` are the lowest value, the highest and a step."""
    declared = dict(zip(("low", "high", "step"), limits, strict=False), group=group, label=label, help=help)
    return field(default=default, metadata=declared | more)
