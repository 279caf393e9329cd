from unittest.mock import Mock

import numpy as np
from streamlit.testing.v1 import AppTest

from components.charts.overlay import run_charts
from models.compare.repeats import Repeats
from models.storage import kept
from tests.made_up_runs import details, made_up
from tests.server import ROOT


def test_a_diverged_run_offers_its_curves_and_no_model(monkeypatch):
    monkeypatch.setattr("components.playground.trained_run.Runs", Mock())
    run, arrays = made_up(accuracy=None), details()
    arrays.weights[0][:] = np.nan
    page = AppTest.from_string((ROOT / "pages/export.py").read_text("utf-8"), default_timeout=60)
    page.query_params["run"] = kept.keep("host", "Too fast", run, arrays).key
    assert "diverged" in page.run().warning[0].value
    offered = {button.label for button in page.get("download_button")}
    assert {"History (CSV)", "Loss (PNG)"} <= offered and "model.keras" not in offered
    assert all(chart.png().startswith(b"\x89PNG") for chart in run_charts(Repeats((run,))))
