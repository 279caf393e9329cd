import contextlib
import io
import json
import math
import random
import re
import textwrap

import numpy as np
import pandas as pd
import pytest

from models.diagnosis.diagnosis import diagnose
from models.diagnosis.reading.reader import MAX_BYTES, read_history
from models.diagnosis.reading.sheet import MAX_EPOCHS
from models.errors import InputError
from tests.histories import as_csv, as_history, as_keras_2, drawn

COLUMNS = drawn("overfitting", 12, noise=0.02)
FRAME, CSV, LOG = pd.DataFrame(COLUMNS), as_csv(COLUMNS), as_keras_2(COLUMNS)
HALVES = [{name: values[part] for name, values in COLUMNS.items()} for part in (slice(5), slice(5, None))]


def renamed(*names):
    return as_csv(dict(zip(names, COLUMNS.values(), strict=True)))


def percentages(sign):
    return as_csv({k: [f"{100 * x:.2f}{sign}" for x in v] if "acc" in k else v for k, v in COLUMNS.items()})


def each_epoch(line):
    return re.sub(r"(Epoch .*\n)", lambda found: found[1] + line, LOG)


SAME = {
    "csvlogger": CSV,
    "pandas csv": FRAME.to_csv(),
    "no index": FRAME.to_csv(index=False),
    "tabs": FRAME.to_csv(sep="\t"),
    "scientific": FRAME.to_csv(float_format="%.4E"),
    "printed frame": FRAME.to_string(),
    "transposed": FRAME.T.to_csv(),
    "markdown": re.sub(r"(?m)^|(?=\r)", "|", as_csv(COLUMNS, " | ")).replace("\n", "\n|--|--|--|--|--|\n", 1),
    "german": "sep=;\nLoss und Accuracy, März;;\n;;\n"
    + FRAME.to_csv(sep=";", decimal=",")
    + "Mittel;1;1;1;1\n",
    "title with names": "Plot of loss and val_loss for run 3\n\n" + CSV,
    "quoted decimal commas": FRAME.to_csv(decimal=","),
    "sorted by loss": FRAME.rename_axis("epoch").sort_values("val_loss").to_csv(),
    "appended": as_csv(HALVES[0]) + as_csv(HALVES[1]).split("\n", 1)[1],
    "repeated header": as_csv(HALVES[0]) + as_csv(dict(reversed(HALVES[1].items()))),
    "cut short": CSV + "12,0.99,0.0",
    "old names": renamed("acc", "loss", "val_acc", "val_loss"),
    "own names": renamed("Train Acc", "Training Loss", "Validation accuracy (%)", "lossValid"),
    "test names": renamed("train_acc", "train_loss", "test_acc", "test_loss"),
    "sparse": renamed("sparse_categorical_accuracy", "loss", "val_sparse_categorical_accuracy", "val_loss"),
    "top k": as_csv({"top_5_accuracy": [1] * 12, "val_top_5_accuracy": [1] * 12} | COLUMNS),
    "outputs": as_csv({"age_loss": [9] * 12, "val_age_loss": [9] * 12} | COLUMNS).replace("acc", "kind_acc"),
    "percent signs": percentages("%"),
    "out of 100": percentages(""),
    "json": json.dumps(COLUMNS, indent=2),
    "wrapped json": json.dumps({"params": {"epochs": 12, "loss": "mse"}, "history": COLUMNS}),
    "json of strings": json.dumps({name: list(map(str, values)) for name, values in COLUMNS.items()}),
    "two dumps": json.dumps(HALVES[0]) + json.dumps(HALVES[1]),
    "sorted keys": json.dumps(json.loads(FRAME.to_json()), sort_keys=True),
    "json lines": FRAME.to_json(orient="records", lines=True),
    **{orient: FRAME.to_json(orient=orient) for orient in ("columns", "index", "records", "split", "table")},
    "printed dict": f">>> history.history\n{COLUMNS}",
    "printed to_dict": str(FRAME.to_dict()),
    "printed numpy": str({name: list(np.array(values)) for name, values in COLUMNS.items()}),
    "keras 2 bars": LOG,
    "keras 2 lines": as_keras_2(COLUMNS, "50/50 - 3s").replace("\nEpoch", " - 3s/epoch - 9ms/step\nEpoch"),
    "keras 1 lines": as_keras_2(COLUMNS, " - 3s"),
    "updates": each_epoch(" 7/50 [=>...] - ETA: 2s - loss: 9.0000 - accuracy: 0.1000\b\b\b\r"),
    "callbacks": each_epoch("Epoch 00001: val_loss improved from inf to 9.12345, saving model\n"),
    "then evaluate": LOG + "9/9 [====] - 1s 2ms/step - loss: 9.0000 - accuracy: 0.5000\nTest loss: 9.0\n",
    "interrupted": LOG + "Epoch 13/20\n 7/50 [=>..] - ETA: 2s - loss: 9.0000\nKeyboardInterrupt",
    "no epoch lines": re.sub(r"Epoch.*\n", "", LOG),
    "time stamps": textwrap.indent(LOG, "[2025-03-01 10:00:00] INFO: "),
    "one line": LOG.replace("\n", " "),
    "reflowed": textwrap.fill(LOG, 70),
    **{f"{n} columns": re.sub(rf"(.{{{n}}})(?=.)", "\\1\n", LOG) for n in (72, 80, 100, 110, 120)},
}


def assert_same(history, columns, tolerance=1e-6):
    for name in ("loss", "val_loss", "accuracy", "val_accuracy"):
        read, written = (np.array(each, float) for each in (getattr(history, name), columns[name]))
        np.testing.assert_allclose(read, written, atol=tolerance, err_msg=name, strict=True)


@pytest.mark.parametrize("form", SAME)
def test_every_form_gives_the_same_history(form):
    assert_same(read_history(SAME[form].encode()), COLUMNS)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp850"])
@pytest.mark.parametrize("form", ["german", "json", "updates"])
def test_encodings(form, encoding):
    assert_same(read_history(SAME[form].encode(encoding)), COLUMNS)


@pytest.mark.parametrize("save", [pd.DataFrame.to_csv, pd.DataFrame.to_json, pd.DataFrame.to_string])
def test_nan_that_pandas_saved_is_divergence(save):
    frame = FRAME.copy()
    frame.loc[7:, ["loss", "val_loss"]] = math.nan
    history = read_history(save(frame))
    assert history.epochs == 12
    assert "epoch 8" in diagnose(history).explanation
    assert diagnose(history).verdict == "diverged"


@pytest.mark.parametrize("save", [pd.DataFrame.to_csv, pd.DataFrame.to_json, pd.DataFrame.to_string])
def test_gaps_that_pandas_saved_are_not_divergence(save):
    frame = FRAME.copy()
    frame.loc[1::2, ["val_accuracy", "val_loss"]] = math.nan
    history = read_history(save(frame))
    assert (history.epochs, history.best_epoch) == (12, frame.val_loss.idxmin() + 1)
    assert diagnose(history).verdict == "overfitting"


@pytest.mark.parametrize(
    ("text", "losses"),
    [
        ('loss,val_loss\n"1,234.5","2,000"\n', (1234.5, 2000)),
        ("loss;val_loss\n1.234,5;0,25\n", (1234.5, 0.25)),
        ("loss;val_loss\n1,234;2,000\n", (1.234, 2)),
        ("loss;val_loss\n1.234;2.000\n", (1.234, 2)),
        ("Epoch 1/1\n5/5 - 0s - loss: -1.5e-04 - val_loss: 2.5000e+03", (-0.00015, 2500)),
    ],
)
def test_spellings_of_numbers(text, losses):
    history = read_history(text)
    assert history.loss + history.val_loss == losses


def test_accuracy_is_dropped_when_it_would_mislead():
    heads = {f"{val}{head}_accuracy": [0.5] * 12 for val in ("", "val_") for head in "ab"}
    losses = {name: COLUMNS[name] for name in ("loss", "val_loss")}
    for extra in (heads, {"accuracy": [0] * 12, "val_accuracy": [0] * 12}):
        history = read_history(as_csv(losses | extra))
        assert history.accuracy == ()
        assert history.remarks


def test_epochs_whose_data_ran_out_are_not_the_best():
    columns = {k: [0 if i % 2 and "val" in k else x for i, x in enumerate(v)] for k, v in COLUMNS.items()}
    assert read_history(as_keras_2(columns)).val_loss[1::2] == (None,) * 6


def test_a_paste_with_its_middle_left_out_says_so():
    lines = LOG.splitlines()
    history = read_history("\n".join([*lines[:4], "...", *lines[-4:]]))
    assert history.epochs == 4
    assert "Only 4 of the epochs up to 12" in history.remarks[0]


@pytest.mark.parametrize(
    ("size", "digits", "expected"), [(30, 4, 30), (100, 4, 100), (5000, 4, 0), (5000, 2, 0)]
)
def test_a_small_validation_set_shows_in_its_steps(size, digits, expected):
    right = np.random.default_rng(0).binomial(size, np.linspace(0.3, 0.8, 12))
    shares = {
        "val_accuracy": np.round(right / size, digits),
        "accuracy": np.round(COLUMNS["accuracy"], digits),
    }
    assert read_history(as_csv(COLUMNS | shares)).val_size == expected


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "No training history"),
        (b"\x89PNG\r\n\x1a\n" + random.Random(0).randbytes(2000), "No training history"),
        (FRAME[["loss", "accuracy"]].to_csv(), "No validation loss"),
        (FRAME[["loss"]].to_csv(), "No validation loss"),
        (FRAME[["loss"]].to_json(), "No validation loss"),
        (as_keras_2({"loss": COLUMNS["loss"]}), "No validation loss"),
        (FRAME[["val_loss", "val_accuracy"]].to_csv(), "No training loss"),
        (FRAME.to_json(orient="values"), "drops the names"),
        (json.dumps(COLUMNS)[:-20], "breaks off"),
        (json.dumps({"first": COLUMNS, "second": COLUMNS}), "several histories"),
        pytest.param('{"a":' * 500_000, "nested too deeply", id="deep"),
        (FRAME.to_string(max_rows=4), "left out"),
        (CSV + "0,0.9,0.001,0.1,0.8,1.5\n", "Line 14 has 6 cells"),
        ("loss;val_loss\n1.936.678;1.687.848\n", "Line 2 has '1.936.678'"),
        ("loss,val_loss\n" + "1,1\n" * (MAX_EPOCHS + 1), "limit of 100,000"),
        (bytes(MAX_BYTES + 1), "50 MB"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_refusals_name_the_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read_history(content)


def test_damaged_files_are_read_or_refused_but_never_crash():
    rng, read = random.Random(0), 0
    for text in list(SAME.values()) * 12:
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text) + 1)
            patch = rng.choice(["", "\n", ",", '"', "nan", "-", "1e999", "null", "[", "0", "\0", "loss"])
            text = text[:at] + patch + text[at + rng.choice([0, 1, 6, 60, 9999]) :]
        with contextlib.suppress(InputError):
            assert diagnose(read_history(text)).explanation
            read += 1
    assert read > 100


@pytest.mark.parametrize(("verbose", "terminal", "every"), [(1, True, 1), (1, False, 2), (2, False, 3)])
def test_what_keras_really_writes(tmp_path, verbose, terminal, every):
    import keras

    class Output(io.StringIO):
        def isatty(self):
            return terminal

    keras.utils.set_random_seed(0)
    x, y = np.random.rand(64, 4).astype("float32"), np.random.randint(3, size=64)
    model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(3, "softmax")])
    model.compile("sgd", "sparse_categorical_crossentropy", metrics=["accuracy"], run_eagerly=True)
    logger = keras.callbacks.CSVLogger(tmp_path / "log.csv")
    with contextlib.redirect_stdout(Output()) as printed:
        fit = model.fit(
            x, y, epochs=6, validation_split=0.25, validation_freq=every, verbose=verbose, callbacks=[logger]
        )
        model.evaluate(x, y, verbose=verbose)
    expected = dict(fit.history)
    for name in ("val_loss", "val_accuracy"):
        expected[name] = [None if (i + 1) % every else fit.history[name][i // every] for i in range(6)]
    for content in (
        printed.getvalue().encode(),
        (tmp_path / "log.csv").read_bytes(),
        json.dumps(fit.history),
    ):
        history = read_history(content)
        assert_same(history, expected, tolerance=1e-4)
        assert history.best_epoch == as_history(expected).best_epoch
