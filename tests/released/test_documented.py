"""Every command, flag, JSON key, address and variable that the first release's docs show.

Add to this file, but take nothing out: people's scripts and bookmarks rely on it.
"""

import asyncio
import io
import json
import os
import shlex
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pytest
from PIL import Image

from models.training.environment import worker_count
from overfitlab import cli
from tests.server import ROOT, Server, free_port
from tests.tab import Tab, cookie_from, http, printed_links

TINY = "--model mlp --dataset digits --train-size 40 --val-size 40 --epochs 2"
FIGURES = ["val_accuracy", "val_loss", "train_accuracy", "train_loss"]
TRANSFORMS = """--flip-horizontal, --flip-vertical, --zoom 0.2, --shear 20, --rotation 30, --shift-x 0.2,
--shift-y 0.2, --crop 4, --contrast 0.5, --brightness 0.3, --hue 120, --saturation 0.5, --grey 1, --blur 2,
--noise 0.1, --cutout 0.3, --preset gentle, --preset classic, --preset too-much"""
# The docs say that `train --help` lists the settings, and that `sweep` and `export` take them too.
SETTINGS = """dataset train-size val-size label-noise classes resolution copies imbalance skew folds fold
width depth kernel pooling padding dense-width dense-depth layers initializer raw-pixels dropout dropout-where
batch-norm l1 l2 constraint max-norm patience min-delta restore-best optimizer learning-rate momentum
weight-decay batch-size epochs seed rotation shear shift-x shift-y zoom flip-horizontal flip-vertical crop
fill brightness contrast saturation hue grey noise blur cutout augment-mode model recipe full-size stage"""
RECIPES = """plain early-stop wide wide-dropout deep deep-penalty deep-augment big-head small-head
large-kernel two-class hundred-digits"""
NO_WORKERS = ("--cluster", "nowhere")


@pytest.fixture
def overfitlab(tmp_path, monkeypatch, capfd):
    """Runs a command line in an empty folder. Gives what it printed, or its complaint if it is to fail."""

    def run(line, status=0):
        monkeypatch.setattr(sys, "argv", ["overfitlab", *shlex.split(line)])
        with pytest.raises(SystemExit) as ended:
            cli.main()
        printed = capfd.readouterr()
        assert (ended.value.code or 0) == status, printed.err
        return printed.err if status else printed.out

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OVERFITLAB_WORKERS", "1")
    return run


@pytest.fixture
def pets(tmp_path):
    rng = np.random.default_rng(0)
    for name in ("cat", "dog"):
        (tmp_path / "pets" / name).mkdir(parents=True)
        for number in range(15):
            picture = Image.fromarray(rng.integers(0, 256, (40, 40, 3), "u1"))
            picture.save(tmp_path / f"pets/{name}/{number}.png")


@pytest.mark.parametrize("command", ["train", "sweep", "export"])
def test_every_setting_is_a_flag(overfitlab, command):
    listed = overfitlab(f"{command} --help").replace(",", " ").split()
    assert not {f"--{name}" for name in SETTINGS.split()} - set(listed)


def test_train_and_its_cache(overfitlab, home, monkeypatch):
    assert "Test accuracy" in overfitlab(f"train {TINY} --test")
    report = json.loads(overfitlab(f"train {TINY} --test --json"))
    assert report["cached"] and list((home / "v1/cache").glob("*.npz"))
    keys = "device seconds kept_epoch parameters settings verdict explanation history test_loss test_accuracy"
    assert report.keys() >= set(keys.split())
    assert report["history"][-1].keys() >= {"epoch", *FIGURES}
    assert not json.loads(overfitlab(f"train {TINY} --no-cache --json"))["cached"]
    monkeypatch.setenv("OVERFITLAB_CACHE_MB", "0")
    overfitlab(f"train {TINY} --seed 1")
    assert not json.loads(overfitlab(f"train {TINY} --json"))["cached"]
    assert "dropout" in overfitlab("train --dropout 7", status=2).lower()


def test_the_backend_and_the_number_of_workers_can_be_chosen(monkeypatch):
    command = [sys.executable, "-m", "overfitlab", "train", *TINY.split(), "--json"]
    printed = subprocess.check_output(command, cwd=ROOT, env=os.environ | {"KERAS_BACKEND": "jax"})
    assert "JAX" in json.loads(printed)["device"]
    monkeypatch.setenv("OVERFITLAB_WORKERS", "7")
    assert worker_count() == 7


def test_sweep(overfitlab):
    layers = '"layers=dense 64; dense 8, dense 8"'
    report = json.loads(
        overfitlab(f"sweep {TINY} --vary train-size=40,60 --vary {layers} --seeds 2 --test --json")
    )
    assert report.keys() >= {"vary", "seeds", "settings", "best", "summary", "cells"}
    assert [cell["values"] for cell in report["cells"] if "test_accuracy" in cell] == [report["best"]]
    assert len(report["cells"]) == 4
    for cell in report["cells"]:
        assert cell["state"] == "finished" and cell.keys() >= {"message", "within_noise_of_best"}
        assert all(cell[name] >= 0 and cell[f"{name}_margin"] >= 0 for name in FIGURES)
        assert [each["seed"] for each in cell["runs"]] == [0, 1]
        assert cell["runs"][0].keys() >= {*FIGURES, "kept_epoch", "diverged", "cached", "device"}


def test_export_takes_every_recipe_and_layer(overfitlab):
    layers = "pad 32, conv 32 5x5 padded norm l1 init, pool dropout*0.5, conv 64 l2, pool, dense 9 constraint"
    lines = [f"--recipe {name} --dataset fashion" for name in RECIPES.split()]
    lines += [f"--dataset {name}" for name in ("digits", "mnist", "fashion-mnist", "cifar10")]
    lines += ["--recipe plain --full-size", f"--layers '{layers}'", "--rotation 9 --augment-mode fixed"]
    for line in lines:
        script = overfitlab(f"export {line}")
        compile(script, line, "exec")
        assert "--test" in script


def test_own_pictures(overfitlab, pets, home):
    shutil.make_archive("pets", "zip", "pets")
    assert "30 pictures" in overfitlab("dataset pets.zip")
    report = json.loads(overfitlab("dataset pets/ --size 96 --grey --json"))
    assert (report["size"], report["colour"], report["classes"]) == (96, False, {"cat": 15, "dog": 15})
    assert report.keys() >= {"title", "split", "skipped", "duplicates", "moved"}
    assert (home / f"v1/collections/{report['name']}.npz").exists()
    assert "keras" in overfitlab("export --recipe two-class --stage 4 --dataset pets/")
    overfitlab(f"export --dataset {report['name']} --pictures")
    assert len(list(Path("pictures").rglob("*.png"))) == 30


def test_augment(overfitlab, pets):
    def draws(flags):
        shutil.rmtree("draws", ignore_errors=True)
        overfitlab(f"augment pets/cat/0.png --out draws {flags}")
        return [Image.open(each).tobytes() for each in sorted(Path("draws").glob("*.png"))]

    [original] = draws("")
    for flag in TRANSFORMS.split(","):
        assert set(draws(flag)) - {original}, flag
    fills = ("nearest", "reflect", "wrap", "constant")
    assert len({draws(f"--rotation 40 --fill {fill}")[0] for fill in fills}) == 4
    assert len(draws("--preset classic --hue 20 --count 12 --seed 1")) == 12
    overfitlab("augment pets/cat/0.png --out draws --preset classic --count 12")
    for name in ("01.png", "12.png", "values.csv", "layers.py", "run2-01.png"):
        assert Path(f"draws/0-{name}").exists()


def test_diagnose(overfitlab, monkeypatch):
    history = {"loss": [1 / n for n in range(1, 31)], "val_loss": [1 + abs(n - 7) / 9 for n in range(1, 31)]}
    table = "loss,val_loss\n" + "".join(f"{a},{b}\n" for a, b in zip(*history.values(), strict=True))
    Path("history.csv").write_text(table)
    Path("history.json").write_text(json.dumps(history))
    report = json.loads(overfitlab("diagnose history.json --patience 10 --min-delta 0.001 --json"))
    keys = "verdict explanation evidence notes early_stopping advice lessons remarks cannot_tell"
    assert (report["epochs"], report["best_epoch"]) == (30, 7) and report.keys() >= set(keys.split())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(table.encode())))
    assert overfitlab("diagnose -") == overfitlab("diagnose history.csv") != ""
    assert "missing.csv" in overfitlab("diagnose missing.csv", status=2)


def test_fetch_asks_the_mirror(overfitlab, monkeypatch):
    asked = []

    class Empty(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Empty) as mirror:
        threading.Thread(target=mirror.serve_forever, daemon=True).start()
        monkeypatch.setenv("OVERFITLAB_MIRROR", f"http://127.0.0.1:{mirror.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        for names in ("cifar10 mnist fashion-mnist", "mnist", "fashion-mnist"):
            overfitlab(f"fetch {names}", status=2)
        mirror.shutdown()
    assert asked[:2] == ["/cifar-10-python.tar.gz", "/mnist.npz"] and asked[2].endswith("-ubyte.gz")


def test_lessons_and_warm(overfitlab):
    assert " 8  Dropout" in overfitlab("lessons")
    assert "cannot test a claim" in overfitlab(
        "lessons --check --lesson 8 10 --seed 7000 --seeds 1", status=2
    )
    assert "Ready" in overfitlab("warm --lesson 1 --no-switches")


@pytest.mark.parametrize("line", ["worker --processes 2", "warm --lesson 8 --cluster", "sweep --cluster"])
def test_a_cluster_needs_its_key(overfitlab, monkeypatch, line):
    """`tests/scheduling/test_cluster.py` trains on a real one, with the docs' own commands."""
    monkeypatch.setenv("OVERFITLAB_TLS", "missing.pem")
    vary = "--vary dropout=0,0.5" if "sweep" in line else ""
    with_address = f"{line} tls://127.0.0.1:{free_port()} {vary}"
    assert "missing.pem" in overfitlab(with_address, status=2)


def test_addresses_and_sharing(tmp_path):
    async def visit(url, cookie):
        view = "v=1&dataset=digits&train_size=150&dropout=0.5"
        for page, query, added, words in (
            ("", view, "", "nowhere.* is not a scheduler"),
            ("learn", "lesson=8", "", r"8\\?\. Dropout"),
            ("present", "lesson=8&step=2", "", "(?i)dropout"),
            ("room", "", "", "Join in"),
            ("challenge", "", "", "Start a round"),
            ("compare", view, "", "Compare"),
            ("sweep", view, "what=sweep", "Compare"),
            ("remedies", view, "what=remedies", "Compare"),
            ("inside", view, "tab=inside", "Pin as baseline"),
            ("export", view, "tab=export", r"train\.py"),
            ("recipes", "", "", "Network"),
            ("studio", f"{view}&rotation=20.0", "", "Shuffle"),
            ("data", view, "", "Import"),
            ("explain", "", "", "Is my network overfitting"),
        ):
            async with Tab(url, cookie, patience=40) as tab:
                await tab.open(page, query, until=words)
                assert set(parse_qsl(f"{query}&{added}")) <= set(parse_qsl(tab._query)), page

    with Server(tmp_path, "--share", "--address", "127.0.0.1", *NO_WORKERS) as server:
        presenter, join = printed_links(server)
        assert presenter.startswith(f"{server.url}/room?presenter=")
        assert join.startswith(f"{server.url}/room?join=")
        assert [http("GET", server.url + path).status_code for path in ("/", "/_stcore/health")] == [403, 200]
        joined = http("GET", join.replace("/room?", "/learn?lesson=8&"))
        assert joined.headers["Location"] == "/learn?lesson=8" and joined.cookies
        asyncio.run(visit(server.url, cookie_from(presenter)))
    code = join.partition("?")[2]

    with Server(tmp_path, *NO_WORKERS, OVERFITLAB_SHARE="1") as server:
        assert printed_links(server)[1].endswith(code)

    with Server(tmp_path, "--url", "https://example.org/lab", "--new-codes", *NO_WORKERS) as server:
        join = printed_links(server)[1]
        assert join.startswith("https://example.org/lab/room?join=") and not join.endswith(code)
        assert http("GET", f"{server.url}/lab/_stcore/health").ok
