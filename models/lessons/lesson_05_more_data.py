"""More data."""

import numpy as np

from models.data.split import split
from models.lessons import reading
from models.lessons.figures import Bars, Images, Lines
from models.lessons.parts import Claim, Control, Finding, Lesson, View
from models.lessons.setups import FEW_DIGITS
from models.lessons.trained import Trained, gain
from models.lessons.words import against, resized, which_of_two, worth

FEW = FEW_DIGITS.replace(epochs=30)
COPIED, MORE, ENLARGED = FEW.replace(copies=4), FEW.replace(train_size=400), FEW.replace(resolution=40)
SIZES = (25, 50, 100, 200, 400, 800, 1600)


def all_sevens(seed: int = 0) -> np.ndarray:
    train = split(MORE.replace(seed=seed)).train
    return train.images[train.labels == 7]


def sevens(seed: int) -> Finding:
    found = all_sevens(seed)
    return Finding(
        "Both sets hold sixteen images. They are the network’s only idea of what a seven is.",
        [
            Images("Four sevens, four times each", np.repeat(found[:4], 4, 0)),
            Images("Sixteen different sevens", found[:16]),
        ],
    )


def copies_or_new(copied: Trained, more: Trained, few: Trained) -> Finding:
    values = {
        "100 digits": few.accuracy,
        "The same 100, four times": copied.accuracy,
        "400 different digits": more.accuracy,
    }
    return Finding(
        f"Copies changed validation accuracy by {worth(few, copied)}, and new images by "
        f"{worth(few, more)}. Both runs took the same number of steps.",
        [Bars("Validation accuracy at the end", values, "Accuracy", ".1%", 1.1, "400 different digits")],
        which_of_two(gain(few, copied) >= 5, gain(few, more) >= 5),
    )


def learning_curve(*runs: Trained) -> Finding:
    series: dict[str, dict[float, float]] = {
        "Training": {run.experiment.train_size: run.end.train_accuracy for run in runs},
        "Validation": {run.experiment.train_size: run.accuracy for run in runs},
    }
    return Finding(
        f"The first doubling, from 25 images to 50, was worth {worth(*runs[:2])}. The last, to "
        f"{runs[-1].experiment.train_size:,}, was worth {worth(*runs[-2:])}.",
        [Lines("Each point is a whole run", series, "Accuracy", "Training images", 1, True)],
    )


LESSON = Lesson(
    number=5,
    title="More data",
    summary="The surest remedy, and its cheap imitations.",
    cover=lambda: Images("Many different sevens", all_sevens()[:27], columns=9),
    paragraphs=[
        "With ten sevens to learn from, “a seven has a smudge here” may fit them all. With a thousand, "
        "accidents like that cancel out, and the easiest way left to fit them is to learn what a seven is.",
        "That is why more data is the first remedy to consider. Most others hold the network back; this "
        "one gives it more to go on.",
        "But collecting and labelling images is slow, so it is tempting to make the data set bigger by "
        "cheaper means.",
    ],
    picture=View(sevens),
    question="You have 100 digits and want 400. You could copy each one four times, or collect 300 new ones. "
    "Which will raise validation accuracy by at least 5 points?",
    options=["Both", "Only the copies", "Only the new digits", "Neither"],
    comparison=View(
        copies_or_new, [COPIED, MORE, FEW], ["100 digits, four times each", "400 different digits"]
    ),
    controls=[
        Control(
            "Keep doubling",
            "Before you pay for more data, train on a half and a quarter of what you have. If the curve is "
            "still climbing at its right end, more will help.",
            "Up to",
            {
                f"{most:,} images": View(
                    learning_curve, [FEW.replace(train_size=size) for size in SIZES if size <= most]
                )
                for most in SIZES[-3:]
            },
        ),
        Control(
            "Make the images bigger",
            "Enlarging gives more pixels, but each is computed from the old ones. There is nothing new in "
            "them.",
            "Enlarge to",
            against(
                "28 pixels", FEW, {"40 pixels": ENLARGED, "56 pixels": FEW.replace(resolution=56)}, resized
            ),
        ),
    ],
    takeaway="What counts is variety, not the number of files. Each doubling of real data helps, though "
    "usually by less than the one before.",
    myths={
        "Resizing the images gives you more data.": "It gives the same information in more numbers.",
        "Any `ImageDataGenerator` multiplies your data.": "With its ranges left at zero, as they are by "
        "default, it hands back the same images unchanged.",
    },
    code="""
for share in (0.25, 0.5, 1):
    n = int(share * len(x_train))  # shuffled first
    model = build_model()          # afresh each time
    model.fit(x_train[:n], y_train[:n], epochs=30)
    print(n, model.evaluate(x_val, y_val))
""",
    reading=[reading.OVERFIT_AND_UNDERFIT],
    playground=[MORE, FEW],
    claims=[
        Claim(gain, [FEW, MORE], text="Four times the images raise validation accuracy", above=0),
        Claim(gain, [FEW, COPIED], text="Four copies of each add little or nothing", below=5),
        Claim(gain, [FEW, ENLARGED], text="Enlarging adds little or nothing", below=5),
    ],
)
