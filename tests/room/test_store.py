"""The room's database under many hands, a full disk and damage."""

import random
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from models.errors import InputError
from models.room import challenge, codes, store, votes
from tests.server import ROOT


def test_simultaneous_votes_all_count_once_while_pages_read():
    def vote_and_read(n):
        votes.cast(0, 3, f"guest-{n % 15}", n % 3)
        return votes.current().of(3, f"guest-{n % 15}")

    script = "from models.room import votes\nfor n in range(30): votes.cast(0, 4, str(n), 1)"
    with subprocess.Popen([sys.executable, "-c", script], cwd=ROOT) as other, ThreadPoolExecutor(8) as pool:
        while other.poll() is None:
            assert list(pool.map(vote_and_read, range(30))) == [0, 1, 2] * 10
    votes.cast(0, 3, "guest-0", 2)
    assert (votes.current().tally(3, 3), votes.current().tally(4, 2)) == ([4, 5, 6], [0, 30])


def test_a_vote_is_saved_in_place_while_the_file_is_open():
    """Windows refuses to replace a file that somebody has open."""
    votes.cast(0, 1, "first", 0)
    with store.database().open("rb") as held:
        votes.cast(0, 1, "second", 1)
        assert b'"second": 1' in held.read()


def test_a_vote_or_a_clearing_for_an_earlier_audience_changes_nothing():
    votes.cast(0, 1, "a", 0)
    votes.clear(0)
    votes.cast(1, 1, "b", 1)
    votes.cast(0, 1, "a", 0)
    votes.clear(0)
    assert votes.current().tally(1, 2) == [0, 1]


def test_a_join_code_is_replaced_once():
    shown = codes.current().join
    codes.replace_join_code(shown)
    new = codes.current().join
    codes.replace_join_code(shown)
    assert shown != new == codes.current().join


def test_a_full_disk_loses_nothing(monkeypatch):
    def connect_to_full_disk(*arguments, connect=sqlite3.connect, **options):
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA max_page_count = 1")  # no more pages than it has
        return connection

    votes.cast(0, 1, "a", 1)
    monkeypatch.setattr(sqlite3, "connect", connect_to_full_disk)
    with pytest.raises(InputError, match=r"could not be saved: .* full"):
        votes.cast(0, 1, "b" * 10_000, 0)
    assert votes.current().tally(1, 2) == [0, 1]


def test_a_changed_byte_is_harmless_or_reported_and_the_presenter_can_go_on():
    challenge.start_round(0)
    challenge.take_name("a", "Ada")
    votes.cast(0, 1, "a", 1)
    sound, right = store.database().read_bytes(), (challenge.current(), votes.current())
    used = [place for place, byte in enumerate(sound) if byte and place >= 100]  # past SQLite's settings
    rng, reported = random.Random(0), 0
    for place in rng.sample(used, 60):
        changed = sound[place] ^ 1 << rng.randrange(8)
        store.database().write_bytes(sound[:place] + bytes([changed]) + sound[place + 1 :])
        try:
            assert (challenge.current(), votes.current()) == right
        except store.Damaged:
            reported += 1
            challenge.start_round(0)
            votes.clear(0)
            assert challenge.current().hidden and votes.current().of(1, "a") in (None, 1)
    assert reported > 20


def test_a_running_server_keeps_its_codes_when_the_whole_file_is_lost():
    before = codes.current()
    store.database().write_text('{"numb')
    assert codes.current() == before and not challenge.seals(challenge.START)
    challenge.start_round(0)
    assert codes.current() == before and challenge.seals(challenge.START)
    with closing(sqlite3.connect(store.database())) as connection:
        assert before.secret in "".join(
            body.decode() for (body,) in connection.execute("SELECT body FROM documents")
        )
