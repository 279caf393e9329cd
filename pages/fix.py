"""Fix my model: bring your photos, or bring your curves."""

import streamlit as st

from components.fix.own_curves import show_own_curves
from components.fix.own_photos import show_own_photos
from components.session.address import follow_address
from components.widgets.choices import choose_tab

choices = follow_address("fix", tab="", show="")
st.title("Fix my model", anchor=False)
photos, curves = choose_tab(choices, "tab", ["Your photos", "Your curves"])
if photos.open:
    with photos:
        show_own_photos(choices)
if curves.open:
    with curves:
        show_own_curves()
