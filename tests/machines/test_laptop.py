"""The app under a Mac's limit on open files, Windows's code page, and somebody's own keras.json."""

import asyncio
import contextlib
import os
import re
import socket
import subprocess
import sys

import numpy as np
import pytest

from models.config.experiment import Experiment
from models.data import catalog
from models.storage import cache
from tests.server import ROOT, Server
from tests.tab import Tab

WINDOWS_TEXT = {"PYTHONIOENCODING": "cp1252", "PYTHONWARNDEFAULTENCODING": "1"}
STARTS = {
    "overfitlab": '-m overfitlab "$@"',
    "streamlit": '-m streamlit run app.py --server.port "$2" --server.headless true',
}
TINY = {"dataset": "digits", "train_size": 40, "val_size": 40, "epochs": 2}


def laptop(folder, start):
    command = ["sh", "-c", f'ulimit -Sn 256 && exec "$0" {STARTS[start]}', sys.executable]
    return Server(folder, command=command, OVERFITLAB_WORKERS="1", **WINDOWS_TEXT)


def our_encoding_warnings(printed):
    """The places where we read or write text in whatever encoding the machine has."""
    return re.findall(rf"{re.escape(str(ROOT))}/(?!\.venv)\S+ EncodingWarning", printed)


def assert_forty_phones_are_served(server):
    with contextlib.ExitStack() as stack:
        address = "127.0.0.1", server.port
        connections = [stack.enter_context(socket.create_connection(address, 60)) for _ in range(40 * 7)]
        for each in connections:
            each.sendall(b"GET /_stcore/health HTTP/1.1\r\nHost: 127.0.0.1:%d\r\n\r\n" % server.port)
        assert {each.recv(12) for each in connections} == {b"HTTP/1.1 200"}
    assert "Errno 24" not in server.log.read_text("utf-8")


def test_the_command_serves_forty_phones(tmp_path):
    with laptop(tmp_path, "overfitlab") as server:
        assert_forty_phones_are_served(server)


def test_streamlit_run_serves_forty_phones_and_trains_in_a_spawned_worker(tmp_path):
    async def train():
        async with Tab(server.url) as tab:
            query = "v=1&" + "&".join(f"{name}={value}" for name, value in TINY.items())
            await tab.open("export", query, until="model.keras")

    (tmp_path / "keras").mkdir()
    (tmp_path / "keras/keras.json").write_text('{"image_data_format": "channels_first", "floatx": "float16"}')
    with laptop(tmp_path, "streamlit") as server:
        assert_forty_phones_are_served(server)
        asyncio.run(train())
        assert any("multiprocessing.spawn" in " ".join(each.cmdline()) for each in server.processes())
    assert not our_encoding_warnings(server.log.read_text("utf-8"))
    run = cache.find(Experiment(**TINY), catalog.load("digits").digest, cache.known_engines())
    assert {str(each.dtype) for each in cache.load(run.key)[1].weights} == {"float32"}


@pytest.mark.parametrize("words", ["dataset 猫.npz", "export --dataset 猫.npz --out train.py"])
def test_commands_write_any_name_whatever_the_code_page(tmp_path, words):
    images = np.random.default_rng(0).integers(0, 256, (20, 16, 16), "u1")
    np.savez(tmp_path / "猫.npz", x=images, y=["猫", "犬"] * 10)
    ended = subprocess.run(
        [sys.executable, "-m", "overfitlab", *words.split()],
        cwd=tmp_path,
        env=os.environ | WINDOWS_TEXT | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        encoding="utf-8",
    )
    assert ended.returncode == 0, ended.stderr
    assert "犬" in (ended.stdout or (tmp_path / "train.py").read_text("utf-8"))
    assert not our_encoding_warnings(ended.stderr)
