"""Numbers as they appear in sentences."""

from models.stats import Estimate, Interval

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def figure(loss: float, beside: float = 0.0) -> str:
    """A tiny loss is "almost 0" `beside` one that dwarfs it, and otherwise has a power of ten."""
    if 0 <= loss < min(0.01, beside / 100):
        return "almost 0"
    if 0 < loss < 0.001:
        digits, power = f"{loss:.1e}".split("e")
        return f"{digits} × 10{str(int(power)).translate(_RAISED)}"
    return f"{loss:,.0f}" if 99.95 <= abs(loss) < 1e9 else f"{loss:#.3g}"


def percent(share: float) -> str:
    return f"{share:.1%}" if 0.99 < share < 0.9995 else f"{share:.0%}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def mid_sentence(name: str) -> str:
    """A label without its capital, unless it opens with a name such as L2 or SGD."""
    return name[0].lower() + name[1:] if name.split()[0][1:].islower() else name


def show_interval(accuracy: Interval) -> str:
    return f"{accuracy.low:.1%} to {accuracy.high:.1%}"


def show_change(change: Estimate) -> str:
    """Such as "+2.0 ± 1.3 points", with more digits where rounding would hide that it clears its margin."""
    mean, margin, digits = 100 * change.mean, 100 * change.margin, 1
    while not change.within_noise and round(abs(mean), digits) == round(margin, digits) and digits < 6:
        digits += 1
    return f"{mean:+z.{digits}f} ± {margin:.{digits}f} points".replace("-", "−")
