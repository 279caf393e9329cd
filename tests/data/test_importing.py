import io
import json
import struct
import subprocess
import sys
import unicodedata

import numpy as np
import pytest

from models.data import building, catalog, collection, sources
from models.data.building import Options
from models.data.dataset import TEST, TRAIN, VALIDATION
from models.data.duplicates import exact_groups
from models.data.importing import import_path, import_upload
from models.data.partition import partition, splittable
from models.errors import InputError
from tests.drawn import blotches, pictures_in, saved, written, zipped


def imported(files, owner="host", **options):
    data = files if isinstance(files, bytes) else zipped(files)
    kept = import_upload([("pets.zip", data)], owner, Options(**options))
    return catalog.load(kept.name), kept.report()


def counts(dataset):
    """Class → its training, validation and test counts."""
    return {
        name: np.bincount(dataset.parts[dataset.labels == label], minlength=3).tolist()
        for label, name in enumerate(dataset.classes)
    }


def npz(**arrays):
    file = io.BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


def test_a_zip_a_folder_and_an_uploaded_folder_agree(tmp_path):
    files = pictures_in("pets/cat", "pets/dog")
    dataset, report = imported(files)
    assert counts(dataset) == {"cat": [7, 1, 2], "dog": [7, 1, 2]}
    assert (dataset.images == [np.array(blotches(name)) for name in files]).all()
    assert (report.skipped, report.duplicates) == ([], [])
    folder = written(files, tmp_path / "folder")
    (folder / "pets/cat/loop").symlink_to(folder)
    for kept in (import_path(str(folder)), import_upload(list(files.items()), "guest", Options())):
        assert catalog.load(kept.name).digest == dataset.digest


def test_litter_counts_nowhere_and_unusable_pictures_are_reported():
    picture = saved(blotches("extra"))
    litter = ["__MACOSX/a/cat/._0.png", "a/cat/._0.png", "a/.ipynb_checkpoints/0.png", "a/cat/Thumbs.db"]
    files = pictures_in("a/cat", "a/dog") | dict.fromkeys(litter, picture) | pictures_in("a/emu", count=2)
    files |= {"a/notes.txt": b"hello", "a/cat/no extension": picture, "a/cat/half.png": picture[:90]}
    dataset, report = imported(files | {"cover.png": picture, "a/dog/empty.JPG": b""})
    assert {name: sum(each) for name, each in counts(dataset).items()} == {"cat": 11, "dog": 10}
    expected = {"a/cat/half.png": "cut short", "a/dog/empty.JPG": "empty", "cover.png": "class folder"}
    expected |= {"a/emu/0.png": "fewer than three", "a/emu/1.png": "fewer than three"}
    assert dict(report.skipped).keys() == expected.keys()
    assert all(expected[file] in reason for file, reason in report.skipped)


@pytest.mark.parametrize(
    ("folders", "expected"),
    [
        (["train/{}", "valid/{}", "test/{}"], [8, 8, 8]),
        (["data/Training/{}", "data/Testing/{}"], [7, 1, 8]),
        (["training_set/{}", "Validation Set/{}"], [6, 8, 2]),
        (["seg_train/seg_train/{}", "seg_test/seg_test/{}", "seg_pred/seg_pred"], [7, 1, 8]),
        (["train/{}", "test/unlabelled"], [5, 1, 2]),
        (["{}/train", "{}/val", "{}/test"], [8, 8, 8]),
        (["{}/indoors", "{}/outdoors"], [11, 2, 3]),
    ],
)
@pytest.mark.parametrize("classes", [("cat", "dog"), ("car", "train"), ("flask", "test tube")])
def test_given_splits_are_kept_and_missing_ones_made(folders, expected, classes):
    dataset, _ = imported(pictures_in(*(each.format(name) for each in folders for name in classes), count=8))
    assert counts(dataset) == dict.fromkeys(classes, expected)


def test_names_from_macos_and_windows(tmp_path):
    for name, raw in (
        ("é猫", unicodedata.normalize("NFD", "é猫").encode()),
        ("maçã", "maçã".encode("cp850")),
    ):
        stand_in = "#" * len(raw)  # zipfile would mark any other name as UTF-8
        files = {
            key.replace("/", "\\"): data for key, data in pictures_in(stand_in, "../../b", count=3).items()
        }
        assert imported(zipped(files).replace(stand_in.encode(), raw))[0].classes == tuple(
            sorted(["b", name])
        )
    assert [path.name for path in tmp_path.iterdir()] == ["home"]


def test_a_backslash_inside_a_shift_jis_letter_separates_nothing():
    data = zipped(pictures_in("##1", "##2", count=3)).replace(b"##1/", "表1/".encode("sjis"))
    dataset, _ = imported(data.replace(b"##2/", "表2/".encode("sjis")))
    assert [len(name) for name in dataset.classes] == [3, 3]


def patched(data, offset, value):
    """The zip, with one field of its first index entry changed."""
    at = data.index(b"PK\1\2") + offset
    return data[:at] + value + data[at + len(value) :]


GOOD = zipped(pictures_in("a", "b", count=3))
LABELS = np.arange(12) % 2
IMAGES = np.stack([blotches(str(number)) for number in range(12)])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zipped(pictures_in(".", count=3)), "no class folders"),
        (zipped(pictures_in("train", "test", count=3)), "no class folders"),
        (zipped(pictures_in("all/cat", count=3)), "only one class"),
        (zipped(pictures_in("a", "b", count=2)), "fewer than three"),
        (zipped({"notes.txt": b"text"}), "no pictures"),
        (zipped({f"{number}/a.png": b"" for number in range(1001)}), "1,001 classes"),
        (GOOD[:-100], "cut short"),
        (patched(GOOD, 8, b"\1"), "password"),
        (patched(GOOD, 10, b"\x09"), "Deflate64"),
        (patched(GOOD, 24, struct.pack("<I", 4 * 10**9)), "unpack to 4 GB"),
        (npz(x_train=np.array([{}, {}]), y_train=LABELS), "pickled"),
        (npz(weights=IMAGES), "x_train and y_train"),
        (npz(x_train=IMAGES, y_train=LABELS[1:]), "11 labels"),
        (npz(x_train=IMAGES, y_train=LABELS / 3), "one class per image"),
        (npz(x_train=IMAGES * np.nan, y_train=LABELS), "NaN"),
        (npz(x_train=np.zeros((12, 5)), y_train=LABELS), "shape"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_their_cause_and_keep_nothing(data, cause, home):
    with pytest.raises(InputError, match=cause):
        imported(data)
    assert not list(home.rglob("own-*"))


def test_limits_on_files_and_pixels(monkeypatch, tmp_path):
    with pytest.raises(InputError, match="28 to 128"):
        imported(GOOD, side=129)
    with pytest.raises(InputError, match="limit is 1 GB"):
        import_path(str(written({"bomb.zip": patched(GOOD, 24, b"\0\0\0\x80")}, tmp_path) / "bomb.zip"))
    monkeypatch.setattr(building, "MAX_ARRAY_BYTES", 6 * 32 * 32 * 3)
    with pytest.raises(InputError, match="smaller size"):
        imported(GOOD, side=33)
    monkeypatch.setattr(sources, "MAX_FILES", 5)
    for path in (written({"a.zip": GOOD}, tmp_path) / "a.zip", written(pictures_in("a"), tmp_path / "b")):
        with pytest.raises(InputError, match="There are more than"):
            import_path(str(path))


@pytest.mark.parametrize(
    "arrays",
    [
        {"X_train": IMAGES / 255, "Y_train": np.eye(2)[LABELS]},
        {"trainX": IMAGES / 127.5 - 1, "trainY": LABELS[:, None] + 1.0},
        {"images": IMAGES.transpose(0, 3, 1, 2).astype("f4"), "labels": np.array(["cat", "dog"])[LABELS]},
        {"train_images": IMAGES.astype("u2") * 257, "train_labels": LABELS, "train_index": LABELS},
        {"arr_0": IMAGES, "arr_1": LABELS},
    ],
)
def test_arrays_in_any_usual_form_give_the_same_data_set(arrays):
    dataset, _ = imported(npz(**arrays))
    assert (dataset.images == IMAGES).all() and (dataset.labels == LABELS).all()


def test_arrays_keep_their_test_set_and_class_names():
    grey = IMAGES[..., 0]
    arrays = {"x_train": grey[:8], "y_train": LABELS[:8], "x_test": grey[8:], "y_test": LABELS[8:]}
    dataset, _ = imported(npz(**arrays, class_names=["zebra", "ant"]))
    assert dataset.classes == ("zebra", "ant") and counts(dataset)["ant"] == [3, 1, 2]
    assert (dataset.images[dataset.parts == TEST, ..., 0] == grey[8:]).all()


def test_standardised_arrays_are_stretched_alike_in_every_split():
    standard = (IMAGES - 100.0) / 50
    arrays = {
        "x_train": standard[:8],
        "y_train": LABELS[:8],
        "x_test": standard[8:] / 2,
        "y_test": LABELS[8:],
    }
    np.testing.assert_allclose(imported(npz(**arrays))[0].images[8:], IMAGES[8:] / 2 + 50, atol=1)


def test_size_and_colour_follow_the_pictures_unless_chosen():
    photos = pictures_in("a", "b", count=3, size=(300, 200))
    grey = {name: saved(blotches(name, (20, 20), "L").convert("RGB")) for name in photos}
    assert imported(photos)[0].image_shape == (64, 64, 3)
    assert imported(photos, side=100, colour=False)[0].image_shape == (100, 100, 1)
    assert imported(grey)[0].image_shape == (28, 28, 1)
    mixed = imported(grey | pictures_in("c", count=3), side=28)[0]
    assert mixed.image_shape == (28, 28, 3) and (mixed.images[:6] == imported(grey)[0].images).all()


def test_copies_leave_the_test_set_even_when_resized_or_saved_again():
    files = pictures_in("train/cat", "train/dog", "test/cat", "test/dog", size=(120, 120))
    files["test/cat/same.png"] = files["train/cat/0.png"]
    files["test/cat/smaller.jpg"] = saved(blotches("train/cat/1.png", (120, 120)).resize((80, 80)), "JPEG")
    files["test/dog/misfiled.png"] = files["train/cat/2.png"]
    dataset, report = imported(files)
    assert sorted([file for _, file in group] for group in report.duplicates) == [
        ["test/cat/same.png", "train/cat/0.png"],
        ["test/cat/smaller.jpg", "train/cat/1.png"],
        ["test/dog/misfiled.png", "train/cat/2.png"],
    ]
    assert report.moved == 3 and (dataset.parts == TEST).sum() == 20
    assert all(len({dataset.parts[row] for row, _ in group}) == 1 for group in report.duplicates)


def test_any_partition_has_every_class_everywhere_and_no_picture_twice():
    rng, tried = np.random.default_rng(0), 0
    for _ in range(400):
        pictures = rng.integers(rng.integers(12, 60), size=rng.integers(20, 80))
        labels = np.where(rng.random(len(pictures)) < 0.05, 0, pictures % 3)
        given = rng.choice(rng.choice([TRAIN, VALIDATION, TEST], 3), len(pictures)).astype("u1")
        groups = exact_groups(pictures)
        if splittable(labels, groups).all():
            tried += 1
            parts = partition(labels, groups, given)
            assert len(set(zip(labels, parts, strict=True))) == 3 * len(set(labels))
            assert len(set(zip(pictures, parts, strict=True))) == len(set(pictures))
    assert tried > 200


def test_a_path_is_imported_again_only_when_it_changes(tmp_path):
    folder = written(pictures_in("cat", "dog"), tmp_path / "pets")
    first = catalog.name_for(str(folder))
    assert catalog.name_for(f"{folder}/") == catalog.name_for(first) == first
    written({"cat/0.png": saved(blotches("another"))}, folder)
    second = catalog.name_for(str(folder))
    assert catalog.load(second).digest != catalog.load(first).digest
    assert [catalog.available()[name] for name in (first, second)] == ["pets", "pets (2)"]
    assert (collection.find(second).source, collection.find(second).side) == (str(folder), 32)
    for path in (str(folder), f"../collections/{first}", str(collection.find(first).data_path)):
        with pytest.raises(InputError, match="no data set called"):
            catalog.load(path)


def test_guests_have_their_own_capped_collections(monkeypatch, home):
    name = import_upload([("Fashion.zip", GOOD)], "one", Options()).name
    assert catalog.available("one")[name] == "Fashion (yours)"
    assert name not in catalog.available("two") | catalog.available("host")
    assert collection.stored_bytes("one") == sum(path.stat().st_size for path in home.rglob("own-*"))
    with pytest.raises(InputError, match="no such collection"):
        catalog.remove(name, "two")
    monkeypatch.setattr(collection, "GUEST_BYTES", 30_000)
    with pytest.raises(InputError, match="left of a guest's"):
        imported(GOOD, "one", side=28)
    assert imported(GOOD, "two") and imported(GOOD, "host", side=128) and catalog.load(name)
    catalog.remove(name, "one")
    with pytest.raises(InputError, match="removed"):
        catalog.load(name)
    assert collection.stored_bytes("one") == 0 and not list(home.rglob(f"{name}*"))


def test_a_full_disk_loses_nothing_and_leaves_nothing(monkeypatch, home):
    imported(GOOD)
    before = set(home.rglob("*"))

    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(collection, "asdict", full)
    with pytest.raises(InputError, match="No space left"):
        imported(GOOD, side=28)
    assert set(home.rglob("*")) == before


def test_the_command(tmp_path):
    def run(*words):
        command = [sys.executable, "-m", "overfitlab", "dataset", *map(str, words)]
        return subprocess.run(command, capture_output=True, text=True)

    folder = written(pictures_in("cat", "d\x1bog") | {"cat/broken.jpg": b"?"}, tmp_path / "pets")
    summary = json.loads(run(folder, "--json", "--grey", "--size", 40).stdout)
    assert summary["classes"] == {"cat": 10, "d\ufffdog": 10}
    assert [each["file"] for each in summary["skipped"]] == ["cat/broken.jpg"]
    assert catalog.load(summary["name"]).image_shape == (40, 40, 1)
    assert "14 training, 2 validation, 4 test" in run(folder).stdout
    refusal = run(tmp_path / "nowhere")
    assert refusal.returncode == 2 and "no file or folder" in refusal.stderr
