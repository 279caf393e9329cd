"""Showing people's own words, which Streamlit would otherwise read as Markdown."""

import re

import streamlit as st

# Escaping alone does not stop Streamlit from linking addresses or replacing :name: with an icon or an
# emoji; a word joiner, which is invisible, does.
_WORD_JOINER = "\u2060"


def plain(text: str) -> str:
    """Text that shows as written in any Streamlit label, caption or message."""
    text = re.sub(r":(?=\S)|@|(?<=www)\.", _WORD_JOINER + r"\g<0>" + _WORD_JOINER, " ".join(text.split()))
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)


def toast_error(error: Exception | str) -> None:
    """For a callback, which has no place on the page."""
    st.toast(plain(str(error)), icon=":material/error:", duration="long")


def show_error(error: Exception | str) -> None:
    st.error(plain(str(error)), icon=":material/error:")
