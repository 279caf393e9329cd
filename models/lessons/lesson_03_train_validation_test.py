"""Train, validation, test."""

from bisect import bisect

import numpy as np

from models.config.experiment import MODELS, Experiment
from models.lessons import reading
from models.lessons.figures import Bars, Dots, Strips
from models.lessons.parts import Claim, Control, Finding, Lesson, View
from models.lessons.trained import Trained, gain, gap
from models.lessons.words import scores
from models.words import show_interval

DENSE = Experiment(dataset="digits", train_size=100, epochs=30).replace(**MODELS["mlp"])
FOLDS = [DENSE.replace(folds=5, fold=fold) for fold in range(5)]
CANDIDATES = [DENSE.replace(learning_rate=rate / 1000) for rate in (4, 3, 5, 2, 6, 1, 7, 8)]
SKEWS = {"80% missing": DENSE.replace(skew=0.8), "All missing": DENSE.replace(skew=1), "None missing": DENSE}


def the_sets(_: int) -> Finding:
    rows = {"Hold-out": [("Training", 70), ("Validation", 10), ("Test", 20)]}
    for each in FOLDS:
        uses = ["Validation" if fold == each.fold else "Training" for fold in range(each.folds)]
        rows[f"Fold {each.fold + 1}"] = [*((use, 16) for use in uses), ("Test", 20)]
    return Finding(
        "Top: the common 70/10/20 split. Below: five runs that take turns with the validation images. "
        "The test set stays hidden in all of them.",
        [Strips("Two ways to divide your images", rows, "Share of the images (%)")],
    )


def held_out(run: Trained) -> Finding:
    return Finding(
        f"It scores {scores(run)} (likely range: {show_interval(run.run.accuracy_interval)}). "
        "Nothing in the training curves alone could have told you that.",
        answer=2 - bisect([0.85, 0.95], run.accuracy),
    )


def in_sets_of(size: int, run: Trained) -> np.ndarray:
    return run.right.reshape(-1, size).mean(1)


def small_sets(run: Trained) -> Finding:
    rows = {f"Sets of {size}": in_sets_of(size, run) for size in (10, 100, 500)}
    tens, hundreds = rows["Sets of 10"], rows["Sets of 100"]
    return Finding(
        f"One and the same network scores from {tens.min():.0%} to {tens.max():.0%} on sets of 10, and from "
        f"{hundreds.min():.0%} to {hundreds.max():.0%} on sets of 100.",
        [
            Dots(
                "Each dot is one validation set",
                {n: row.tolist() for n, row in rows.items()},
                marks={"all 1,000": run.accuracy},
            )
        ],
    )


def fold_range(*folds: Trained) -> float:
    return 100 * float(np.ptp([each.accuracy for each in folds]))


def cross_validated(*folds: Trained) -> Finding:
    each, test = [fold.accuracy for fold in folds], float(np.mean([fold.run.test_accuracy for fold in folds]))
    mean = float(np.mean(each))
    return Finding(
        f"A single hold-out would have said anything from {min(each):.0%} to {max(each):.0%}. Their mean is "
        f"{mean:.0%}. On the large test set, revealed here only to mark the two methods, the five networks "
        f"average {test:.0%}.",
        [
            Dots(
                "Five folds of 20 images",
                {"Each fold alone": each, "Their mean": [mean]},
                marks={"test set": test},
            )
        ],
    )


def skewed(fair: Trained, run: Trained) -> Finding:
    later = run.plan.split.val.labels >= 5
    values = {"Digits 0 to 4": run.right[~later].mean(), "Digits 5 to 9": run.right[later].mean()}
    words = f"It scores {scores(run)}."
    if run.experiment != fair.experiment:
        words += f" With a fair split, it scores {fair.accuracy:.0%} on validation images."
    return Finding(words, [Bars("Validation accuracy", values, "Accuracy", top=1.1, chosen="Digits 5 to 9")])


def selection_bias(*candidates: Trained) -> float:
    """The winner's score on the 20 images that chose it, less its score on the rest, over 50 contests."""
    small = np.array([in_sets_of(20, each) for each in candidates])
    rest = (small.sum(1, keepdims=True) - small) / (small.shape[1] - 1)
    return 100 * float(np.take_along_axis(small - rest, small.argmax(0)[None], 0).mean())


def best_of_many(*candidates: Trained) -> Finding:
    values = {f"Best of {count}": selection_bias(*candidates[:count]) for count in (2, 4, 8)}
    bias = values["Best of 8"]
    return Finding(
        f"Averaged over 50 such contests, the winner of eight scores {abs(bias):.1f} points "
        f"{'more' if bias > 0 else 'less'} on the images that chose it than on fresh ones. Choosing is a "
        "kind of training, and you can overfit the validation set with it.",
        [Bars("How much the winner’s score flatters it", values, "Points of accuracy", "+.1f")],
    )


LESSON = Lesson(
    number=3,
    title="Train, validation, test",
    summary="One set to learn from, one to choose with, and one to reveal at the very end.",
    cover=lambda: the_sets(0).figures[0],
    paragraphs=[
        "You would not judge students by the questions that they practised on. So we divide the images "
        "before training. The network learns from the training set. *You* learn from the validation set: "
        "it tells you when to stop and which settings to keep.",
        "Every such choice uses the validation set up a little. So a third part, the **test set**, is kept "
        "hidden until all choices are made, and scored once.",
        "One fixed validation set is a **hold-out**. With few images, **cross-validation** is steadier: cut "
        "them into five folds, train five times with a different fold held out, and average.",
    ],
    picture=View(the_sets),
    question="A plain network, with no convolutions, practises on 100 handwritten digits until it gets them "
    "all right. How will it score on 1,000 digits that it has not seen?",
    options=["95% or more", "Between 85% and 95%", "Below 85%"],
    comparison=View(held_out, [DENSE], ["100 training digits, 1,000 validation digits"]),
    controls=[
        Control(
            "Validate on ten images",
            "Hold out a tenth of 100 images and you have ten. Here the 1,000 validation digits are dealt "
            "into sets of each size. The scatter is the **margin of error**.",
            "",
            {"": View(small_sets, [DENSE])},
        ),
        Control(
            "Hold-out against cross-validation",
            "Five real runs on the same 100 digits, each with a different 20 held out.",
            "",
            {"": View(cross_validated, FOLDS)},
        ),
        Control(
            "Split unfairly",
            "Cut a sorted list without shuffling, and some classes barely reach the training set. It looks "
            "like overfitting, but only a fair split cures it.",
            "Digits 5 to 9 in training",
            {label: View(skewed, [DENSE, each]) for label, each in SKEWS.items()},
        ),
        Control(
            "Pick the best of many",
            "Eight networks with slightly different settings compete on 20 validation images. The winner is "
            "partly the best, and partly the luckiest.",
            "",
            {"": View(best_of_many, CANDIDATES)},
        ),
    ],
    takeaway="Shuffle, then split three ways. Choose with a validation set of hundreds of images, and report "
    "the test set.",
    myths={
        "Setting `validation_split` gives you cross-validation.": "It gives one hold-out: the last rows, "
        "unshuffled. Cross-validation trains once for every fold."
    },
    code="""
order = np.random.permutation(len(x))
cuts = [int(0.7 * len(x)), int(0.8 * len(x))]
train, val, test = np.split(order, cuts)

model.fit(x[train], y[train], epochs=30,
          validation_data=(x[val], y[val]))
model.evaluate(x[test], y[test])  # once, at the end
""",
    reading=[reading.MODEL_SELECTION],
    playground=[DENSE],
    claims=[
        Claim(gap, [DENSE], text="Training accuracy overstates validation accuracy", above=10),
        Claim(
            lambda run: 100 * np.std(in_sets_of(10, run)),
            [DENSE],
            text="Scores on 10 images scatter widely (s.d.)",
            above=8,
        ),
        Claim(fold_range, FOLDS, text="Five hold-outs from the same images disagree (range)", above=5),
        Claim(gain, [DENSE, SKEWS["80% missing"]], text="A skewed split lowers validation accuracy", below=0),
        Claim(
            selection_bias,
            CANDIDATES,
            text="The best of eight is flattered by the images that chose it",
            above=0,
        ),
    ],
)
