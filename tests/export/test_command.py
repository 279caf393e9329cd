import ast
import sys

import numpy as np
import pytest

from models.config.recipes import RECIPES
from overfitlab.cli import main


@pytest.fixture
def export(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["overfitlab", "export", *words])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code or 0, *capsys.readouterr()

    return run


@pytest.mark.parametrize("recipe", RECIPES)
def test_every_recipe_exports_at_full_size_without_its_data(export, recipe):
    status, code, _ = export("--recipe", recipe, "--full-size")
    assert status == 0
    ast.parse(code)
    assert len(code.splitlines()) < 130
    assert max(map(len, code.splitlines())) <= 120


def test_a_script_holds_only_what_its_experiment_uses(export):
    parts = ["Dropout", "BatchNormalization", "EarlyStopping", "regularizers", "RandomRotation", "thinned"]
    _, plain, _ = export()
    assert len(plain.splitlines()) < 80
    assert not [part for part in parts if part in plain]
    flags = "--dropout 0.5 --batch-norm --patience 3 --l2 0.1 --rotation 5 --skew 0.5"
    _, everything, _ = export(*flags.split())
    assert all(part in everything for part in parts)


def test_arrays_need_their_pictures_written_out_and_nothing_is_overwritten(export, tmp_path):
    np.savez("own.npz", x=np.random.default_rng(0).integers(0, 256, (20, 16, 16), "u1"), y=np.arange(20) % 2)
    status, code, advice = export("--dataset", "own.npz")
    assert (status, "--pictures" in advice, (tmp_path / "pictures").exists()) == (0, True, False)
    assert export("--dataset", "own.npz", "--pictures") == (0, code, "")
    assert len(list(tmp_path.glob("pictures/*/*/*.png"))) == 20
    status, code, advice = export("--dataset", "own.npz", "--pictures")
    assert (status, code, "already" in advice) == (2, "", True)


def test_out_writes_utf8_with_its_pictures_beside_it_and_spares_an_edited_script(export, tmp_path):
    np.savez("own.npz", x=np.random.default_rng(0).integers(0, 256, (20, 16, 16), "u1"), y=["猫", "é"] * 10)
    flags, written = ["--dataset", "own.npz", "--out", "new/train.py"], tmp_path / "new/train.py"
    assert export(*flags, "--pictures") == (0, "", "")
    assert written.read_bytes() == export(*flags[:2])[1].encode()
    assert "猫" in written.read_text("utf-8")
    assert len(list(tmp_path.glob("new/pictures/*/*/*.png"))) == 20
    written.write_text("# mine")
    status, _, message = export(*flags)
    assert (status, "already" in message, written.read_text()) == (2, True, "# mine")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--pictures", "your own collections"),
        ("--dataset cifar10 --train-size 50001", "50,000 images"),
        ("--recipe two-class --stage 6", "from 1 to 5"),
        ("--full-size", "--recipe"),
    ],
)
def test_bad_input_names_its_cause(export, flags, cause):
    status, code, message = export(*flags.split())
    assert (status, code) == (2, "")
    assert cause in message
