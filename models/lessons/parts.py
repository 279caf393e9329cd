"""What a lesson is made of."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from models.config.experiment import Experiment
from models.data.split import split
from models.lessons.figures import Figure, Images, Network
from models.lessons.trained import Trained
from models.plan import plan


@dataclass(frozen=True)
class Finding:
    """What some runs showed."""

    words: str  # Markdown
    figures: Sequence[Figure] = ()
    answer: int = 0  # of a lesson's comparison: the option that came true


@dataclass(frozen=True, eq=False)
class Computed[T]:
    """`function` gets one `Trained` for each experiment in `needs`, or the seed if it needs none."""

    function: Callable[..., T]
    needs: Sequence[Experiment] = ()

    def experiments(self, seed: int = 0) -> list[Experiment]:
        return [each.replace(seed=seed) for each in self.needs]

    def compute(self, seed: int, trained: Callable[[Experiment], Trained]) -> T:
        arguments: list[Any] = [trained(each) for each in self.experiments(seed)]
        return self.function(*arguments or [seed])


@dataclass(frozen=True, eq=False)
class View(Computed[Finding]):
    """Curves that grow while the runs train, and then their finding."""

    curves: Sequence[str] = ()  # names for the first one or two runs; of two, the first is drawn faintly


@dataclass(frozen=True, eq=False, kw_only=True)
class Claim(Computed[float]):
    """Over seeds, the function's mean lies above or below a bound."""

    text: str
    above: float | None = None
    below: float | None = None
    unit: str = "points"

    @property
    def bounds(self) -> str:
        sides = {"above": self.above, "below": self.below}
        return " and ".join(f"{side} {bound:g}" for side, bound in sides.items() if bound is not None)


@dataclass(frozen=True, eq=False)
class Control:
    """A few fixed positions, so that all of them can be trained ahead. It starts at the first."""

    title: str
    text: str
    label: str
    positions: Mapping[str, View]

    @property
    def opening(self) -> View:
        return next(iter(self.positions.values()))


@dataclass(frozen=True, eq=False, kw_only=True)
class Lesson:
    number: int
    title: str
    summary: str
    cover: Callable[[], Figure] | None = None  # for its card, so it trains nothing
    paragraphs: Sequence[str]  # Markdown; a term of the glossary is bold where it is explained
    picture: View
    wide_picture: bool = False  # its figures go in a row under the text
    question: str
    network: Experiment | None = None  # drawn under the question, if that is about its layers
    options: Sequence[str]
    comparison: View
    controls: Sequence[Control]
    takeaway: str
    myths: Mapping[str, str] = field(default_factory=dict)  # what is often said → what is so
    code: str
    reading: Sequence[str]
    playground: Sequence[Experiment]  # the experiment to open, then its baseline if it has one
    claims: Sequence[Claim]

    @property
    def views(self) -> list[View]:
        return [self.picture, self.comparison, *(v for c in self.controls for v in c.positions.values())]

    def cover_figure(self) -> Figure:
        """Without a cover of its own, it shows the network in question, or else the images."""
        if self.cover:
            return self.cover()
        if self.network:
            return Network("The lesson’s network", plan(self.network))
        return Images("Some of its training images", split(self.playground[0]).train.images[:12], columns=6)

    def experiments(self, seed: int = 0) -> list[Experiment]:
        """Every run that the lesson can show."""
        return needed_by(self.views, [seed])

    def opening_experiments(self, seed: int = 0) -> list[Experiment]:
        """The runs that it shows before any control is moved."""
        return needed_by([self.picture, self.comparison, *(each.opening for each in self.controls)], [seed])


def needed_by(parts: Iterable[Computed[Any]], seeds: Sequence[int]) -> list[Experiment]:
    return list(dict.fromkeys(each for part in parts for seed in seeds for each in part.experiments(seed)))
