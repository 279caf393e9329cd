import csv
import sys

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from overfitlab.cli import main

PIXELS = np.random.default_rng(0).integers(0, 256, (30, 50, 3), np.uint8)


@pytest.fixture
def augment(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Image.fromarray(PIXELS).save("photo.png")

    def run(words):
        monkeypatch.setattr(sys, "argv", ["overfitlab", "augment", *words.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code

    return run


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def test_with_no_transform_it_writes_the_picture_upright(augment, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(PIXELS)).save("turned.png", exif=exif)
    assert augment("turned.png --out out") == 0
    (written,) = (tmp_path / "out").iterdir()
    assert np.array_equal(Image.open(written), PIXELS)


def test_the_values_it_writes_are_the_ones_it_used(augment, tmp_path, capsys):
    assert augment("photo.png --out out --count 3 --rotation 30 --fill reflect") == 0
    rows = list(csv.DictReader((tmp_path / "out/photo-values.csv").read_text().splitlines()))
    assert len({row["rotation"] for row in rows}) == 3
    for row in rows:
        expected = ndimage.rotate(PIXELS / 1, float(row["rotation"]), reshape=False, order=1, mode="reflect")
        np.testing.assert_allclose(Image.open(f"out/photo-0{row['draw']}.png"), expected, atol=0.51)
    assert "RandomRotation(30 / 360" in (tmp_path / "out/photo-layers.py").read_text()
    assert capsys.readouterr().out.count("rotation") == 3


def test_it_names_the_transforms_that_a_grey_picture_makes_idle(augment, capsys):
    Image.fromarray(PIXELS[..., 0]).save("grey.png")
    assert augment("grey.png --out out --count 1 --hue 30") == 0
    assert "Left out, because the picture is grey: hue" in capsys.readouterr().out


def test_a_seed_fixes_the_draws(augment, tmp_path):
    for folder, seed in (("a", 1), ("b", 1), ("c", 2)):
        augment(f"photo.png --out {folder} --preset too-much --seed {seed}")
    assert contents(tmp_path / "a") == contents(tmp_path / "b") != contents(tmp_path / "c")


def test_no_file_is_ever_replaced(augment, tmp_path):
    for seed in range(3):
        before = contents(tmp_path)
        assert augment(f"photo.png --out . --count 2 --zoom 0.2 --seed {seed}") == 0
        assert before.items() <= contents(tmp_path).items()
        assert len(contents(tmp_path)) == len(before) + 4


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("missing.png --out out", "no file"),
        ("notes.png --out out", "not a picture"),
        ("photo.png --out notes.png", "is a file"),
        ("photo.png --out out --count 0", "--count"),
        ("photo.png --out out --rotation nan", "Rotation"),
        ("photo.png --out out --seed -1", "Seed"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(augment, tmp_path, capsys, words, cause):
    (tmp_path / "notes.png").write_text("words")
    assert augment(words) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
