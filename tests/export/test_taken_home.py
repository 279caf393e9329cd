"""Scripts and models, in a process that cannot import this project, give what the app gives."""

import io
import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from models.augment.files import to_image
from models.config.experiment import Experiment
from models.data import catalog
from models.data.dataset import TEST, TRAIN
from models.data.fetching import fetch
from models.data.importing import import_path
from models.export.model_file import saved
from models.export.own_pictures import prepared_zip
from models.export.script import script, usage_code
from models.plan import plan
from models.training import network
from models.training.feed import Feed
from models.training.trainer import train
from tests.drawn import pictures_in, written, zipped
from tests.mirror import cifar_files, fashion_files, flower_files, mnist_files, serving

SMALL = Experiment(train_size=70, val_size=60, epochs=3, width=4, dense_width=16)
DENSE = SMALL.replace(depth=0, dense_width=32)
MARKED = "pad 32, conv 4 padded norm init, pool, conv 4 4x4 l2 constraint, pool, dense 8 l1"
# fmt: off
EXACT = {
    "penalties": SMALL.replace(l1=0.001, l2=0.01, label_noise=0.3, copies=2, optimizer="adamw", seed=3,
                               weight_decay=5.0, constraint="max-norm", max_norm=0.5),
    "batch-norm": DENSE.replace(batch_norm=True, optimizer="sgd", momentum=0.9, learning_rate=0.02,
                                train_size=600, batch_size=100, skew=0.5, imbalance=0.3),
    "early-stopping": DENSE.replace(patience=2, min_delta=0.02, epochs=30, learning_rate=0.01, l2=0.05,
                                    label_noise=0.5, optimizer="sgd", momentum=0.9, folds=4, fold=2),
    "marks": SMALL.replace(dataset="cifar10", layers=MARKED, batch_norm=True, l1=0.01, l2=0.02, val_size=12,
                           constraint="unit-norm", initializer="he", pooling="average", optimizer="sgd",
                           train_size=40, classes="3 5 8", patience=9, restore_best=False, label_noise=0.2),
    "strides": SMALL.replace(layers="conv 4 stride 2 padded, conv 8 stride 2, global-pool", epochs=2),
    "raw": DENSE.replace(raw_pixels=True, optimizer="rmsprop", learning_rate=1e-5, resolution=14),
    "flowers": SMALL.replace(dataset="flowers", resolution=32, optimizer="sgd", epochs=2),
}
PLAIN = DENSE.replace(dataset="digits", train_size=200, val_size=300, epochs=8, learning_rate=0.005)
RANDOM = {
    "dropout": PLAIN.replace(dropout=0.6, dropout_where="all"),
    "fresh": PLAIN.replace(rotation=60.0, shift_x=0.1, zoom=0.1, flip_horizontal=True, noise=0.1),
    "fixed": PLAIN.replace(rotation=180.0, shift_y=0.3, augment_mode="fixed", epochs=5),
}
# fmt: on
NAMES = ["'''\"\"\"+str(open('ran','w'))+'", "cafe\u0301 {0} [a]*", "two\nlines #"]
OWN = ("folder", "zip", "prepared")


def public_files():
    """The embedded sets in their publishers' layouts, and coloured blocks in place of CIFAR-10."""
    blocks = np.random.default_rng(0).integers(0, 256, (50_100, 2, 2, 3), "u1")
    images, labels = blocks.repeat(16, axis=2).repeat(16, axis=1), np.arange(50_100) % 10
    files = cifar_files((images[:50_000], labels[:50_000]), (images[50_000:], labels[50_000:]))
    for name, write in (("digits", mnist_files), ("fashion", fashion_files)):
        data = catalog.load(name)
        sets = [(data.images[data.parts == p, ..., 0], data.labels[data.parts == p]) for p in (TRAIN, TEST)]
        files |= write(*sets)
    return files | flower_files()


def own_experiments(root):
    files = pictures_in(*(f"all/{name}" for name in NAMES), count=12, size=(40, 32))
    first = next(iter(files))
    files |= {first.replace("0.png", "more/copy.png"): files[first], first + ".jpg": b"\xff\xd8\xffcut short"}
    files[first.replace("0.png", ".ipynb_checkpoints/0.png")] = files[first]
    given = pictures_in(*(f"{part}/{name}" for part in ("train", "test") for name in NAMES[:2]), mode="L")
    (root / "given.zip").write_bytes(zipped(given))
    folder, archive = import_path(str(written(files, root / "own"))), import_path(str(root / "given.zip"))
    base = DENSE.replace(train_size=12, val_size=2, epochs=1)
    return {
        name: base.replace(dataset=each.name)
        for name, each in zip(OWN, (folder, archive, folder), strict=True)
    }


def write_case(folder, experiment):
    folder.mkdir()
    planned = plan(experiment)
    (run, details), val = train(planned), planned.split.val
    (folder / "train.py").write_text(script(planned, prepared=folder.name == "prepared"), "utf-8")
    (folder / "model.keras").write_bytes(saved(val.dataset, experiment, details.weights))
    np.save(folder / "val.npy", val.images / np.float32(1 if experiment.raw_pixels else 255))
    if folder.name in EXACT:
        orders = [Feed(planned).order(epoch + 1) for epoch in range(experiment.epochs)]
        unmeasured = {
            n.name: [np.zeros(n.shape[-1]), np.ones(n.shape[-1])] for n in planned.layers if n.word == "norm"
        }
        flat = network.initial_weights(planned.layers, experiment.seed)
        np.savez(folder / "start.npz", orders, *network.keras_weights(planned.layers, flat, unmeasured))
    if folder.name == "prepared":
        zipfile.ZipFile(io.BytesIO(prepared_zip(val.dataset))).extractall(folder)
    if folder.name in ("folder", "raw"):
        to_image(val.images[0]).save(folder / "picture.png")
        (folder / "use.py").write_text(usage_code(planned), "utf-8")
    return SimpleNamespace(folder=folder, plan=planned, run=run, details=details)


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    root = tmp_path_factory.mktemp("taken")
    with pytest.MonkeyPatch.context() as patch, serving(public_files()):
        patch.setenv("OVERFITLAB_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("KERAS_HOME", str(tmp_path_factory.mktemp("keras")))
        fetch("cifar10")
        experiments = EXACT | RANDOM | own_experiments(tmp_path_factory.mktemp("pictures"))
        written_cases = {name: write_case(root / name, each) for name, each in experiments.items()}
        keras_home = tmp_path_factory.mktemp("their-keras")
        (keras_home / "keras.json").write_text('{"image_data_format": "channels_first"}')
        patch.setenv("KERAS_HOME", str(keras_home))
        subprocess.run(
            [sys.executable, "-I", Path(__file__).with_name("clean_process.py")], cwd=root, check=True
        )
    return written_cases


@pytest.fixture
def case(cases, name):
    result = json.loads((cases[name].folder / "result.json").read_text())
    assert "error" not in result, result["error"]
    return SimpleNamespace(**vars(cases[name]), **result, seen=dict(np.load(cases[name].folder / "seen.npz")))


@pytest.mark.parametrize("name", EXACT)
def test_from_the_same_weights_and_batches_a_script_draws_the_same_curves(case, name):
    for part in ("train", "val", "test"):
        order = sorted if part == "test" else list
        assert order(case.seen[part]) == order(getattr(case.plan.split, part).indices)
    # Keras resizes in floating point, and the app in whole pixel values.
    tolerance = {"rel": 0.01, "abs": 0.02} if case.plan.experiment.resolution else {"rel": 1e-3, "abs": 1e-3}
    for figure in ("train_loss", "train_accuracy", "val_loss", "val_accuracy"):
        expected = [getattr(epoch, figure) for epoch in case.run.history]
        assert case.history[figure] == pytest.approx(expected, **tolerance)
    ending = [float(each) for each in re.findall(r"(?:Validation|Test) accuracy: (\S+)", case.printed)]
    assert ending == pytest.approx([case.run.outcome.val_accuracy, case.run.test_accuracy], **tolerance)
    if name == "early-stopping":
        assert case.run.kept_epoch < len(case.run.history) < case.run.experiment.epochs


@pytest.mark.parametrize("name", RANDOM)
def test_left_alone_a_script_lands_within_the_spread_of_seeds(case):
    def figures(experiment):
        last = train(plan(experiment))[0].outcome
        return [last.val_accuracy, last.val_loss, last.keras_loss]

    experiment = case.run.experiment
    seeds = np.array([figures(experiment.replace(seed=seed)) for seed in range(12)])

    def within_spread(found):
        return (np.abs(found - seeds.mean(0)) < 3 * seeds.std(0, ddof=1)).all()

    assert within_spread([case.history[figure][-1] for figure in ("val_accuracy", "val_loss", "loss")])
    assert not within_spread(figures(experiment.without_augmentation().replace(dropout=0.0)))
    assert "Test" not in case.printed


@pytest.mark.parametrize("name", [*EXACT, *RANDOM, *OWN])
def test_plain_keras_loads_the_model_and_gets_the_same_answers(case):
    np.testing.assert_allclose(
        np.load(case.folder / "answers.npy"), case.details.val_probabilities, atol=1e-4
    )


@pytest.mark.parametrize("name", ["folder", "raw"])
def test_the_lines_that_use_the_model_name_the_class(case):
    answer, confidence = case.used.splitlines()[-1].rsplit(" ", 1)
    first = case.details.val_probabilities[0]
    assert (answer, float(confidence)) == (
        case.plan.split.classes[first.argmax()],
        pytest.approx(first.max(), 1e-3),
    )


@pytest.mark.parametrize("name", OWN)
def test_own_pictures_are_read_as_the_app_read_them_and_their_names_stay_text(case, name):
    dataset, seen = case.plan.split.train.dataset, case.seen
    assert case.classes == list(dataset.classes)
    assert not (case.folder / "ran").exists()
    distances = np.abs(seen["x"][:, None].astype(int) - dataset.images).mean(axis=(2, 3, 4))
    assert distances.min(0).max() < 1
    assert (dataset.labels[distances.argmin(1)] == seen["y"]).all()
    sets = [{seen["x"][row].tobytes() for row in seen[part]} for part in ("train", "val", "test")]
    assert len(set.union(*sets)) == sum(map(len, sets))
    assert [len(seen["train"]), len(seen["val"])] == [12, 2]
    if name == "folder":
        assert len(seen["x"]) == len(dataset.images) - 1  # the copy is left out
    else:
        assert sets[2] == {image.tobytes() for image in dataset.images[dataset.parts == TEST]}
