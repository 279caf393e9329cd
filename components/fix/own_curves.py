"""A verdict on a history that the visitor brings."""

import streamlit as st

from components.fix.history_charts import show_history
from components.fix.history_source import choose_history
from components.text import plain, show_error
from components.widgets.lesson_links import show_lesson_links
from components.widgets.verdict import headline
from models.diagnosis import report
from models.diagnosis.diagnosis import diagnose
from models.early_stopping import EarlyStopping
from models.errors import InputError
from models.words import count


def show_own_curves() -> None:
    left, right = st.columns([2, 5], gap="large")
    with left:
        st.caption("Bring a history from your own Keras 2 or 3 training. It is not saved.")
        source = choose_history()

    if not source:
        with right.container(border=True):
            st.header("Is my network overfitting?", anchor=False)
            st.markdown(
                "Paste the lines that `fit` printed, or upload a saved history. You get the curves, a "
                "verdict with its evidence, the best epoch and what to try next. Either of these makes a "
                "file to upload:"
            )
            st.code(report.HOW_TO_SAVE, wrap_lines=True)
        return

    history = source.history
    with right:
        if isinstance(history, InputError):
            show_error(f"{source.name}: {history}")
            return
        diagnosis = diagnose(history)
        st.header(headline(diagnosis), anchor=False)
        st.markdown(diagnosis.explanation)
        show_history(history, diagnosis.evidence)
        st.caption(plain(" ".join((f"{source.name}, {count(history.epochs, 'epoch')}.", *history.remarks))))
        for note in diagnosis.notes:
            st.info(f"**{note.title}.** {note.text}", icon=":material/info:")

        stop_card, try_card = st.columns(2, border=True)
        with stop_card:
            st.markdown(f"**Best epoch.** {report.best_epoch_in_words(history)}")
            outcome = st.empty()
            patience = st.select_slider(
                "Patience",
                (*range(1, 11), 15, 20, 30, 50, 100, 200, 500),
                report.PATIENCE,
                help="How many epochs without a new best early stopping waits.",
            )
            stopping = EarlyStopping(patience).replay(history.val_loss)
            outcome.markdown(report.early_stopping_in_words(history, stopping))
        with try_card:
            st.markdown(f"**What to try.** {report.ADVICE[diagnosis.verdict]}")
            st.markdown("**Lessons that apply**")
            show_lesson_links(diagnosis.lessons)

        st.subheader("What a history alone cannot tell", anchor=False)
        st.markdown("\n".join(f"- {limit}" for limit in report.CANNOT_TELL))
