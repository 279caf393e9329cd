from dataclasses import asdict
from functools import partial

import streamlit as st

from components.course import progress, steps
from components.session import state
from components.session.address import follow_address
from components.session.runs import Runs
from components.teach.voting import count_prediction
from components.text import show_error
from models.errors import InputError
from models.lessons.course import LESSONS, lesson_numbered
from models.lessons.progress import Bookmark

# The rest of a learner's place is in their bookmark, so that a copied link gives no answer away.
choices = follow_address("learn", with_view=False, linked_by="lesson", lesson="")
try:
    lesson = lesson_numbered(choices["lesson"]) if choices["lesson"] else None
except InputError as error:
    show_error(error)
    lesson = None
progress.start_at_the_top(lesson.number if lesson else 0)
if not lesson:
    progress.show_overview()
    progress.show_glossary()
    st.stop()

number, bookmark = lesson.number, progress.bookmark(lesson.number)
seed, move = bookmark.seed, partial(progress.move_bookmark, number)

heading = st.container(horizontal=True, vertical_alignment="bottom")
heading.title(f"{number}\\. {lesson.title}", anchor=False)
picture = Runs("lesson-picture", lesson.picture.experiments(seed))
runs = Runs("lesson-comparison", lesson.comparison.experiments(seed))
steps.train_ahead(lesson, seed)
steps.show_idea(lesson, picture, seed)


def answered(prediction: str) -> None:
    lesson = LESSONS[number]
    count_prediction(lesson, lesson.options.index(prediction))
    if not bookmark.revealed and lesson.comparison.curves and runs.finished:
        runs.replay()
    move(revealed=True, prediction=prediction)


st.header("Predict", anchor=False, divider="gray")
steps.show_question(lesson, answered)
if not bookmark.revealed:
    reveal = partial(move, revealed=True)
    st.button("Just show me", type="tertiary", icon=":material/visibility:", on_click=reveal)
else:
    st.header("See", anchor=False, divider="gray")
    steps.show_comparison(lesson, runs, seed, bookmark.prediction)
    with st.container(horizontal=True):
        st.button("Try another seed", icon=":material/casino:", on_click=partial(move, seed=seed + 1))
        if st.button("Open in playground", icon=":material/tune:"):
            state.open_in_playground(*(each.replace(seed=seed) for each in lesson.playground))
        restart = partial(move, **asdict(Bookmark()))
        st.button("Start the lesson again", type="tertiary", icon=":material/restart_alt:", on_click=restart)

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
