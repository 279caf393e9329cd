"""The room's predictions: one vote from each guest for each lesson."""

from dataclasses import dataclass
from typing import Any

from models.room import store


@dataclass(frozen=True)
class Votes:
    audience: int  # how often the votes were cleared. A command for an earlier audience does nothing.
    lessons: dict[int, dict[str, int]]

    def of(self, lesson: int, voter: str) -> int | None:
        return self.lessons.get(lesson, {}).get(voter)

    def tally(self, lesson: int, options: int) -> list[int]:
        chosen = list(self.lessons.get(lesson, {}).values())
        return [chosen.count(option) for option in range(options)]


def _parse(saved: dict[str, Any]) -> Votes:
    lessons = {
        int(lesson): {voter: int(option) for voter, option in cast.items()}
        for lesson, cast in saved.items()
        if lesson != "audience"
    }
    return Votes(int(saved.get("audience", 0)), lessons)


_VOTES = store.Document(
    "votes", _parse, "The saved votes are damaged. The presenter can clear them to start afresh."
)


def current() -> Votes:
    return _VOTES.read()


def cast(audience: int, lesson: int, voter: str, option: int) -> None:
    """A second vote replaces the first."""
    with _VOTES.edit() as saved:
        if saved.get("audience", 0) == audience:
            saved.setdefault(str(lesson), {})[voter] = option


def clear(audience: int) -> None:
    """Damaged votes count as audience 0."""
    _VOTES.discard_if_damaged()
    with _VOTES.edit() as saved:
        if saved.get("audience", 0) == audience:
            saved.clear()
            saved["audience"] = audience + 1
