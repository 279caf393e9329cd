"""What users stored with a release opens whole.

`store/` was written by commit 5f0d22d, and `store_contents.json` is what that commit read back. Never
write either again: a later format gets a folder of its own. The room's codes were made for this test.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from models.answers import SHOWN, unpacked
from models.data import catalog, collection
from models.home import HOST, folder
from models.lessons.progress import lessons_done
from models.plan import plan
from models.room import challenge, codes, votes
from models.room.store import Damaged
from models.storage import kept
from models.training.backend import keras
from models.training.stock import stock_model

CONTENTS = json.loads(Path(__file__).with_name("store_contents.json").read_bytes())
FIRST_GUEST, SECOND_GUEST = "guest-" + "a" * 24, "guest-" + "b" * 24


@pytest.fixture(autouse=True)
def released_store(home):
    shutil.copytree(Path(__file__).with_name("store"), home)


@pytest.mark.parametrize("name", CONTENTS["kept"])
def test_a_kept_run_has_its_curves_and_weights(name):
    stored = CONTENTS["kept"][name]
    [found] = [each for each in kept.owned_by(stored["owner"]) if each.name == name]
    run = found.run
    assert run.experiment.to_dict() == stored["experiment"]
    assert [epoch.val_loss for epoch in run.history] == stored["val_loss"]
    assert (run.kept_epoch, run.test_accuracy) == (stored["kept_epoch"], stored["test_accuracy"])

    planned, details = plan(run.experiment), kept.details(stored["owner"], found.key)
    assert found.parameters == planned.parameters == stored["parameters"]
    model = stock_model(planned, keras)
    model.set_weights(details.weights)
    logits = model(planned.split.val.images.astype("float32") / 255)
    np.testing.assert_allclose(keras.ops.softmax(logits), details.val_probabilities, atol=1e-4)
    assert list(run.val_correct) == list(np.argmax(logits, 1) == planned.split.val.labels)
    shown = unpacked(run.answers[run.kept_epoch - 1])[1, : len(logits), 0]["label"]
    assert shown.tolist() == np.argmax(logits, 1)[:SHOWN].tolist()


def test_a_collection_has_its_pictures_and_report():
    stored = CONTENTS["collection"]
    [found] = collection.owned_by(HOST)
    dataset, report = catalog.load(found.name), found.report()
    assert (found.name, found.title, dataset.digest) == (stored["name"], "shapes", stored["digest"])
    assert list(dataset.classes) == ["circles", "squares"]
    assert (len(dataset.labels), dataset.images.sum()) == (stored["images"], stored["pixel_sum"])
    assert [each.file for each in report.skipped] == ["squares/broken.png"]
    assert [file for _, file in report.duplicates[0]] == ["circles/0.png", "circles/copy.png"]


def test_lesson_progress_stays_with_its_owner():
    assert [lessons_done(owner) for owner in (HOST, FIRST_GUEST, SECOND_GUEST)] == [{1, 8}, {2}, set()]


def test_the_room_has_its_code_guests_and_votes():
    assert codes.current().join == "qat5-3rqk-jpau-j66m"
    assert codes.current().holder(CONTENTS["guest_cookies"]) == CONTENTS["guest_with_cookies"]
    cast = votes.current()
    assert (cast.tally(8, 3), cast.tally(2, 3)) == ([0, 1, 1], [1, 0, 0])
    assert cast.of(8, SECOND_GUEST) == 2


def test_the_challenge_has_its_entries_and_their_sealed_scores():
    assert (challenge.current().hidden, challenge.current().seed) == (True, 1120970262)
    challenge.reveal(1)
    assert [
        (each.name, each.tries, each.entry.validation, each.entry.test, each.entry.choices["learning_rate"])
        for each in challenge.current().standings()
    ] == [("Zwölf", 1, 0.68, 0.713, 0.01), ("Player one", 2, 0.61, 0.609, 0.003)]


def test_the_rooms_files_move_into_the_database_and_take_new_votes_and_entries():
    votes.cast(0, 8, FIRST_GUEST, 0)
    challenge.submit(1, SECOND_GUEST, 1, challenge.current().entries[0].choices)
    assert [each.name for each in folder("room").iterdir()] == ["room.sqlite"]
    assert votes.current().tally(8, 3) == [1, 0, 1]
    assert list(challenge.current().waiting) == [SECOND_GUEST]


@pytest.mark.parametrize("text", ['{"numb', "", "[]", '{"number": 1}'])
@pytest.mark.parametrize("name", ["codes", "votes", "challenge"])
def test_a_damaged_room_file_costs_only_itself(name, text):
    kept_and_mend = {
        "codes": (lambda: codes.current().join == "qat5-3rqk-jpau-j66m", lambda: codes.renew(join=True)),
        "votes": (lambda: votes.current().tally(8, 3) == [0, 1, 1], lambda: votes.clear(0)),
        "challenge": (lambda: len(challenge.current().entries) == 3, lambda: challenge.start_round(0)),
    }
    is_kept, mend = kept_and_mend.pop(name)
    (folder("room") / f"{name}.json").write_text(text)
    with pytest.raises(Damaged, match=f"saved {name} (is|are) damaged"):
        is_kept()
    mend()
    assert not is_kept()
    assert all(other() for other, _ in kept_and_mend.values())
