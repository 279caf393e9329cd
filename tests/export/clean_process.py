"""Runs exported scripts and loads exported models where this project cannot be imported.

Each folder in the working directory is a case. Keras's own loaders download from the test's server.
"""

import contextlib
import io
import json
import os
import runpy
import sys
import traceback
from pathlib import Path

sys.modules.update(dict.fromkeys(["models", "components", "overfitlab", "tests"]))

import keras  # noqa: E402
import numpy as np  # noqa: E402

ROOT, FIT = Path.cwd(), keras.Model.fit
GET_FILE, OWN_FORMAT = keras.utils.get_file, keras.config.image_data_format()


def get_file(fname=None, origin=None, file_hash=None, **options):
    address = f"{os.environ['OVERFITLAB_MIRROR']}/{origin.rpartition('/')[2]}"
    return GET_FILE(fname, address, **options)


def fit(model, x, y, batch_size, **options):
    """A case may supply the app's starting weights and batch order, which leaves nothing to chance."""
    if not Path("start.npz").exists():
        return FIT(model, x, y, batch_size, **options)
    orders, *weights = np.load("start.npz").values()
    assert orders.shape[1] == len(x)
    model.set_weights(weights)
    starts = range(0, len(x), batch_size)
    rows = [order[start : start + batch_size] for order in orders for start in starts]
    batches = ((x[each], y[each]) for each in rows)
    return FIT(model, batches, steps_per_epoch=len(starts), shuffle=False, **options)


def run_case():
    sys.argv[1:] = ["--test"] * Path("start.npz").exists()
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        names = runpy.run_path("train.py", run_name="__main__")
    np.savez("seen.npz", **{name: names[name] for name in ("x", "y", "train", "val", "test")})
    keras.config.set_image_data_format(OWN_FORMAT)
    model = keras.models.load_model("model.keras")
    np.save("answers.npy", model(np.load("val.npy")))
    with contextlib.redirect_stdout(io.StringIO()) as used:
        if Path("use.py").exists():
            runpy.run_path("use.py")
    return {
        "history": names["history"].history,
        "printed": printed.getvalue(),
        "used": used.getvalue(),
        "classes": names.get("CLASSES"),
    }


for name in ("mnist", "fashion_mnist", "cifar10"):
    sys.modules[getattr(keras.datasets, name).load_data.__module__].get_file = get_file
keras.Model.fit, keras.utils.get_file = fit, get_file
for case in filter(Path.is_dir, sorted(ROOT.iterdir())):
    with contextlib.chdir(case):
        try:
            result = run_case()
        except Exception, SystemExit:
            result = {"error": traceback.format_exc()}
        Path("result.json").write_text(json.dumps(result))
