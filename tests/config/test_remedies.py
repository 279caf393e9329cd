import pytest

from models.compare.remedies import Trial
from models.config import experiment as settings
from models.config.remedies import REMEDIES, Remedy, without_remedies
from models.config.scene import OPENING, with_switches
from models.diagnosis.next_step import next_step
from models.diagnosis.verdicts import Diagnosis, Evidence
from models.plan import plan
from models.results import Run

OVERFITTING = Diagnosis("overfitting", "", Evidence(1, 1, ""))


def suggestions(experiment):
    """What each next step changes, for somebody who takes them all."""
    steps = {}
    while step := next_step(Run(experiment), OVERFITTING):
        steps[step[0]], experiment = step[1].changes_from(experiment), step[1]
    return steps


def candidates():
    return {name: line.experiment for name, line in Trial(OPENING, 1).first_round().items()}


def test_every_setting_of_a_remedy_has_exactly_one_entry():
    declared = [*settings.settings_in(settings.REMEDIES), *settings.settings_in(settings.AUGMENTATION)]
    owned = [name for remedy in REMEDIES.values() for name in remedy.off]
    assert len(owned) == len(set(owned)) and {each.name for each in declared} <= set(owned)


@pytest.mark.parametrize("remedy", REMEDIES.values(), ids=REMEDIES)
def test_off_undoes_on(remedy):
    on = remedy.turned_on(OPENING)
    assert [each for each in REMEDIES.values() if each.is_on(plan(on).experiment)] == [remedy]
    assert remedy.turned_off(on) == without_remedies(on) == OPENING


def test_a_remedy_that_is_on_keeps_its_strength():
    own = OPENING.replace(flip_horizontal=True, dropout=0.2)
    assert REMEDIES["augmentation"].turned_on(own) == REMEDIES["dropout"].turned_on(own) == own


def test_switches_rankings_and_next_steps_mean_the_same_by_a_remedy():
    steps, ranked = suggestions(OPENING), candidates()
    assert list(steps)[:4] == ["Add dropout", "Add augmentation", "Add early stopping", "Train on 600 images"]
    for name in ("Dropout", "Augmentation", "Early stopping", "Batch norm"):
        assert steps[f"Add {name.lower()}"] == ranked[name].changes_from(OPENING)
    for name in ("Dropout", "Augmentation", "Batch norm"):
        assert with_switches(name) == ranked[name]
    assert with_switches("L2 regularisation") == ranked["L2 regularisation"]


def test_a_new_entry_is_suggested_and_ranked(monkeypatch):
    monkeypatch.setitem(REMEDIES, "small", Remedy("Small batches", "Adds noise.", {"batch_size": 8}))
    assert suggestions(OPENING)["Add small batches"] == {"batch_size": 8}
    assert candidates()["Small batches"] == OPENING.replace(batch_size=8)
