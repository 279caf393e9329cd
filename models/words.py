"""Numbers as they appear in sentences."""


def figure(loss: float) -> str:
    if 0 < loss < 1e-4:
        return f"{loss:.6f}"
    return f"{loss:,.0f}" if 99.95 <= abs(loss) < 1e9 else f"{loss:#.3g}"


def percent(share: float) -> str:
    return f"{share:.1%}" if 0.99 < share < 0.9995 else f"{share:.0%}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
