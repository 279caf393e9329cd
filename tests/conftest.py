import os
import sys

import pytest

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
if os.environ.get("KERAS_BACKEND") == "jax":  # it compiles every operation, and the tests' runs are tiny
    os.environ.setdefault("XLA_FLAGS", "--xla_backend_optimization_level=0")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has an empty store, and cannot see the user's Keras cache."""
    monkeypatch.setenv("OVERFITLAB_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("KERAS_HOME", str(tmp_path / "keras"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def main_module(monkeypatch):
    """`AppTest` leaves its script in the place of `__main__`, which any worker started later would run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
