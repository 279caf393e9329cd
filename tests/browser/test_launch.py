"""The installed wheel from launch to Ctrl-C, beside a user's own `models.py`."""

import json
import os
import subprocess
import sys
import time

import psutil
import pytest
from playwright.sync_api import expect

from tests.server import ROOT, Server, wait_until


@pytest.fixture
def installed(tmp_path):
    """The wheel alone in a folder of its own; the dependencies are this environment's."""
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--no-build-isolation", "-w", tmp_path, ROOT], check=True)
    site = tmp_path / "site"
    subprocess.run([*pip, "install", "--no-deps", "--target", site, *tmp_path.glob("*.whl")], check=True)
    (tmp_path / "models.py").write_text("raise SystemExit('the user’s own models.py was imported')")
    return site


def test_the_wheel_serves_trains_sleeps_and_stops_cleanly(installed, tmp_path, new_page):
    assert {each.name.split("-")[0] for each in installed.iterdir()} == {"overfitlab", "bin"}
    command, path = [sys.executable, installed / "bin/overfitlab"], {"PYTHONPATH": str(installed)}
    where = [sys.executable, "-c", "import overfitlab, models; print(models.__file__)"]
    assert str(installed) in subprocess.check_output(where, cwd=tmp_path, env=os.environ | path, text=True)

    with Server(tmp_path, command=command, cwd=tmp_path, OVERFITLAB_WORKERS="1", **path) as server:
        page = new_page(server.url + "/explain")  # the first visit is a deep link
        expect(page.get_by_role("heading", name="Is my network overfitting?")).to_be_visible()
        expect(page.get_by_role("link", name="Playground")).to_be_visible()

        page.goto(server.url + "/?v=1&dataset=digits&train_size=100&val_size=100&epochs=400")
        expect(page.get_by_text("Training on CPU")).to_be_visible()
        processes = server.processes()
        listening = {c.laddr.ip for p in processes for c in p.net_connections() if c.status == "LISTEN"}
        assert listening == {"127.0.0.1"}

        for process in processes:  # the lid closes, and the browser loses its network
            process.suspend()
        page.context.set_offline(True)
        time.sleep(8)
        for process in processes:
            process.resume()
        page.context.set_offline(False)
        expect(page.get_by_role("button", name="Replay")).to_be_visible()

        flags = ["train", "--dataset=digits", "--train-size=100", "--val-size=100", "--epochs=400", "--json"]
        store = {"OVERFITLAB_HOME": str(server.home)}
        report = json.loads(
            subprocess.check_output([*command, *flags], cwd=tmp_path, env=os.environ | path | store)
        )
        assert (report["cached"], len(report["history"])) == (True, 400)

        page.get_by_role("button", name="Retrain live").click()
        expect(page.get_by_text("Training on CPU")).to_be_visible()
        page.close()
        server.interrupt()
        wait_until(
            lambda: not any(p.is_running() and p.status() != psutil.STATUS_ZOMBIE for p in processes), 20
        )
    printed = server.log.read_text()
    assert not [
        word for word in ("Traceback", "WARNING", "oneDNN", "Error", "email", "leaked") if word in printed
    ], printed
