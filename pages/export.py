import streamlit as st

from components.playground.take_home import show_take_home
from components.playground.trained_run import RUN_CHOICES
from components.session import state
from components.session.address import follow_address
from components.session.runs import Runs

choices = follow_address("trained-run", **RUN_CHOICES)
runs = Runs("trained-run", [state.current_experiment()], beside=[state.baseline_experiment()])
st.title("Take it home", anchor=False)
runs.live(runs.show_status)
show_take_home(choices, runs)
