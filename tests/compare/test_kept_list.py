from streamlit.testing.v1 import AppTest

from components.compare import kept_list
from components.session.visitor import Visitor
from models.storage import kept
from tests.made_up_runs import SMALL, details, made_up


def listing():
    from components.compare.kept_list import show_kept, warn_of_damage
    from models.storage import kept

    mine = kept.owned_by("guest")
    warn_of_damage(mine)
    show_kept(mine)


def test_a_guest_is_told_of_a_damaged_run_and_deletes_it(home, monkeypatch):
    monkeypatch.setattr(kept_list, "current_visitor", lambda: Visitor("guest"))
    runs = [made_up(SMALL.replace(seed=seed)) for seed in range(3)]
    for owner, name, run in zip(
        ("host", "guest", "guest"), ("Secret", "=Sound", "Broken"), runs, strict=True
    ):
        kept.keep(owner, name, run, details())
    next(home.rglob(f"{runs[2].key}.npz")).write_bytes(b"PK")
    page = AppTest.from_function(listing, default_timeout=30)
    page.run()
    assert "“Broken” is damaged" in page.warning[0].value and "may keep 20 runs" in page.caption[0].value
    assert page.dataframe[0].value["Name"].tolist() == ["Broken (damaged)", "\u2060=Sound"]

    for label in (None, "Delete", "Delete 1 run"):
        page.session_state[page.dataframe[0].key] = {"selection": {"rows": [0]}}
        if label:
            next(button for button in page.button if button.label == label).click()
        if label == "Delete 1 run":  # AppTest reruns the whole script, where a browser reruns the dialog
            next(button for button in page.button if button.label == "Delete").click()
        page.run()
    assert [each.name for each in kept.owned_by("guest")] == ["=Sound"] and not page.warning
