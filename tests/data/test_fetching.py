"""Downloads, from a local server that holds small files in the real formats."""

import io
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from models.data import catalog, fetching
from models.data.dataset import TEST, TRAIN, VALIDATION
from models.data.fetching import fetch
from models.data.public import PUBLIC
from models.errors import InputError
from overfitlab import cli
from tests.data.test_page import opened, press
from tests.drawn import written
from tests.mirror import Handler, cifar_files, fashion_files, mnist_files, serving
from tests.server import wait_until

LABELS = np.arange(140, dtype="u1") % 10
COLOUR = np.random.default_rng(0).integers(0, 256, (140, 32, 32, 3), "u1")
GREY = COLOUR[:, :28, :28, 0]


def halves(images):
    return (images[:100], LABELS[:100]), (images[100:], LABELS[100:])


FILES = cifar_files(*halves(COLOUR)) | mnist_files(*halves(GREY)) | fashion_files(*halves(GREY))


@pytest.fixture(autouse=True)
def mirror():
    with serving(FILES) as server:
        yield server


@pytest.mark.parametrize("name", PUBLIC)
def test_each_set_is_fetched_once_and_converted(name, mirror):
    with pytest.raises(InputError, match=f"overfitlab fetch {name}"):
        catalog.load(name)
    assert name not in catalog.available() and not mirror.asked
    with ThreadPoolExecutor() as pool:
        list(pool.map(fetch, [name] * 3))
    assert len(mirror.asked) == len(PUBLIC[name].downloads) and name in catalog.available("guest")
    dataset = catalog.load(name)
    assert (dataset.images == (COLOUR if name == "cifar10" else GREY[..., None])).all()
    assert (dataset.labels == LABELS).all() and (dataset.parts[:100] == TRAIN).all()
    per_class = [np.bincount(LABELS[dataset.parts == part]).tolist() for part in (VALIDATION, TEST)]
    assert per_class == ([[2] * 10] * 2 if name == "cifar10" else [[], [4] * 10])


def test_an_intact_copy_in_the_keras_cache_is_used(mirror, tmp_path):
    cached = {"cifar-10-batches-py-target_archive": FILES["cifar-10-python.tar.gz"], "mnist.npz": b"half"}
    cached |= {f"fashion-mnist/{name}": data for name, data in FILES.items() if "ubyte" in name}
    written(cached, tmp_path / "keras/datasets")
    assert catalog.load("cifar10") and catalog.load("fashion-mnist")
    fetch("mnist")
    assert mirror.asked == ["/mnist.npz"]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("portal", "published hash"),
        ("cut", "broke"),
        ("stall", "stalled"),
        ("busy", "503"),
        ("tls", "certificate"),
    ],
)
def test_a_failed_download_says_why_and_leaves_no_file(fault, cause, mirror, monkeypatch, home):
    mirror.fault = fault
    with monkeypatch.context() as patch, pytest.raises(InputError, match=cause):
        if fault == "stall":
            patch.setattr(fetching, "TIMEOUT_SECONDS", 0.3)
        if fault == "tls":
            patch.setenv("OVERFITLAB_MIRROR", f"https://127.0.0.1:{mirror.server_port}")
            patch.setattr(Handler, "handle", lambda self: self.wfile.write(self.rfile.read1()[::-1]))
        fetch("mnist")
    assert not [path for path in home.rglob("*") if path.is_file() and path.suffix != ".lock"]
    mirror.fault = None
    fetch("mnist")
    assert catalog.load("mnist")


def test_stopping_leaves_no_file(home):
    def stop(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fetch("cifar10", stop)
    assert not [path for path in home.rglob("*") if path.is_file() and path.suffix != ".lock"]


def test_the_cifar_reader_unpickles_arrays_and_nothing_else():
    with pytest.raises(pickle.UnpicklingError, match="print"):
        PUBLIC["cifar10"].read([io.BytesIO(*cifar_files(*halves(COLOUR), extra=print).values())])


def test_the_command(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["overfitlab", "fetch", "mnist"])
    with pytest.raises(SystemExit, match="0"):
        cli.main()
    assert "--dataset mnist" in capsys.readouterr().out and "mnist" in catalog.available()


def test_the_page_downloads_a_set_and_then_offers_it():
    page = press(opened(), "Download CIFAR-10 (170 MB)")
    wait_until(lambda: "CIFAR-10" in page.run().selectbox[0].options)
    page.selectbox[0].select("cifar10").run()
    assert not page.exception and any("140 colour images of 32×32" in each.value for each in page.caption)
