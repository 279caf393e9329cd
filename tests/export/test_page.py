import numpy as np
from streamlit.testing.v1 import AppTest

from components.charts.overlay import run_charts
from models.compare.repeats import Repeats
from models.storage import kept
from tests.made_up_runs import details, made_up


def take_home():
    from types import SimpleNamespace

    from components.playground.take_home import show_take_home
    from components.playground.trained_run import RUN_CHOICES
    from components.session.address import follow_address
    from models.results import Run

    show_take_home(follow_address(**RUN_CHOICES), SimpleNamespace(run=Run))


def offered(page):
    return {button.label for button in page.get("download_button")}


def test_an_unfinished_run_offers_its_script_and_no_second_progress_bar():
    page = AppTest.from_function(take_home, default_timeout=60).run()
    assert offered(page) == {"train.py"}
    assert not page.get("progress") and not page.button and not page.exception


def test_a_diverged_run_offers_its_curves_and_no_model():
    run, arrays = made_up(accuracy=None), details()
    arrays.weights[0][:] = np.nan
    page = AppTest.from_function(take_home, default_timeout=60)
    page.query_params["run"] = kept.keep("host", "Too fast", run, arrays).key
    assert "diverged" in page.run().warning[0].value
    assert {"History (CSV)", "Loss (PNG)"} <= offered(page) and "model.keras" not in offered(page)
    assert all(chart.png().startswith(b"\x89PNG") for chart in run_charts(Repeats((run,))))
