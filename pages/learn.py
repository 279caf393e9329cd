import streamlit as st

from components.course import progress, steps
from components.session import state
from components.session.runs import Runs
from components.teach.voting import count_prediction
from components.text import show_error
from models.errors import InputError
from models.lessons.course import LESSONS, lesson_numbered

try:
    lesson = lesson_numbered(st.query_params["lesson"]) if "lesson" in st.query_params else None
except InputError as error:
    show_error(error)
    lesson = None
progress.start_at_the_top(lesson.number if lesson else 0)
if not lesson:
    progress.show_overview()
    progress.show_glossary()
    st.stop()

number, revealed, has_curves = lesson.number, progress.revealed(), bool(lesson.comparison.curves)
seeds: dict[int, int] = st.session_state.setdefault("lesson-seeds", {})
seed = seeds.get(number, 0)

heading = st.container(horizontal=True, vertical_alignment="bottom")
heading.title(f"{number}\\. {lesson.title}", anchor=False)
picture = Runs("lesson-picture", lesson.picture.experiments(seed))
runs = Runs("lesson-comparison", lesson.comparison.experiments(seed))
steps.train_ahead(lesson, seed)
steps.show_idea(lesson, picture, seed)


def answered() -> None:
    count_prediction(LESSONS[number], st.session_state[f"prediction-{number}"])
    if number not in revealed and has_curves and runs.finished:
        runs.replay()
    progress.reveal(number)


st.header("Predict", anchor=False, divider="gray")
prediction = steps.show_question(lesson, answered)
if number not in revealed:
    st.button(
        "Just show me",
        type="tertiary",
        icon=":material/visibility:",
        on_click=progress.reveal,
        args=(number,),
    )
else:
    st.header("See", anchor=False, divider="gray")
    steps.show_comparison(lesson, runs, seed, prediction)
    with st.container(horizontal=True):
        st.button(
            "Try another seed", icon=":material/casino:", on_click=seeds.update, args=({number: seed + 1},)
        )
        if st.button("Open in playground", icon=":material/tune:"):
            state.open_in_playground(*(each.replace(seed=seed) for each in lesson.playground))

    st.header("Push it further", anchor=False, divider="gray")
    for index in range(len(lesson.controls)):
        with st.container(border=True):
            steps.show_control(lesson, index, seed)

    st.header("Take away", anchor=False, divider="gray")
    steps.show_takeaway(lesson)

progress.show_glossary()
progress.show_neighbours(number)
with heading:
    progress.show_progress()
