"""The presenter's side of the room: the way in, and who has come."""

import segno
import streamlit as st

from components.course.views import say
from components.server import sharing
from components.session.address import Choices
from components.teach.presence import attempt
from components.teach.voting import show_clearing
from components.text import plain
from models.room import codes


def show_invitation(place: Choices) -> None:
    if not sharing.is_shared():
        st.markdown(
            "Only this computer can open the app now. To let a room follow your lessons, vote and take the "
            "challenge on their phones, stop it and start it again like this. A QR code then appears here."
        )
        st.code("overfitlab --share", "bash", width="content")
        return
    addresses = sharing.guest_addresses()
    if not addresses:
        st.warning("This computer is on no network. Join one, or start a hotspot, and reload this page.")
        return
    join = codes.current().join
    picture, words = st.columns([2, 3], gap="large", vertical_alignment="center")
    with words:
        st.markdown("##### Join in", anchors=False)
        instructions = st.container()
        _show_guests()
        with st.container(horizontal=True):
            st.button(
                "Start presenting", type="primary", icon=":material/co_present:",
                on_click=place.setter("tab"), args=("Present",),
            )  # fmt: skip
            with st.popover("Manage", icon=":material/settings:"):
                address = (
                    st.selectbox("This computer’s address", addresses) if len(addresses) > 1 else addresses[0]
                )
                st.code(sharing.join_link(address), None, wrap_lines=True)
                st.button(
                    "New join code",
                    f"replace-{join}",
                    help="Every guest must join again. They keep what is theirs.",
                    on_click=attempt,
                    args=(codes.replace_join_code, join),
                )
                show_clearing()
    with instructions:
        say(f"Scan the code, or open **{plain(address)}** and type", large=True)
        st.markdown(f"##### :primary[{join}]", anchors=False)
    qr = segno.make(sharing.join_link(address)).png_data_uri(scale=16, border=3, light="white")
    picture.image(qr, width="stretch", alt="The join link as a QR code")


@st.fragment(run_every=1)
def _show_guests() -> None:
    say(f"Guests here: **{sharing.guests_here()}**", large=True)
