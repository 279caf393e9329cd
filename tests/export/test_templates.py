import ast
import subprocess
import sys
from dataclasses import replace

import pytest
from hatchling.builders.wheel import WheelBuilder
from hypothesis import example, given, settings
from hypothesis import strategies as st

from models.augment.keras_code import keras_code
from models.config.experiment import Experiment
from models.config.recipes import RECIPES
from models.data.importing import import_path
from models.export.outline import outline
from models.export.script import script, usage_code
from models.network.calls import Call
from models.network.layers import Flatten
from models.plan import plan
from models.templates import literal
from tests.drawn import pictures_in, written, zipped
from tests.server import ROOT
from tests.transforms import EVERYTHING

# fmt: off
BUSY = EVERYTHING.replace(
    batch_norm=True, dropout=0.3, l1=0.001, l2=0.01, constraint="max-norm", initializer="he", patience=10,
    min_delta=0.001, copies=2, skew=0.2, imbalance=0.2, classes="1 3 5", folds=3, label_noise=0.1,
    resolution=20, raw_pixels=True, optimizer="adamw", train_size=900, val_size=50, fill="constant",
)
# fmt: on


def own_experiments(folder):
    files = pictures_in("all/it's", 'all/say "a"', count=8)
    files["all/it's/copy.png"] = next(iter(files.values()))
    files["all/it's/phone.heic"] = next(iter(pictures_in("other", count=1, size=(33, 31)).values()))
    (folder / "own.zip").write_bytes(zipped(files))
    sources = written(files, folder / "own"), folder / "own.zip"
    return [Experiment(dataset=import_path(str(each)).name, train_size=4, val_size=2) for each in sources]


def test_everything_that_is_rendered_passes_ruff(tmp_path):
    public = [Experiment(), BUSY, BUSY.replace(dataset="cifar10", augment_mode="fixed")]
    public += [Experiment(dataset="flowers"), BUSY.replace(dataset="flowers", classes="1 3 4", train_size=90)]
    public += [recipe.experiment() for recipe in RECIPES.values()]
    out = tmp_path / "out"
    out.mkdir()
    for number, experiment in enumerate([*public, *own_experiments(tmp_path)]):
        planned = plan(experiment, outline(experiment.dataset))
        (out / f"train_{number}.py").write_text(script(planned).replace(str(tmp_path), "/home"), "utf-8")
        (out / f"predict_{number}.py").write_text(usage_code(planned), "utf-8")
        (out / f"augment_{number}.py").write_text(keras_code(experiment, planned.layers[0].shape), "utf-8")
    # `glob.glob` skips hidden files as the importer does, and `Path.glob` does not.
    rules = ["--config", ROOT / "pyproject.toml", "--ignore", "PTH207", "--line-length", "120"]
    rules += ["--target-version", "py311"]  # scripts go to notebook services, whose Python is older
    blank_lines = ["--preview", "--select", "E3,W3"]
    for options in (rules, [*rules, *blank_lines]):
        command = [sys.executable, "-m", "ruff", "check", "--no-cache", *options, out]
        checked = subprocess.run(command, capture_output=True, text=True)
        assert checked.returncode == 0, checked.stdout + checked.stderr


@settings(derandomize=True, database=None, max_examples=200)
@given(st.text(st.sampled_from("'\"\\\n#{}% a\u202e\udc80")) | st.lists(st.text()) | st.floats(-1e9, 1e9))
@example(["it's", 'say "a"'])
def test_a_value_is_written_as_printable_text_that_reads_back_as_itself(value):
    assert ast.literal_eval(literal(value)) == value
    assert literal(value).replace("\n", "").isprintable()


def test_a_layer_that_exports_have_never_heard_of_is_written_as_its_own_call():
    class Novel(Flatten):
        def keras_call(self, experiment):
            return Call("layers.GlobalMaxPooling2D", keepdims=False)

    planned = plan(Experiment())
    layers = [Novel(**vars(each)) if isinstance(each, Flatten) else each for each in planned.layers]
    code = script(replace(planned, layers=tuple(layers)))
    assert "    layers.GlobalMaxPooling2D(keepdims=False),\n" in code
    assert "Flatten" not in code


@pytest.mark.parametrize("write", [lambda e: script(plan(e)), lambda e: keras_code(e, (28, 28, 1))])
def test_code_for_grey_images_names_the_transforms_that_it_leaves_out(write):
    (note,) = [line for line in write(Experiment(hue=20, saturation=0.3)).splitlines() if "Left out" in line]
    assert note.startswith("#") and note.endswith("saturation, hue.")
    assert "Left out" not in write(Experiment(rotation=5)) + keras_code(Experiment(hue=20), (32, 32, 3))


def test_the_wheel_holds_every_template():
    shipped = {each.distribution_path for each in WheelBuilder(str(ROOT)).recurse_included_files()}
    templates = list((ROOT / "models").rglob("*.jinja"))
    assert templates
    assert {str("overfitlab" / each.relative_to(ROOT)) for each in templates} <= shipped
