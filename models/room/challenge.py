"""The challenge: a room tunes on one small validation set, and then meets the test set."""

import secrets
import unicodedata
from dataclasses import dataclass, field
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
NOT_STARTED = "The presenter has not started the challenge yet."
REMOVED = "The presenter has removed you from the challenge, with your entries."


@dataclass(frozen=True)
class Entry:
    owner: str
    choices: dict[str, Any]
    validation: float
    test: float = float("nan")  # until the test scores are revealed


@dataclass(frozen=True)
class Attempt:
    """What a player last submitted. It waits for its run, and then is an entry or has a problem."""

    number: int  # counts the player's submissions
    choices: dict[str, Any]
    waiting: bool = True
    problem: str = ""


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
    hidden: bool  # the test scores are, and so the round takes entries
    names: dict[str, str]
    entries: list[Entry]
    attempts: dict[str, Attempt] = field(default_factory=dict)
    removed: dict[str, str] = field(default_factory=dict)  # with the names that they had

    @property
    def waiting(self) -> dict[str, Attempt]:
        return {owner: each for owner, each in self.attempts.items() if each.waiting}

    def next_attempt(self, owner: str) -> int:
        return self.attempts[owner].number + 1 if owner in self.attempts else 1

    def entry(self, owner: str, choices: dict[str, Any]) -> Entry | None:
        return next((each for each in self.entries if (each.owner, each.choices) == (owner, choices)), None)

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
        """The mean over these entries, once the test scores are revealed."""
        sets = fmean(each.validation - each.test for each in self.comparable())
        return Drop(fmean(each.validation for each in chosen), fmean(each.test for each in chosen), sets)


def _round(saved: dict[str, Any]) -> Round:
    hidden = {"test": float("nan")} if saved["sealed"] else {}
    entries = [Entry(**each | hidden) for each in saved["entries"]]
    attempts = {owner: Attempt(**each) for owner, each in saved.get("attempts", {}).items()}
    names, removed = dict(saved["names"]), saved.get("removed", {})
    if not {each.owner for each in entries} <= names.keys():
        raise ValueError("An entry has no player.")
    return Round(saved["number"], saved["seed"], saved["sealed"], names, entries, attempts, removed)


_CHALLENGE = store.Document(
    "challenge",
    lambda saved: _round(saved) if saved else None,
    "The saved challenge is damaged. The presenter can start a new round.",
)


def current() -> Round | None:
    return _CHALLENGE.read()


def is_open() -> bool:
    """Whether a round takes entries. Why none can be read is for the challenge's own view to say."""
    try:
        now = current()
    except InputError:
        return False
    return bool(now and now.hidden)


def seals(experiment: Experiment) -> bool:
    """Whether a round is under way whose test images this experiment shares."""
    return experiment.dataset in (START.dataset, "fashion-mnist") and is_open()


# Each command names the round or the attempt that it was meant for, and does nothing to any other.


def start_round(after: int) -> None:
    """New images, an empty leaderboard, and the same names. The first round comes after 0."""
    _CHALLENGE.discard_if_damaged()
    with _CHALLENGE.edit() as saved:
        if saved.get("number", 0) == after:
            _turn_away(saved, "A new round began before your run finished, so it was not entered.")
            saved.update(number=after + 1, seed=secrets.randbits(31), sealed=True, entries=[])
            saved.setdefault("names", {})


def reveal(round_number: int) -> None:
    with _CHALLENGE.edit() as saved:
        if saved.get("number") != round_number or not saved["sealed"]:
            return
        if not saved["entries"]:
            raise InputError("There is nothing to reveal until somebody has entered.")
        _turn_away(saved, "The test scores were revealed before your run finished, so it was not entered.")
        saved["sealed"] = False


def take_name(owner: str, name: str) -> None:
    name = " ".join(unicodedata.normalize("NFC", name).split())
    name = "".join(letter for letter in name if letter.isprintable() or letter in "\u200c\u200d")
    if not 0 < len(name.strip("\u200c\u200d ")) <= len(name) <= LONGEST_NAME:
        raise InputError(f"Choose a name of 1 to {LONGEST_NAME} letters.")
    with _CHALLENGE.edit() as saved:
        if not saved:
            raise InputError(NOT_STARTED)
        if owner in saved.get("removed", {}):
            raise InputError(REMOVED)
        others = {each.casefold() for other, each in saved["names"].items() if other != owner}
        if name.casefold() in others:
            raise InputError("Somebody has that name already.")
        saved["names"][owner] = name


def remove_player(owner: str) -> None:
    """With their entries. They stay out, in later rounds too, until they are let back in."""
    with _CHALLENGE.edit() as saved:
        if owner in saved.get("names", {}):
            saved.setdefault("removed", {})[owner] = saved["names"].pop(owner)
            saved["entries"] = [each for each in saved["entries"] if each["owner"] != owner]
            if attempt := saved.get("attempts", {}).get(owner):
                attempt.update(waiting=False, problem="")


def let_back_in(owner: str) -> None:
    with _CHALLENGE.edit() as saved:
        saved.get("removed", {}).pop(owner, None)


def submit(round_number: int, owner: str, number: int, choices: dict[str, Any]) -> None:
    """Ask for these choices to be trained and entered. A player waits for one run at a time."""
    with _CHALLENGE.edit() as saved:
        now = _round(saved) if saved else None
        if not now or now.number != round_number or not now.hidden:
            raise InputError("That round has ended, so these settings were not entered.")
        if owner not in now.names:
            raise InputError(REMOVED)
        if number != now.next_attempt(owner) or owner in now.waiting:
            return
        now.experiment(choices)
        is_new = not now.entry(owner, choices)
        if is_new and sum(each.owner == owner for each in now.entries) >= MOST_ENTRIES:
            raise InputError(f"You have used all {MOST_ENTRIES} of this round’s entries.")
        saved.setdefault("attempts", {})[owner] = vars(Attempt(number, choices, waiting=is_new))


def settle(owner: str, number: int, run: Run) -> None:
    """Put an attempt's run on the leaderboard, or note why not."""
    with _CHALLENGE.edit() as saved:
        now = _round(saved) if saved else None
        if not now or not (attempt := now.waiting.get(owner)) or attempt.number != number:
            return
        if run.experiment != now.experiment(attempt.choices):
            return
        saved["attempts"][owner].update(waiting=False, problem=(problem := _problem(run)))
        if not problem:
            # Scores of single precision would break ties that are really equal.
            scores = (round(each, 6) for each in (run.outcome.val_accuracy, run.test_accuracy))
            saved["entries"].append(vars(Entry(owner, attempt.choices, *scores)))


def _problem(run: Run) -> str:
    if run.state != "finished":
        ending = "failed" if run.state == "failed" else "was stopped"
        return f"This run {ending}, so it was not entered. {run.message}".strip()
    return "This run diverged, so it was not entered. Try a lower learning rate." if run.diverged else ""


def _turn_away(saved: dict[str, Any], reason: str) -> None:
    """End a round's attempts. Only those that still wait have anything to be told."""
    for attempt in saved.get("attempts", {}).values():
        attempt.update(problem=reason if attempt["waiting"] else "", waiting=False)
