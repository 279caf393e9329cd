"""The Python that people take home, as Jinja templates.

`{{ value }}` writes a Python literal, so users' text stays text; never put it in a comment or inside quotes.
Only our own code is marked `| safe`, which writes it as it is.
"""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jinja2 import Environment


def render(template: str, /, **values: object) -> str:
    return _environment().get_template(f"{template}.py.jinja").render(values)


def literal(value: object) -> str:
    if hasattr(value, "__html__"):  # how Jinja marks what is `safe`
        return str(value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, list):
        return bracketed("[", [literal(each) for each in value], "]")
    if isinstance(value, dict):
        return bracketed("{", [f"{literal(key)}: {literal(each)}" for key, each in value.items()], "}")
    text = repr(value)
    # With no double quote in it, every single quote is the start or the end of a string.
    return text if '"' in text else text.replace("'", '"')


def bracketed(opening: str, items: list[str], closing: str) -> str:
    """On one line, or on a line each if that would be too long."""
    if len(line := opening + ", ".join(items) + closing) <= 100:
        return line
    return "\n".join([opening, *(f"    {item}," for item in items), closing])


@cache
def _environment() -> Environment:
    import jinja2  # late, so that the trainer's benchmark runs with the trainer's dependencies alone

    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        finalize=literal,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
