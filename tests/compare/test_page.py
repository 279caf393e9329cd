"""The compare page, on made-up runs. A reload is a new session at the same address."""

from unittest.mock import Mock

import pytest
from streamlit.testing.v1 import AppTest

from components.compare import run_choice, trials
from models.storage import kept
from tests.made_up_runs import SMALL, details, made_up
from tests.server import ROOT

LINK = {"v": "1", "dataset": "digits", "dropout": "0.3"}


@pytest.fixture(autouse=True)
def runs(home, monkeypatch):
    """Five kept runs. The mock records what the page asks to train."""
    for index, name in enumerate("ABCDE"):
        kept.keep("host", name, made_up(SMALL.replace(width=8 + index), 0.7 + index / 50), details())
    runs = Mock(return_value=Mock(live=lambda draw: draw(), run=made_up))
    for module in (run_choice, trials):
        monkeypatch.setattr(module, "Runs", runs)
    return runs


def opened(query):
    page = AppTest.from_string((ROOT / "pages/compare.py").read_text("utf-8"), default_timeout=60)
    page.query_params.update(query)
    assert not page.run().exception
    return page


def key_of(name):
    return next(each.key for each in kept.owned_by("host") if each.name == name)


def choose(page, names, reference):
    page.multiselect[0].set_value([key_of(name)[:10] for name in names]).run()
    page.selectbox[0].set_value(key_of(reference)[:10]).run()


def table(page):
    """The names, and which is the reference."""
    rows = page.dataframe[0].value
    return "".join(rows["Run"]), "".join(rows["Run"][rows["Accuracy difference"] == "reference"])


def test_a_reload_gives_the_same_comparison_and_trains_nothing(runs):
    page = opened(LINK)
    assert table(page) == ("ABCDE", "A")
    choose(page, "BD", "D")
    again = opened(page.query_params)
    assert table(again) == ("BD", "D") and again.session_state["view"].experiment.dropout == 0.3
    assert [call.args[1] for call in runs.call_args_list] == [[]] * runs.call_count


def test_the_reference_stays_when_runs_are_removed_renamed_or_kept():
    page = opened(LINK)
    choose(page, "ABCD", "C")
    page.multiselect[0].unselect(key_of("D")[:10]).run()
    kept.delete("host", key_of("B"))
    assert table(page.run()) == ("AC", "C")
    kept.rename("host", key_of("C"), "Z")
    assert table(page.run()) == ("AZ", "Z")
    kept.keep("host", "N", made_up(SMALL.replace(l2=0.1)), details())
    assert table(page.run()) == ("AZN", "Z")


def test_an_empty_choice_stays_empty():
    page = opened(LINK)
    page.multiselect[0].set_value([]).run()
    assert not opened(page.query_params).dataframe


def test_a_first_visit_compares_the_playground_with_two_remedies(runs):
    for name in "ABCDE":
        kept.delete("host", key_of(name))
    page = opened({})
    assert list(page.dataframe[0].value["Run"]) == ["Playground", "With dropout", "With augmentation"]


@pytest.mark.parametrize(
    ("query", "rows", "trained"),
    [
        ({"what": "sweep", "values": "0,0.5", "vary2": "batch-norm", "curves": "Training"}, 4, 12),
        ({"what": "sweep", "vary": "optimizer", "values": "adam,sgd", "seeds": "1", "measure": "Loss"}, 2, 2),
        ({"what": "sweep", "vary": "dataset"}, 2, 6),  # no photos at their full size
        ({"what": "remedies", "chart": "Curves"}, 8, 40),
        ({"what": "ladder", "rungs": "plain,deep", "most_epochs": "2"}, 2, 2),
    ],
)
def test_every_comparison_asks_first_and_is_one_chart_and_one_table(runs, query, rows, trained):
    page = opened(LINK | {"epochs": "4", "train_size": "100"} | query)
    [table], [_] = page.dataframe, page.get("vega_lite_chart")
    asked = runs.call_args_list[0]
    assert (len(table.value), len(asked.args[1]), asked.kwargs["ask"]) == (rows, trained, True)
