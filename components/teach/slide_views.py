"""One slide, `large` for the projector or plain for a guest's phone."""

import streamlit as st

from components.charts.curves import show_run_chart
from components.course.figures import show_figures
from components.course.views import finding_of, say, show_view_curves
from components.picture.live import CURVES, show_picture
from components.session.runs import Runs
from components.teach import stage, voting
from components.widgets.verdict import headline
from models.compare.change import what_it_did
from models.config.scene import OPENING, with_switches
from models.diagnosis.diagnosis import diagnose_run
from models.lessons.parts import Finding, Lesson, View
from models.room.slides import Slide


def show_slide(slide: Slide, *, large: bool) -> None:
    if large and slide.kind == "result":
        voting.close_question(slide.lesson)
    if slide.view:
        _show_view(slide, slide.view, large)
    elif slide.kind == "switches":
        _show_switched(slide, large)
    elif slide.kind == "takeaway":
        _show_takeaway(slide.lesson, large)
    elif slide.kind == "tally":
        voting.show_tally(slide.lesson, large=large)
    elif large:
        voting.show_question(slide.lesson)
    else:
        voting.show_ballot(slide.lesson)


def _show_takeaway(lesson: Lesson, large: bool) -> None:
    """The code goes to the phones alone: nobody could read it from the back."""
    say(lesson.takeaway, large)
    for myth, truth in lesson.myths.items():
        with st.container(border=True):
            say(f":red[:material/block: A common error:] *{myth}* &nbsp; {truth}", large)
    if not large:
        st.code(lesson.code.strip(), "python")


def _replay_on_arrival(slide: Slide, runs: Runs) -> None:
    """So that the curves grow, though the run is over."""
    if st.session_state.get("stage-played") != slide and all(run.key for run in runs.runs):
        runs.replay()
    st.session_state["stage-played"] = slide


def _show_view(slide: Slide, view: View, large: bool) -> None:
    runs = Runs("stage", view.experiments())
    curves = view.curves and not (large and slide.second_half)
    if large and curves:
        _replay_on_arrival(slide, runs)
    if slide.kind == "idea":
        say(f"**{slide.lesson.summary}**", large)

    def draw() -> None:
        finding = finding_of(view, runs)
        if curves:
            show_view_curves(view, runs.runs, large)
        if finding:
            if large and curves and finding.figures:
                stage.add_second_half(slide)
            else:
                show_figures(finding.figures, large=large)
            say(_words(slide, finding), large)
        if view.needs and (not finding or (large and curves)):
            runs.show_status()

    runs.live(draw)


def _words(slide: Slide, finding: Finding) -> str:
    if slide.kind != "result":
        return finding.words
    lesson = slide.lesson
    answer = f"**{voting.letter(finding.answer)}: {lesson.options[finding.answer].rstrip('.')}.**"
    return f":green[{answer}] {finding.words} :gray[{voting.outcome(lesson, finding.answer)} One seed.]"


def _show_switched(slide: Slide, large: bool) -> None:
    experiment = with_switches(*slide.switches)
    runs = Runs("stage", [experiment], beside=[OPENING])
    if large:
        _replay_on_arrival(slide, runs)

    def draw() -> None:
        run, baseline = runs.run(experiment), runs.run(OPENING) if slide.switches else None
        picture, curves = st.columns([5, 3])
        with picture:
            show_picture(run, baseline, height=320 if large else 290, large=large, replay=False)
        with curves, st.container(key=CURVES, gap=None):
            for metric in ("loss", "accuracy"):
                show_run_chart(run, metric, baseline, height=215)
        if runs.finished:
            diagnosis = diagnose_run(run)
            words = what_it_did(baseline, run) if baseline else diagnosis.explanation
            say(f"{headline(diagnosis)} &nbsp; {words} :gray[One seed.]", large)
        if large or not runs.finished:
            runs.show_status()
        runs.show_baseline_status(OPENING)

    runs.live(draw)
