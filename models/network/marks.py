"""Marks in a layer list that do nothing, because their remedy is off."""

from models.config.experiment import Experiment
from models.config.remedies import REMEDIES, Remedy
from models.errors import InputError
from models.network.layer_list import entries
from models.words import mid_sentence


def idle_marks(experiment: Experiment) -> list[Remedy]:
    try:
        marks = {
            "batch_norm" if mark == "norm" else mark for each in entries(experiment) for mark in each.marks
        }
    except InputError:
        return []  # planning the run gives the reason
    return [remedy for key, remedy in REMEDIES.items() if key in marks and not remedy.is_on(experiment)]


def idle_marks_notice(idle: list[Remedy]) -> str:
    names = " and ".join(mid_sentence(remedy.name) for remedy in idle)
    return f"The layer list has marks for {names}, which {'is' if len(idle) == 1 else 'are'} switched off."
