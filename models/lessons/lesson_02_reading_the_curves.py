"""Reading the curves."""

from bisect import bisect

import numpy as np

from models.lessons import reading
from models.lessons.figures import Lines, loss_curves
from models.lessons.parts import Claim, Control, Finding, Lesson, View
from models.lessons.setups import CLOTHES, MISLABELLED, SMALL
from models.lessons.trained import Trained
from models.lessons.words import ACCURACY_OPTIONS, moved
from models.words import figure

TINY = SMALL.replace(train_size=300, layers="conv 1, pool, pool, pool", learning_rate=0.02)
PLENTY = SMALL.replace(train_size=1500, epochs=12, learning_rate=0.002)
RARE = CLOTHES.replace(classes="0 6", imbalance=0.9, val_size=400, learning_rate=0.001, epochs=15)
HEAVY_DROPOUT = SMALL.replace(train_size=300, dropout=0.6, epochs=15)


def three_shapes(tiny: Trained, plenty: Trained, noisy: Trained) -> Finding:
    return Finding(
        f"Three real runs on handwritten digits. First, a network of only {tiny.plan.parameters} parameters; "
        f"both losses stay high. Next, {plenty.plan.parameters:,} parameters and 1,500 images; both are "
        "low. Last, the same network with 300 images, some wrongly labelled; the curves part.",
        [
            loss_curves("Underfitting", tiny),
            loss_curves("A good fit", plenty),
            loss_curves("Overfitting", noisy, {"best": noisy.best.epoch}),
        ],
    )


def later_gain(run: Trained) -> float:
    return 100 * (run.accuracy - run.best.val_accuracy)


def past_the_best(run: Trained) -> Finding:
    best, answer = run.best, bisect([-5, 5], round(later_gain(run), 6))
    confidence = run.details.val_probabilities.max(1)[~run.right].mean()
    return Finding(
        f"Validation loss was lowest at epoch {best.epoch}. From there to the end it "
        f"{moved(figure(best.val_loss), figure(run.loss))}, while validation accuracy "
        f"{moved(f'{best.val_accuracy:.1%}', f'{run.accuracy:.1%}')}. When the final network is wrong, it is "
        f"on average {confidence:.0%} sure of itself. Loss punishes that overconfidence; accuracy cannot "
        "see it.",
        answer=answer,
    )


def majority_share(run: Trained) -> float:
    return float(np.mean(run.plan.split.val.labels == 0))


def unbalanced(run: Trained) -> Finding:
    first, shirts = run.run.history[0], run.plan.split.val.labels == 1
    return Finding(
        f"Answering “T-shirt” every time would score {majority_share(run):.0%}. From the first epoch to the "
        f"last, accuracy {moved(f'{first.val_accuracy:.0%}', f'{run.accuracy:.0%}')} and loss "
        f"{moved(figure(first.val_loss), figure(run.loss))}. The final network finds "
        f"{run.right[shirts].sum()} of the {shirts.sum()} shirts."
    )


def printed_excess(run: Trained) -> float:
    return run.end.keras_loss - run.loss


def as_printed(run: Trained) -> Finding:
    end = run.end
    names = {"Training": "train_loss", "Validation": "val_loss", "Training, as Keras prints it": "keras_loss"}
    return Finding(
        f"Keras would print a last training loss of {figure(end.keras_loss)}, which is "
        f"{'above' if printed_excess(run) > 0 else 'below'} the validation loss of {figure(run.loss)}. "
        f"Measured the same way as validation, as everywhere in this app, it is {figure(end.train_loss)}.",
        [Lines("One run, two training curves", {n: run.curve(c) for n, c in names.items()}, "Loss", top=2.5)],
    )


LESSON = Lesson(
    number=2,
    title="Reading the curves",
    summary="Two lines tell you whether a network is learning or only memorising.",
    paragraphs=[
        "From here on the model is a **ConvNet**, a network built for images. It learns from a "
        "**training set** of images, each with its **label**, the right answer. One pass through them is an "
        "**epoch**. After each we also score it on a **validation set**, which it never learns from.",
        "**Accuracy** is the share of right answers. **Loss** also weighs confidence: a hesitant mistake "
        "costs a little, a confident one a great deal.",
        "Training loss nearly always falls, so it tells you little. Watch the validation loss. Where it is "
        "lowest is the best epoch; if it then climbs, the network is overfitting.",
    ],
    picture=View(three_shapes, [TINY, PLENTY, MISLABELLED]),
    wide_picture=True,
    question="A network trains on 300 pictures of clothes, long past its best epoch, and its validation "
    "*loss* climbs. What does its validation *accuracy* do over those same epochs?",
    options=ACCURACY_OPTIONS,
    comparison=View(past_the_best, [CLOTHES], ["300 pictures of clothes, 40 epochs"]),
    controls=[
        Control(
            "When accuracy flatters",
            "This network tells shirts from T-shirts. Make shirts rare, and accuracy looks excellent before "
            "anything has been learned. Loss still shows the progress.",
            "Shirts for every 100 T-shirts",
            {
                label: View(
                    unbalanced, [RARE.replace(imbalance=share)], [f"{label} shirts for every 100 T-shirts"]
                )
                for label, share in {"10": 0.9, "30": 0.7, "100": 0.0}.items()
            },
        ),
        Control(
            "When validation looks better than training",
            "Keras scores training images *during* the epoch, while the network is still learning and any "
            "handicap such as dropout (lesson 8) is on. It scores validation afterwards, with no handicap.",
            "Handicap",
            {
                "Heavy dropout": View(as_printed, [HEAVY_DROPOUT]),
                "No dropout": View(as_printed, [HEAVY_DROPOUT.replace(dropout=0)]),
            },
        ),
    ],
    takeaway="Both losses high: underfitting. Both low and level: a good fit. Validation loss climbing while "
    "training loss falls: overfitting.",
    myths={
        "Any gap between the curves is overfitting.": "Some gap is normal, and even the good fit above has "
        "one. Worry when validation gets worse, or stalls far behind."
    },
    code="""
history = model.fit(x_train, y_train, epochs=40,
                    validation_data=(x_val, y_val))

val_loss = history.history["val_loss"]
best_epoch = 1 + val_loss.index(min(val_loss))
""",
    reading=[reading.LOSS_CURVES],
    playground=[CLOTHES],
    claims=[
        Claim(
            lambda run: run.end.train_loss,
            [TINY],
            text="The tiny network’s training loss stays high",
            above=0.5,
            unit="loss",
        ),
        Claim(
            lambda run: run.loss - run.best.val_loss,
            [CLOTHES],
            text="Validation loss climbs after its best epoch",
            above=0,
            unit="loss",
        ),
        Claim(later_gain, [CLOTHES], text="Validation accuracy holds meanwhile", above=-5, below=5),
        Claim(
            lambda run: 100 * (run.accuracy - run.right[run.plan.split.val.labels == 1].mean()),
            [RARE],
            text="Accuracy is far above the share of the rare class that is found",
            above=20,
        ),
        Claim(
            printed_excess,
            [HEAVY_DROPOUT],
            text="With dropout, Keras prints a training loss above validation’s",
            above=0,
            unit="loss",
        ),
    ],
)
