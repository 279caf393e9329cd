import streamlit as st

from components.playground.inside import show_inside
from components.playground.trained_run import RUN_CHOICES
from components.session import state
from components.session.address import follow_address
from components.session.runs import Runs

choices = follow_address("trained-run", **RUN_CHOICES)
runs = Runs("trained-run", [state.current_experiment()], beside=[state.baseline_experiment()])
st.title("Look inside", anchor=False)
runs.live(runs.show_status)
show_inside(choices, runs)
