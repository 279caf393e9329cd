"""The challenge: a room tunes on one small validation set, and then meets the test set."""

import secrets
import unicodedata
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from models.config.experiment import Experiment
from models.config.presets import with_preset
from models.errors import InputError
from models.results import Run
from models.room import store

START = Experiment(train_size=300, val_size=100, width=8, dense_width=64, learning_rate=0.003, epochs=20)
CHOICES: dict[str, tuple[Any, ...]] = {
    "width": (4, 8, 16, 32),
    "dense_width": (16, 64, 256),
    "dropout": (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7),
    "l2": (0.0, 0.0001, 0.0003, 0.001, 0.003, 0.01),
    "learning_rate": (0.0003, 0.001, 0.003, 0.01, 0.03),
    "epochs": (5, 10, 15, 20, 25, 30, 40),
    "batch_norm": (False, True),
    "augmentation": ("none", "gentle", "classic"),
}
LONGEST_NAME = 20
MOST_ENTRIES = 100  # of one player
COMPARABLE = 0.1  # an entry this near the best test accuracy shows how much easier one set is than the other


@dataclass(frozen=True)
class Entry:
    owner: str
    choices: dict[str, Any]
    validation: float
    test: float = float("nan")  # until the round is unsealed


@dataclass(frozen=True)
class Standing:
    """A player, with the entry that validation chose for them."""

    name: str
    entry: Entry
    tries: int
    place: int
    test_place: int


@dataclass(frozen=True)
class Drop:
    """From validation to test accuracy, in two parts."""

    validation: float
    test: float
    sets: float  # what entries lose when nobody picks them for their score

    @property
    def choosing(self) -> float:
        return self.validation - self.test - self.sets


@dataclass(frozen=True)
class Round:
    number: int
    # The seed draws the images and the weights. It stays secret, so no other page can repeat an entry and
    # show its test score.
    seed: int
    sealed: bool
    names: dict[str, str]
    entries: list[Entry]

    def experiment(self, choices: dict[str, Any]) -> Experiment:
        if choices.keys() != CHOICES.keys() or any(choices[name] not in CHOICES[name] for name in CHOICES):
            raise InputError("Those settings are not among the challenge’s choices.")
        settings = {name: value for name, value in choices.items() if name != "augmentation"}
        return with_preset(START.replace(seed=self.seed, **settings), choices["augmentation"])

    def standings(self) -> list[Standing]:
        """By validation accuracy. Equal scores share a place, and the earlier entry is listed first."""
        by_owner: dict[str, list[Entry]] = {}
        for entry in sorted(self.entries, key=lambda each: -each.validation):
            by_owner.setdefault(entry.owner, []).append(entry)
        best = [own[0] for own in by_owner.values()]
        return [
            Standing(
                self.names[entry.owner],
                entry,
                len(by_owner[entry.owner]),
                1 + sum(other.validation > entry.validation for other in best),
                1 + sum(other.test > entry.test for other in best),
            )
            for entry in best
        ]

    def comparable(self) -> list[Entry]:
        """Chosen by the test score, since choosing by validation is the very effect being measured."""
        best = max(each.test for each in self.entries)
        return [each for each in self.entries if each.test >= best - COMPARABLE]

    def drop(self, chosen: list[Entry]) -> Drop:
        """The mean over these entries, once the round is unsealed."""
        sets = fmean(each.validation - each.test for each in self.comparable())
        return Drop(fmean(each.validation for each in chosen), fmean(each.test for each in chosen), sets)


def current() -> Round | None:
    return _round(found) if (found := store.read("challenge")) else None


def seals(experiment: Experiment) -> bool:
    """Whether a round is under way whose test images this experiment shares."""
    return experiment.dataset in (START.dataset, "fashion-mnist") and store.read("challenge").get(
        "sealed", False
    )


def start_round() -> None:
    """New images, an empty leaderboard, and the same names."""
    with store.edit("challenge") as saved:
        number, names = saved.get("number", 0) + 1, saved.get("names", {})
        saved.update(number=number, seed=secrets.randbits(31), sealed=True, names=names, entries=[])


def unseal() -> None:
    with store.edit("challenge") as saved:
        if not saved.get("entries"):
            raise InputError("There is nothing to unseal until somebody has entered.")
        saved["sealed"] = False


def take_name(owner: str, name: str) -> None:
    name = " ".join(unicodedata.normalize("NFC", name).split())
    name = "".join(letter for letter in name if letter.isprintable() or letter in "\u200c\u200d")
    if not 0 < len(name.strip("\u200c\u200d ")) <= len(name) <= LONGEST_NAME:
        raise InputError(f"Choose a name of 1 to {LONGEST_NAME} letters.")
    with store.edit("challenge") as saved:
        others = {each.casefold() for other, each in saved["names"].items() if other != owner}
        if name.casefold() in others:
            raise InputError("Somebody has that name already.")
        saved["names"][owner] = name


def remove_player(owner: str) -> None:
    with store.edit("challenge") as saved:
        saved["names"].pop(owner, None)
        saved["entries"] = [each for each in saved["entries"] if each["owner"] != owner]


def enter(owner: str, choices: dict[str, Any], run: Run) -> None:
    """Put a finished run on the leaderboard. The same choices count once."""
    with store.edit("challenge") as saved:
        now = _round(saved)
        own = [each.choices for each in now.entries if each.owner == owner]
        if choices in own:
            return
        if not now.sealed or run.experiment != now.experiment(choices) or owner not in now.names:
            raise InputError("This run finished after its round had ended, so it was not entered.")
        if run.state != "finished" or run.diverged:
            raise InputError("This run did not finish with a score, so it was not entered.")
        if len(own) >= MOST_ENTRIES:
            raise InputError(f"You have used all {MOST_ENTRIES} of this round’s entries.")
        # Scores of single precision would break ties that are really equal.
        scores = (round(each, 6) for each in (run.outcome.val_accuracy, run.test_accuracy))
        saved["entries"].append(vars(Entry(owner, choices, *scores)))


def _round(saved: dict[str, Any]) -> Round:
    hidden = {"test": float("nan")} if saved["sealed"] else {}
    entries = [Entry(**each | hidden) for each in saved["entries"]]
    return Round(saved["number"], saved["seed"], saved["sealed"], saved["names"], entries)
