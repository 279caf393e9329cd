"""Augmentation."""

import numpy as np

from models.augment.preview import training_preview
from models.config.experiment import Experiment
from models.data.split import split
from models.lessons import reading
from models.lessons.figures import Images
from models.lessons.parts import Claim, Control, Finding, Lesson, View
from models.lessons.setups import AUGMENTED, FEW_DIGITS
from models.lessons.trained import Trained, gain
from models.lessons.words import ACCURACY_OPTIONS, RISES, against, contrast, explained

MIRRORED, TURNED = AUGMENTED.replace(flip_horizontal=True), AUGMENTED.replace(rotation=180)
FIXED = AUGMENTED.replace(augment_mode="fixed")


def through_the_epochs(title: str, experiment: Experiment, digits: list[int], epochs: int) -> Images:
    labels = split(experiment).train.labels.tolist()
    rows = [labels.index(digit) for digit in digits]
    previews = [training_preview(experiment, epoch, max(rows) + 1) for epoch in range(1, epochs + 1)]
    images = [image for row in rows for image in (previews[0][0][row], *(each[1][row] for each in previews))]
    captions = ["original", *(f"epoch {epoch}" for epoch in range(1, epochs + 1))] * len(rows)
    return Images(title, np.array(images), captions, epochs + 1)


def variations(seed: int) -> Finding:
    return Finding(
        "Turned by up to 15°, and shifted and zoomed by up to a tenth. These are the very images that it "
        "trains on.",
        [
            through_the_epochs(
                "Three digits, as the network gets them", AUGMENTED.replace(seed=seed), [2, 6, 7], 7
            )
        ],
    )


def with_examples(before: Trained, after: Trained) -> Finding:
    labels = after.plan.split.val.labels
    losses = [np.mean(before.right[labels == n]) - np.mean(after.right[labels == n]) for n in range(10)]
    digit = int(np.argmax(losses))
    words = contrast(before, after).words
    if losses[digit] > 0.15:
        words += f" The digit that lost most was {digit}, by {100 * losses[digit]:.0f} points."
    return Finding(words, [through_the_epochs("What it trains on", after.experiment, [2, 6], 9)])


LESSON = Lesson(
    number=11,
    title="Augmentation",
    summary="Show each image differently every time, in ways that keep its label true.",
    cover=lambda: through_the_epochs("A digit, changed afresh in each epoch", AUGMENTED, [7], 3),
    paragraphs=[
        "A seven that is tilted a little, or moved to the left, is still a seven. You know that; the network "
        "does not. To it, every pixel has changed.",
        "**Augmentation** passes on what you know. Each time an image is used in training, it is first "
        "changed at random. The network never meets the same pixels twice, so memorising them is no use.",
        "There is one rule: the changed image must still deserve its label, and look like something that "
        "could really turn up. Validation images are left alone.",
    ],
    picture=View(variations),
    question="Copying 100 digits did little for us in lesson 5. Now we turn, shift and zoom the same 100 a "
    "little, afresh in every epoch. What happens to validation accuracy?",
    options=ACCURACY_OPTIONS,
    comparison=View(
        explained(
            RISES,
            "These are the same 100 digits. What is new is the lesson that position, size and tilt do not "
            "matter.",
        ),
        [FEW_DIGITS, AUGMENTED],
        ["no augmentation", "gentle augmentation"],
    ),
    controls=[
        Control(
            "Break the label",
            "A mirrored shirt is a shirt, but a mirrored 2 is no digit at all, and a 6 upside down is a 9.",
            "Change",
            against(
                "gentle augmentation",
                AUGMENTED,
                {"Mirrored too": MIRRORED, "Turned any way up": TURNED},
                with_examples,
            ),
        ),
        Control(
            "Augment in name only",
            "One altered copy of each image, made before training, can be memorised like the original. And a "
            "change too small to see changes nothing.",
            "Instead",
            against("fresh changes in every epoch", AUGMENTED, {"One fixed extra copy": FIXED})
            | against(
                "no augmentation",
                FEW_DIGITS,
                {"A shear of 0.2°": FEW_DIGITS.replace(shear=0.2)},
                with_examples,
            ),
        ),
    ],
    takeaway="For images, augmentation is often the next best thing to more data. Choose changes that suit "
    "your pictures, draw them afresh in each epoch, and always look at the result.",
    myths={
        "`shear_range=0.2` slants the image by 20%.": "In `ImageDataGenerator` it means 0.2 *degrees*, "
        "which moves no part of a digit by even a tenth of a pixel."
    },
    code="""
keras.Input((28, 28, 1)),
layers.RandomRotation(15 / 360),  # a share of a turn
layers.RandomTranslation(0.1, 0.1),
layers.RandomZoom(0.1),
# ...then the network. These act only in training.
""",
    reading=[reading.AUGMENTATION_LAYERS],
    playground=[AUGMENTED, FEW_DIGITS],
    claims=[
        Claim(gain, [FEW_DIGITS, AUGMENTED], text="Gentle augmentation raises validation accuracy", above=0),
        Claim(gain, [AUGMENTED, MIRRORED], text="Mirroring digits lowers it", below=0),
        Claim(gain, [AUGMENTED, TURNED], text="So does turning them any way up", below=0),
        Claim(gain, [FIXED, AUGMENTED], text="Fresh changes beat one fixed extra copy", above=0),
    ],
)
