"""A lesson, or the playground, as the steps of a talk."""

from dataclasses import dataclass
from typing import Literal

from models.config.scene import SWITCHES
from models.lessons.course import LESSONS
from models.lessons.parts import Lesson, View

PLAYGROUND = 0  # in place of a lesson's number
TOPICS = {PLAYGROUND: "The playground"} | {
    number: f"{number}. {each.title}" for number, each in LESSONS.items()
}


@dataclass(frozen=True)
class Slide:
    topic: int
    kind: Literal["switches", "idea", "question", "tally", "result", "control", "takeaway"]
    heading: str = ""
    view: View | None = None
    position: str = ""  # of a control
    second_half: bool = False  # a view's figures, after its curves
    switches: tuple[str, ...] = ()

    @property
    def lesson(self) -> Lesson:
        return LESSONS[self.topic]


def slides_of(topic: int, *, voting: bool) -> list[Slide]:
    if topic == PLAYGROUND:
        turned_on = [(), *((name,) for name in SWITCHES), tuple(SWITCHES)]
        return [Slide(topic, "switches", switches=names) for names in turned_on]
    lesson = LESSONS[topic]
    return [
        Slide(topic, "idea", view=lesson.picture),
        Slide(topic, "question", "Predict"),
        *([Slide(topic, "tally", "The room’s vote")] if voting else []),
        Slide(topic, "result", "What happens", lesson.comparison),
        *(
            Slide(topic, "control", each.title, view, _named(position, each.label))
            for each in lesson.controls
            for position, view in each.positions.items()
        ),
        Slide(topic, "takeaway", "Take away"),
    ]


def _named(position: str, label: str) -> str:
    """A bare number needs its control's label."""
    return f"{label}: {position}" if position and not any(map(str.isalpha, position)) else position
