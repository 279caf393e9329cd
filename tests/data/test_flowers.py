import io
import pickle
import shutil

import numpy as np
import pytest
from hatchling.builders.wheel import WheelBuilder
from PIL import Image, ImageOps

from models.config.scene import OPENING
from models.data import catalog, flowers
from models.data.dataset import Dataset
from models.plan import plan
from models.scheduling import worker
from scripts.build_flowers import build
from tests.server import ROOT

EMBEDDED = flowers.CREDITS_PATH.parent


@pytest.fixture
def decoded(monkeypatch):
    """The files that Pillow opens from here on, starting with nothing remembered."""
    opened, real = [], Image.open
    catalog._read.cache_clear()
    monkeypatch.setattr(Image, "open", lambda file, **options: opened.append(file) or real(file, **options))
    return opened


def test_the_wheel_ships_the_photos_and_a_credit_for_each_within_15_megabytes():
    dataset, files = catalog.load("flowers"), list(EMBEDDED.glob("flowers.*"))
    shipped = {each.distribution_path for each in WheelBuilder(str(ROOT)).recurse_included_files()}
    assert {str("overfitlab" / each.relative_to(ROOT)) for each in files} <= shipped
    assert sum(each.stat().st_size for each in files) <= 15e6
    assert len(dataset.images) == len(flowers.credits()) >= 2500 and dataset.image_shape == (128, 128, 3)
    photo_ids = set()
    for index, label in enumerate(dataset.labels):
        credit = flowers.credit_of("flowers", index)
        folder, name = credit.path.split("/")
        assert flowers.CLASSES[folder] == dataset.classes[label]
        assert credit.photographer and credit.url.startswith("https://www.flickr.com/")
        photo_ids.add(name.partition("_")[0])
    assert len(photo_ids) == len(dataset.images)
    assert flowers.credit_of("digits", 0) is None


def test_planning_decodes_nothing_and_a_photo_is_decoded_once(decoded):
    dataset = catalog.load("flowers")
    assert (
        Dataset("", dataset.classes, dataset.images, dataset.labels, dataset.parts).digest == dataset.digest
    )
    assert plan(OPENING).seconds and not decoded
    assert plan(OPENING.replace(train_size=20)).split.train.images.shape == (20, 32, 32, 3)
    assert plan(OPENING.replace(train_size=30, dropout=0.5)).split.train.images.shape == (30, 32, 32, 3)
    assert len(decoded) == 30


@pytest.mark.parametrize("side", [0, 1, 32, 128])
def test_photos_read_and_resize_as_an_array_of_them_does(side):
    stored = pickle.loads(pickle.dumps(catalog.load("flowers")))
    files = np.split(stored.images.files, stored.images.ends)[:4]
    pixels = np.stack([Image.open(io.BytesIO(each.tobytes())) for each in files])
    plain = Dataset("", stored.classes, pixels, stored.labels[:4], stored.parts[:4])
    stored.images[0][:] = 0  # a caller's copy
    for rows in (np.array([3, 0, 3]), np.array([], int)):
        np.testing.assert_array_equal(stored.take(rows, side), plain.take(rows, side), strict=True)
    for rows in (0, slice(1, 3), [2]):
        np.testing.assert_array_equal(stored.images[rows], pixels[rows], strict=True)


def test_a_worker_reads_its_own_embedded_copy_but_only_an_identical_one():
    for name, title in catalog.EMBEDDED.items():
        assert worker.execute(catalog.load(name).digest, lambda dataset: dataset.title) == title
    with pytest.raises(worker.MissingData):
        worker.execute("0" * 64, print)


@pytest.mark.parametrize("kind", ["gztar", "zip"])
def test_building_keeps_one_of_each_photo_with_its_credit_and_none_with_two_labels(tmp_path, kind):
    blocks = np.random.default_rng(0).integers(0, 256, (4, 6, 8, 3), "u1")
    a, b, c, d = (Image.fromarray(each).resize((320, 240)) for each in blocks)
    photos = {
        "daisy/1.jpg": a,
        "daisy/2.jpg": ImageOps.mirror(a).convert("L").resize((160, 120)),
        "roses/3.jpg": b,
        "roses/4.jpg": c,
        "tulips/5.jpg": c,
        "tulips/6.jpg": d,
    }
    root = tmp_path / "flower_photos"
    for path, photo in photos.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        photo.save(root / path)
    lines = [f"{path} CC-BY by Zoë, {path[-5]} - https://example.org/" for path in list(photos)[:-1]]
    lines.append("tulips/6.jpg CC-BY https://example.org/ - by A - B")
    (root / "LICENSE.txt").write_text("\n".join(lines), "utf-8")
    build(shutil.make_archive(tmp_path / "photos", kind, tmp_path, root.name), tmp_path)
    built = Dataset.read(tmp_path / "flowers.npz")
    assert [built.classes[label] for label in built.labels] == ["daisy", "rose", "tulip"]
    for image, photo in zip(built.images, (a, b, d), strict=True):
        assert np.abs(image - np.array(photo.crop((40, 0, 280, 240)).resize((128, 128)), int)).mean() < 4
    assert (tmp_path / "flowers.csv").read_text("utf-8").splitlines()[1:] == [
        '0,daisy/1.jpg,"Zoë, 1",https://example.org/',
        '2,roses/3.jpg,"Zoë, 3",https://example.org/',
        "5,tulips/6.jpg,A - B,https://example.org/",
    ]
