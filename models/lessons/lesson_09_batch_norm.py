"""Batch norm."""

from models.lessons import reading
from models.lessons.figures import Lines
from models.lessons.parts import Claim, Control, Finding, Lesson, View
from models.lessons.setups import DEEP
from models.lessons.trained import Trained, gain, gap
from models.lessons.words import ACCURACY_OPTIONS, RISES, contrast, explained
from models.network.base import Weighted
from models.network.layers import BatchNorm

NORMED = DEEP.replace(batch_norm=True)
SHALLOW = DEEP.replace(dense_depth=1, learning_rate=0.1)
RAW = SHALLOW.replace(raw_pixels=True)
FIRST_EPOCH = [each.replace(epochs=1) for each in (DEEP, NORMED)]
NAMES = ["no batch norm", "batch norm"]
RATES = {
    f"{rate:g}": [each.replace(learning_rate=rate) for each in (DEEP, NORMED)] for rate in (1, 0.1, 0.002)
}


def spreads(run: Trained) -> dict[float, float]:
    kind = BatchNorm if run.experiment.batch_norm else Weighted
    names = [layer.name for layer in run.plan.layers[:-1] if isinstance(layer, kind)]
    outputs = run.activations(names, 100)
    return {depth: float(outputs[name].std(0).mean()) for depth, name in enumerate(names, 1)}


def layer_by_layer(plain: Trained, normed: Trained) -> Finding:
    series = {"Without": spreads(plain), "With batch norm": spreads(normed)}
    without, kept = (list(each.values())[-1] for each in series.values())
    return Finding(
        "Measured after one epoch, on 100 digits. Spread is the standard deviation. By the last layer it is "
        f"{without:.3f} without batch norm, and {kept:.2f} with it. Where it is tiny, every digit looks "
        "nearly the same to the next layer.",
        [Lines("How much activations differ from image to image", series, "Spread", "Layer")],
    )


LESSON = Lesson(
    number=9,
    title="Batch norm",
    summary="Keep every layer’s numbers on a steady scale.",
    paragraphs=[
        "A network learns in small steps, each from a **batch** of a few images. The **learning rate** sets "
        "the size of the step. One size suits all the weights only if the numbers flowing through have "
        "similar sizes. That is why we scale pixels from 0–255 down to 0–1.",
        "But each layer’s outputs, its **activations**, are the next layer’s inputs, and they can fade or "
        "swell on the way. **Batch norm**, short for batch normalisation, rescales them in every batch to a "
        "steady mean and spread.",
        "Its inventors said that it works by reducing **covariate shift**, the drift in a layer’s inputs as "
        "earlier layers learn. That is disputed: later experiments point instead to the loss changing more "
        "smoothly from step to step.",
    ],
    picture=View(layer_by_layer, FIRST_EPOCH),
    question="A deep network gets only ten epochs on 300 digits, with the simplest kind of step (SGD). We "
    "add batch norm after each of its seven inner layers. What happens to validation accuracy?",
    network=NORMED,
    options=ACCURACY_OPTIONS,
    comparison=View(
        explained(RISES, "The plain network was not overfitting. It had hardly begun to learn."),
        [DEEP, NORMED],
        NAMES,
    ),
    controls=[
        Control(
            "Take bigger steps",
            "The runs above used a learning rate of 0.02. Could the plain network simply step faster?",
            "Learning rate",
            {rate: View(contrast, pair, NAMES) for rate, pair in RATES.items()},
        ),
        Control(
            "Forget to scale the pixels",
            "A shallower network, fed values up to 255. Its steps become far too large.",
            "Raw pixels",
            {
                "Alone": View(contrast, [SHALLOW, RAW], ["pixels from 0 to 1", "pixels from 0 to 255"]),
                "With batch norm": View(
                    contrast, [RAW, RAW.replace(batch_norm=True)], ["raw pixels", "raw pixels and batch norm"]
                ),
            },
        ),
    ],
    takeaway="Always scale your inputs. Batch norm gives a faster start and allows a higher learning rate. "
    "It is an aid to training more than a cure for overfitting: look at the gap that it leaves.",
    code="""
layers.Rescaling(1 / 255),
layers.Conv2D(8, 3, activation="relu"),
layers.BatchNormalization(),
# In a short run Keras's moving averages lag, so
# validation looks worse than it is. This app
# recomputes them after each epoch.
""",
    reading=[reading.BATCH_NORM, reading.CS231N],
    playground=[NORMED, DEEP],
    claims=[
        Claim(gain, [DEEP, NORMED], text="Batch norm raises validation accuracy after ten epochs", above=5),
        Claim(gain, RATES["1"], text="It also does at a learning rate of 1", above=5),
        Claim(gain, [SHALLOW, RAW], text="Raw pixels lower validation accuracy", below=0),
        Claim(gap, [NORMED], text="Batch norm still leaves a gap", above=5),
    ],
)
