"""Dropout."""

import numpy as np

from models.config.randomness import generator
from models.lessons import reading
from models.lessons.figures import Dots, Units
from models.lessons.parts import Claim, Control, Finding, Lesson, View
from models.lessons.setups import MISLABELLED, WITH_DROPOUT
from models.lessons.trained import Trained, gain
from models.lessons.words import ACCURACY_OPTIONS, RISES, against, contrast, explained, with_network

RATES = {f"Rate {rate}": MISLABELLED.replace(dropout=rate) for rate in (0.9, 0.7, 0.5, 0.1)}
PLACES = {"On the input": "input", "On the dense layer": "dense", "On every layer": "all"}
WHY = "Training is marked against the spoiled labels, so scoring much over 75% there means memorising them."


def dropped_units(run: Trained) -> Finding:
    outputs = run.activations(["dense1"], 1)["dense1"][0]
    outputs = outputs[np.sort(np.argsort(outputs)[-14:])]
    rng = generator(run.experiment.seed, "picture")
    steps = {f"Step {step}": np.where(rng.random(14) < 0.5, np.nan, 2 * outputs) for step in range(1, 6)}
    return Finding(
        "The fourteen units of a trained dense layer that respond most to one digit; a bigger dot is a "
        "stronger output. At a rate of 0.5, about half are dropped (×) and the rest are doubled to make up "
        "for them.",
        [Units("Five training steps, and afterwards", steps | {"In use": outputs})],
    )


def thinned(run: Trained) -> tuple[list[float], float]:
    """The accuracy of 30 networks that each lack a random half of the dense units, and of their vote."""
    labels, (kernel, bias) = run.plan.split.val.labels, run.details.weights[-2:]
    outputs = run.activations(["dense1"], len(labels))["dense1"]
    kept = generator(run.experiment.seed, "committee").random((30, 1, len(kernel))) < 0.5
    answers = (np.einsum("niu,uc->nic", 2 * outputs * kept, kernel) + bias).argmax(2)
    votes = np.eye(len(bias))[answers].sum(0)
    return (answers == labels).mean(1).tolist(), float(np.mean(votes.argmax(1) == labels))


def ablation_cost(run: Trained) -> float:
    return 100 * (run.accuracy - float(np.mean(thinned(run)[0])))


def ensemble(plain: Trained, dropped: Trained) -> Finding:
    (fragile, _), (members, vote) = thinned(plain), thinned(dropped)
    return Finding(
        f"With half of its units gone, the plain network goes from {plain.accuracy:.0%} to "
        f"{np.mean(fragile):.0%} on average, and the one trained with dropout from {dropped.accuracy:.0%} to "
        f"{np.mean(members):.0%}. Let its 30 halves vote and they score {vote:.0%}. Using all the units at "
        "once is a cheap way to take that vote.",
        [
            Dots(
                "Each dot is the network with a different half removed",
                {"Plain": fragile, "Dropout": members, "Dropout, voting": [vote]},
                "Validation accuracy",
            )
        ],
    )


LESSON = Lesson(
    number=8,
    title="Dropout",
    summary="Silence random units in training, so that none can be relied on.",
    paragraphs=[
        "To memorise an odd image, a few units can strike a private deal: “if you fire and I don’t, say "
        "seven”. Such **co-adaptation** is fragile. It works only while every partner is present.",
        "**Dropout** breaks these deals. In each training step it silences a random share of the units, the "
        "rate. What survives is evidence that many units agree on.",
        "So each step trains a different thinned network. Afterwards dropout is switched off, and they all "
        "answer together, like a committee. Handicapping training to do better on new images is called "
        "**regularisation**.",
    ],
    picture=View(dropped_units, [WITH_DROPOUT]),
    question="Take the 300 digits with a quarter of their labels wrong. In every step we drop half of the "
    "dense units, and a quarter of each convolution’s outputs. What happens to validation accuracy?",
    network=WITH_DROPOUT,
    options=ACCURACY_OPTIONS,
    comparison=View(explained(RISES, WHY), [MISLABELLED, WITH_DROPOUT], ["no dropout", "dropout 0.5"]),
    controls=[
        Control(
            "Too much, and too little",
            "Drop too little and the network memorises anyway. Drop too much and it cannot learn the rule "
            "either.",
            "Dropout",
            against("no dropout", MISLABELLED, RATES),
        ),
        Control(
            "Put it somewhere else",
            "On the input, dropout blanks pixels. The rate is 0.5 wherever it goes.",
            "Dropout",
            against(
                "no dropout",
                MISLABELLED,
                {name: WITH_DROPOUT.replace(dropout_where=place) for name, place in PLACES.items()},
                with_network(contrast),
            ),
        ),
        Control(
            "Damage the trained network",
            "Remove half of the dense units *after* training, 30 times over, and see which network copes.",
            "",
            {"": View(ensemble, [MISLABELLED, WITH_DROPOUT])},
        ),
    ],
    takeaway="Dropout makes memorising hard, and training slower. It shines here because there are wrong "
    "labels to resist; with clean labels, expect a smaller gain.",
    myths={
        "Dropout sets weights to zero.": "It zeroes units’ *outputs*, for one step. Every weight stays.",
        "The ideal rate is 0.5.": "No rate is ideal. It depends on the layer, the data and how long you "
        "train, so choose it on the validation set.",
    },
    code="""
layers.MaxPooling2D(),
layers.Dropout(0.25),
layers.Flatten(),
layers.Dense(64, activation="relu"),
layers.Dropout(0.5),  # Keras turns it off to predict
layers.Dense(10, activation="softmax"),
""",
    reading=[reading.DROPOUT],
    playground=[WITH_DROPOUT, MISLABELLED],
    claims=[
        Claim(
            gain,
            [MISLABELLED, WITH_DROPOUT],
            text="With wrong labels, dropout raises validation accuracy",
            above=5,
        ),
        Claim(gain, [WITH_DROPOUT, RATES["Rate 0.9"]], text="A rate of 0.9 does worse than 0.5", below=0),
        Claim(
            lambda plain, dropped: ablation_cost(plain) - ablation_cost(dropped),
            [MISLABELLED, WITH_DROPOUT],
            text="Losing half of its units costs the plain network more",
            above=0,
        ),
    ],
)
