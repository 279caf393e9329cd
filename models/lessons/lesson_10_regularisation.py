"""L1, L2 and constraints."""

import numpy as np

from models.inspection.weights import NEAR_ZERO, sparsity
from models.lessons import reading
from models.lessons.figures import Histogram
from models.lessons.parts import Claim, Control, Finding, Lesson, View
from models.lessons.setups import CLOTHES, DEEP
from models.lessons.trained import Trained, gain, loss_saved
from models.lessons.words import against, contrast, which_of_two

L1, L2, STRONG_L2 = CLOTHES.replace(l1=0.001), CLOTHES.replace(l2=0.01), CLOTHES.replace(l2=0.3)
DECAYED, HE = CLOTHES.replace(optimizer="adamw", weight_decay=0.01), DEEP.replace(initializer="he")
STRENGTHS = {
    "L2 0.1": CLOTHES.replace(l2=0.1),
    "L2 0.3": STRONG_L2,
    "L2 0.001": CLOTHES.replace(l2=0.001),
    "L1 0.01": CLOTHES.replace(l1=0.01),
    "L1 0.001": L1,
}
CONSTRAINTS = {
    "Unit norm": CLOTHES.replace(constraint="unit-norm"),
    "Max norm 0.5": CLOTHES.replace(constraint="max-norm", max_norm=0.5),
    "Max norm 3": CLOTHES.replace(constraint="max-norm", max_norm=3),
}
NETWORKS = {"Lesson 9’s deep network": DEEP, "The overfitting network": CLOTHES}
INITIALISERS = ["Glorot initialiser", "He initialiser"]


def histogram(title: str, run: Trained) -> Histogram:
    return Histogram(title, run.kernels["dense1"].ravel(), "Weight", 0.6)


def zeros(run: Trained) -> float:
    return 100 * sparsity(run.kernels["dense1"])


def largest_norm(run: Trained) -> float:
    return float(np.linalg.norm(run.kernels["dense1"], axis=0).max())


def three_histograms(plain: Trained, l2: Trained, l1: Trained) -> Finding:
    return Finding(
        f"The dense layer’s weights after training. Within {NEAR_ZERO} of zero: {zeros(plain):.0f}% with no "
        f"regularisation, {zeros(l2):.0f}% with L2 and {zeros(l1):.0f}% with L1. Either empties the units "
        "that are never used.",
        [
            histogram("No regularisation", plain),
            histogram("L2, factor 0.01", l2),
            histogram("L1, factor 0.001", l1),
        ],
    )


def loss_or_accuracy(plain: Trained, regularised: Trained) -> Finding:
    words = f"{contrast(plain, regularised).words} These losses leave out L2; Keras’s include it."
    return Finding(
        words, answer=which_of_two(gain(plain, regularised) >= 2, loss_saved(plain, regularised) > 0)
    )


def with_weights(plain: Trained, held: Trained) -> Finding:
    return Finding(
        f"{contrast(plain, held).words} In the dense layer, the longest unit has length "
        f"{largest_norm(held):.2f} (baseline: {largest_norm(plain):.2f}) and {zeros(held):.0f}% of the "
        "weights are nearly zero."
    )


LESSON = Lesson(
    number=10,
    title="L1, L2 and constraints",
    summary="Put a price on large weights, or a limit.",
    paragraphs=[
        "Sharp turns in a boundary, and very confident answers, both take large weights. So we can charge "
        "for them: add a term to the loss, and a weight stays large only if it earns its keep.",
        "**L2 regularisation** charges for each weight’s square, so it presses hardest on the largest. "
        "**L1 regularisation** charges for its plain size, so it presses on small ones just as hard, and "
        "drives most to nearly zero. A factor sets the price.",
        "A **constraint** is a limit instead of a price. After each step, it rescales any unit whose weights "
        "break the limit.",
    ],
    picture=View(three_histograms, [CLOTHES, L2, L1]),
    wide_picture=True,
    question="We add L2 regularisation to the network that overfits 300 pictures of clothes. What improves "
    "on the validation set? Count accuracy only if it gains 2 points.",
    network=L2,
    options=["Both loss and accuracy", "Only accuracy", "Only loss", "Neither"],
    comparison=View(loss_or_accuracy, [CLOTHES, L2], ["no regularisation", "L2, factor 0.01"]),
    controls=[
        Control(
            "Raise the price",
            "A high enough price closes the gap between the curves, by making both of them bad.",
            "Regularisation and factor",
            against("no regularisation", CLOTHES, STRENGTHS, with_weights),
        ),
        Control(
            "Set a limit instead",
            "A unit’s length, or norm, is the root of the sum of its squared weights. Unit norm holds it at "
            "exactly 1. Max norm only caps it.",
            "Constraint",
            against("no constraint", CLOTHES, CONSTRAINTS, with_weights),
        ),
        Control(
            "L2 is not quite weight decay",
            "**Weight decay** shrinks every weight a little in each step. With plain steps that comes to "
            "the same as L2. But Adam, the usual way of stepping, rescales L2’s push for each "
            "weight. AdamW keeps the decay apart, so the same number means something else.",
            "In place of L2",
            against(
                "Adam with L2 0.01",
                L2,
                {"AdamW, decay 0.01": DECAYED, "AdamW, decay 3": DECAYED.replace(weight_decay=3)},
                with_weights,
            ),
        ),
        Control(
            "Start from other weights",
            "The **initialiser** draws the starting weights. Keras’s default is called Glorot. Another, "
            "called He, starts them larger, which keeps activations from fading in a deep network and so "
            "helps training to start. It is no remedy for overfitting.",
            "Network",
            {
                name: View(contrast, [each, each.replace(initializer="he")], INITIALISERS)
                for name, each in NETWORKS.items()
            },
        ),
    ],
    takeaway="Here L1 and L2 cure overconfidence, not mistakes: they lower the loss and leave accuracy no "
    "better. Try factors ten times apart, and judge by validation, never by the size of the gap.",
    myths={
        "The 0.01 in `L2(0.01)` is a learning rate.": "It is the price of large weights. The learning rate "
        "is the size of a step, and is set elsewhere."
    },
    code="""
layers.Dense(64, activation="relu",
    kernel_regularizer=keras.regularizers.L2(0.01))

# For a convolution, name the axes of one filter.
layers.Conv2D(8, 3, kernel_constraint=
    keras.constraints.MaxNorm(0.5, axis=[0, 1, 2]))

keras.optimizers.AdamW(0.003, weight_decay=3)
""",
    reading=[reading.CS231N],
    playground=[L2, CLOTHES],
    claims=[
        Claim(loss_saved, [CLOTHES, L2], text="L2 lowers validation loss", above=0, unit="loss"),
        Claim(gain, [CLOTHES, L2], text="It does little or nothing for validation accuracy", below=3),
        Claim(
            lambda l2, l1: zeros(l1) - zeros(l2),
            [L2, L1],
            text="L1 leaves more weights near zero than L2",
            above=0,
        ),
        Claim(gain, [CLOTHES, STRONG_L2], text="An L2 factor of 0.3 lowers validation accuracy", below=0),
        Claim(gain, [DEEP, HE], text="He’s initialiser gives the deep network a faster start", above=0),
    ],
)
