"""Memorising."""

from bisect import bisect

import numpy as np

from models.data.split import split
from models.inspection.answers import Memorisation, memorisation
from models.lessons import reading
from models.lessons.figures import Images, Lines
from models.lessons.parts import Claim, Control, Finding, Lesson, View
from models.lessons.setups import FEW_DIGITS, MISLABELLED
from models.lessons.trained import Trained
from models.lessons.words import scores

RANDOM = FEW_DIGITS.replace(label_noise=1)


def labelled(count: int, seed: int = 0) -> Images:
    train = split(RANDOM.replace(seed=seed)).train
    captions = [f"“{label}”" for label in train.labels[:count]]
    return Images("Training images and their random labels", train.images[:count], captions, min(count, 8))


def random_labels(seed: int) -> Finding:
    return Finding(
        "Each label was drawn by lot, so about one in ten is right by chance.", [labelled(24, seed)]
    )


def true_or_random(true: Trained, random: Trained) -> Finding:
    return Finding(
        f"With true labels it scores {scores(true)}. With random labels it scores {scores(random)}; "
        "guessing would give 10%.",
        answer=bisect([0.3, 0.9], random.end.train_accuracy),
    )


def memorised(run: Trained) -> Memorisation:
    return memorisation(run.run, run.details, run.plan.split.train)


def lead_of_right_labels(run: Trained) -> float:
    found, best = memorised(run), run.best.epoch - 1
    return 100 * (found.clean_correct[best] - found.noisy_memorised[best])


def wrong_labels(run: Trained) -> Finding:
    found, train, best = memorised(run), run.plan.split.train, run.best.epoch
    order = [index for index in np.argsort(found.since, kind="stable") if found.since[index]]
    rows = found.wrong[order][:18]
    right, wrong = found.clean_correct, found.noisy_memorised
    series = {"Right labels": right, "Wrong labels": wrong}
    return Finding(
        f"At epoch {best}, where validation loss was lowest, it had learned {right[best - 1]:.0%} of "
        f"the right labels and {wrong[best - 1]:.0%} of the wrong ones. By the end it had "
        f"memorised {found.memorised} of the {len(found.wrong)} wrong labels, and validation accuracy had "
        f"gone from {run.best.val_accuracy:.0%} to {run.accuracy:.0%}.",
        [
            Lines(
                "Which labels are learned when",
                {name: dict(enumerate(curve.tolist(), 1)) for name, curve in series.items()},
                "Share learned",
                top=1,
                marks={"best epoch": best},
            ),
            Images(
                "The first wrong labels that it memorised",
                train.images[rows],
                [f"{train.true_labels[row]} as “{train.labels[row]}”" for row in rows],
                6,
            ),
        ],
    )


LESSON = Lesson(
    number=4,
    title="Memorising",
    summary="What does a network learn when there is nothing to learn?",
    cover=lambda: labelled(4),
    paragraphs=[
        "There are two ways to get a training image right. One is to find a rule, such as “a closed loop is "
        "a zero”. A rule will **generalise**: it works on new images too.",
        "The other is **memorising**: “the one with a smudge at the top left is a seven”. That needs no "
        "understanding, only room, and a network has far more parameters than it has images.",
        "To see memorising alone, take the rule away. We replace every training label with a random one, "
        "so that there is no signal left to find.",
    ],
    picture=View(random_labels),
    question="The network trains on 100 digits with random labels. How many of those labels will it learn?",
    options=["Under 30%: there is nothing to learn", "Between 30% and 90%", "Nearly all of them"],
    comparison=View(true_or_random, [FEW_DIGITS, RANDOM], ["true labels", "random labels"]),
    controls=[
        Control(
            "Spoil only some labels",
            "Real data sets have a few wrong labels among many right ones. The right ones agree with each "
            "other, so one rule serves them all. Each wrong one must be learned on its own.",
            "Labels redrawn at random, of 300 digits",
            {
                f"{share:.0%}": View(wrong_labels, [MISLABELLED.replace(label_noise=share)])
                for share in (0.3, 0.6, 0.9)
            },
        )
    ],
    takeaway="Perfect training accuracy proves nothing. But networks tend to learn the rule first and the "
    "exceptions later, and several remedies make use of that.",
    code="""
# Can your network memorise your training set?
y_random = np.random.permutation(y_train)
model.fit(x_train, y_random, epochs=60,
          validation_data=(x_val, y_val))
""",
    reading=[reading.RANDOM_LABELS],
    playground=[RANDOM, FEW_DIGITS],
    claims=[
        Claim(
            lambda run: 100 * run.end.train_accuracy,
            [RANDOM],
            text="Random labels are learned",
            above=90,
            unit="%",
        ),
        Claim(
            lambda run: 100 * run.accuracy,
            [RANDOM],
            text="Validation accuracy stays near chance",
            below=18,
            unit="%",
        ),
        Claim(
            lead_of_right_labels,
            [MISLABELLED],
            text="At the best epoch, right labels lead wrong ones",
            above=30,
        ),
    ],
)
