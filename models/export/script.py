"""Any experiment as a stand-alone Keras script, with only the parts that it uses."""

import itertools

from models.augment.draws import active
from models.augment.keras_code import layers_code
from models.export.script_data import data_code
from models.export.script_loading import loading_code
from models.plan import Plan
from models.training.stock import Call, layer_calls, optimizer_call

_LINE = 110

_HEAD = '''\
"""An experiment from Overfit Lab, in plain Keras.

pip install keras tensorflow{packages}
python train.py
python train.py --test  # also gives the test score: look once, at the end
"""

{standard}

import keras
import numpy as np
{imports}

SEED = {seed}
keras.utils.set_random_seed(SEED)
'''

_SCORE = '''\
def score(images, labels):
    """Loss and accuracy with no dropout, augmentation or penalty."""
    logits = model.predict(images, batch_size=128, verbose=0)
    return float(cross_entropy(labels, logits)), float(np.mean(logits.argmax(1) == labels))
'''

_REFRESH = '''\
def refresh_batch_norm(images):
    """Running averages lag far behind in a short run and would fake a gap, so measure them afresh."""
    for layer in model.layers:
        if isinstance(layer, layers.BatchNormalization):
            mean, variance = keras.ops.moments(images, axes=list(range(len(images.shape) - 1)))
            layer.moving_mean.assign(mean)
            layer.moving_variance.assign(variance)
        images = layer(images, training=False)
'''

_MEASURE = '''\
def measure(epoch, logs):
    """Score both sets alike. What `fit` prints is averaged over the epoch, with every remedy on."""{refresh}
    logs["train_loss"], logs["train_accuracy"] = score({scored})
    logs["val_loss"], logs["val_accuracy"] = score(x_val, y_val)
    names = "train_loss", "train_accuracy", "val_loss", "val_accuracy"
    print(f"epoch {{epoch + 1}}", *(f"{{name}}: {{logs[name]:.4f}}" for name in names), sep=" - ")
'''

_END = """\
print(f"Validation accuracy: {score(x_val, y_val)[1]:.4f}")
if "--test" in sys.argv:
    print(f"Test accuracy: {score(pixels(test), y[test])[1]:.4f}")
"""


def script(plan: Plan, *, prepared: bool = False) -> str:
    """People's own words enter it only through `repr`, and never go into a comment.

    With `prepared`, their own pictures are read from `own_pictures.prepared_files`, not the originals.
    """
    loading = loading_code(plan, prepared)
    head = _HEAD.format(
        packages="".join(f" {name}" for name in loading.packages),
        standard="\n".join(f"import {name}" for name in sorted({"sys", *loading.standard})),
        imports="\n".join(["from keras import layers", *loading.imports]),
        seed=plan.experiment.seed,
    )
    blocks = [head, *loading.blocks, *data_code(plan, loading), *_network(plan), *_training(plan), _END]
    text = blocks[0]
    for before, block in itertools.pairwise(blocks):
        text += "\n" * (1 + (before.startswith("def ") or block.startswith("def "))) + block
    return text


def _augmented(plan: Plan) -> bool:
    return bool(active(plan.experiment, plan.layers[0].shape))


def _network(plan: Plan) -> list[str]:
    experiment, blocks = plan.experiment, []
    first, *rest = map(_written, layer_calls(plan))
    if experiment.raw_pixels:
        rest.insert(0, "layers.Rescaling(255.0),  # the network gets raw pixels, from 0 to 255")
    if _augmented(plan):
        blocks.append(layers_code(experiment, plan.layers[0].shape))
        if experiment.augment_mode == "fresh":
            rest.insert(0, "augment,  # acts in `fit` alone")
    body = "".join(f"    {line}\n" for call in [first, *rest] for line in call.splitlines())
    return [
        *blocks,
        f"model = keras.Sequential([\n{body}])\n"
        "cross_entropy = keras.losses.SparseCategoricalCrossentropy(from_logits=True)\n"
        f"model.compile({optimizer_call(experiment)!r}, cross_entropy)\n",
    ]


def _written(call: Call) -> str:
    """One layer. The script's one seed stands in for the seed of each initialiser."""
    options = dict(call.options)
    if (initializer := options.pop("kernel_initializer", None)) and "HeNormal" in initializer.path:
        options["kernel_initializer"] = "he_normal"
    text = f"{Call(call.path, *call.arguments, **options)!r},".replace("keras.layers", "layers")
    if len(text) + 4 > _LINE:
        text = text.replace(", kernel_", ",\n" + " " * (text.index("(") + 1) + "kernel_")
    return text.replace("'", '"')


def _training(plan: Plan) -> list[str]:
    experiment, count = plan.experiment, len(plan.split.train)
    normalised = any(layer.statistics_shapes for layer in plan.layers)

    def first(name: str, size: int) -> str:
        return name + (f"[:{size}]" if size < count else "")

    measure = _MEASURE.format(
        refresh=f"\n    refresh_batch_norm({first('x_train', plan.calibration_size)})" * normalised,
        scored=f"{first('x_train', plan.scored)}, {first('y_train', plan.scored)}",
    )
    lines = ["callbacks = [keras.callbacks.LambdaCallback(on_epoch_end=measure)]"]
    if experiment.patience:
        stopping = Call(
            "callbacks.EarlyStopping",
            patience=experiment.patience,
            min_delta=experiment.min_delta or None,
            restore_best_weights=experiment.restore_best,
        )
        lines += [
            "# It follows the plain val_loss that `measure` has just logged.",
            f"callbacks.append({stopping!r})",
        ]
    images, labels = "x_train", "y_train"
    if (copies := experiment.copies) > 1:
        lines.append(f"x_fit, y_fit = np.concatenate([x_train] * {copies}), np.tile(y_train, {copies})")
        images, labels = "x_fit", "y_fit"
    if plan.epoch_size > count * copies:
        extra = (
            f"[augment(batch, training=True) for batch in np.array_split({images}, len({images}) // 32 + 1)]"
        )
        lines += [
            "# One fixed extra copy, which is the same in every epoch.",
            f"extra = {extra if _augmented(plan) else f'[{images}]'}",
            f"x_fit, y_fit = np.concatenate([{images}, *extra]), np.tile({labels}, 2)",
        ]
        images, labels = "x_fit", "y_fit"
    sizes = f"batch_size={experiment.batch_size}, epochs={experiment.epochs}"
    lines.append(f"history = model.fit({images}, {labels}, {sizes}, callbacks=callbacks, verbose=0)")
    return [_SCORE, *[_REFRESH] * normalised, measure, "\n".join(lines) + "\n"]
