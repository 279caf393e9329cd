"""Early stopping."""

from functools import partial

import numpy as np

from models.data.split import split
from models.early_stopping import EarlyStopping
from models.lessons import reading
from models.lessons.figures import Images, Lines, loss_curves
from models.lessons.parts import Claim, Control, Finding, Lesson, View
from models.lessons.setups import AUGMENTED, MISLABELLED
from models.lessons.trained import Trained, loss_saved
from models.lessons.words import ACCURACY_OPTIONS, accuracy_answer, compared
from models.words import count, figure

STOPPED = MISLABELLED.replace(patience=5)


def wrong_labels() -> Images:
    train = split(MISLABELLED).train
    rows = np.flatnonzero(train.labels != train.true_labels)[:4]
    captions = [f"{train.true_labels[row]} as “{train.labels[row]}”" for row in rows]
    return Images("Wrong labels, which it should stop before learning", train.images[rows], captions, 4)


def replayed(run: Trained, patience: int, min_delta: float = 0) -> EarlyStopping:
    return EarlyStopping(patience, min_delta).replay(each.val_loss for each in run.run.history)


def marked(title: str, run: Trained, rule: EarlyStopping) -> Lines:
    stop = {"stopped": rule.stopped_epoch} if rule.stopped_epoch else {}
    return loss_curves(title, run, {"kept": rule.best_epoch, **stop})


def the_rule(run: Trained) -> Finding:
    return Finding(
        "The whole run is drawn, so that you can see what stopping spares you. (Training loss starts out "
        "the higher because only training labels are ever wrong.)",
        [marked("A patience of five epochs", run, replayed(run, STOPPED.patience))],
    )


def stopped_early(full: Trained, stopped: Trained) -> Finding:
    return Finding(
        f"It trained for {len(stopped.run.history)} of the {full.experiment.epochs} epochs and kept the "
        f"weights of epoch {stopped.end.epoch}. {compared(full, stopped)} (The validation set chose that "
        "epoch, so it flatters it a little.) Until the stop, the two runs are one and the same.",
        answer=accuracy_answer(full, stopped),
    )


def with_rule(patience: int, min_delta: float, run: Trained) -> Finding:
    rule = replayed(run, patience, min_delta)
    kept = run.run.history[rule.best_epoch - 1]
    stop = f"stops after {count(rule.stopped_epoch, 'epoch')}" if rule.stopped_epoch else "runs to the end"
    best = f"The curve’s lowest point is {figure(run.best.val_loss)}, at epoch {run.best.epoch}."
    return Finding(
        f"It {stop} and keeps epoch {kept.epoch}: validation loss {figure(kept.val_loss)}, accuracy "
        f"{kept.val_accuracy:.1%}. {'That is the curve’s lowest point.' if kept == run.best else best}",
        [marked(f"Patience {patience}, minimum change {min_delta:g}", run, rule)],
    )


LESSON = Lesson(
    number=7,
    title="Early stopping",
    summary="Stop when validation loss stops improving, and go back to the best epoch.",
    cover=wrong_labels,
    paragraphs=[
        "A network learns the rule first and the noise later. So the simplest remedy is to leave before the "
        "noise arrives. **Early stopping** checks the validation loss after every epoch, and keeps a copy of "
        "the best weights so far.",
        "One bad epoch proves little, because the curve wobbles. So it waits for a number of epochs, its "
        "**patience**. If none of them beats the best, it stops and goes back to the copy.",
    ],
    picture=View(the_rule, [MISLABELLED]),
    question="A network learns from 300 digits, of which about a quarter have the wrong label. Early "
    "stopping will cut its training short. What happens to validation accuracy?",
    options=ACCURACY_OPTIONS,
    comparison=View(stopped_early, [MISLABELLED, STOPPED], ["all 30 epochs", "early stopping"]),
    controls=[
        Control(
            "Be impatient",
            "Here is a different run, which improves slowly and unevenly. The rule is moved over its "
            "finished curve, so nothing needs retraining.",
            "Patience",
            {
                str(patience): View(partial(with_rule, patience, 0), [AUGMENTED])
                for patience in (1, 2, 3, 5, 10, 20)
            },
        ),
        Control(
            "Demand big improvements",
            "With a minimum change, smaller gains do not count. They neither reset the patience nor replace "
            "the copy.",
            "Minimum change",
            {
                f"{least:g}": View(partial(with_rule, 20, least), [AUGMENTED])
                for least in (0, 0.01, 0.1, 0.3, 1)
            },
        ),
    ],
    takeaway="Early stopping costs nothing and saves time. Give it enough patience to outlast the wobbles, "
    "and ask for the best weights back, since Keras does not by default. With clean labels it improves the "
    "loss, but may cost a little accuracy.",
    myths={
        "Pass the test set as `validation_data` for early stopping.": "Then the test set chooses the epoch, "
        "and its score is no longer a fair one. Stop on a separate validation set."
    },
    code="""
stop = keras.callbacks.EarlyStopping(
    monitor="val_loss", patience=5, min_delta=0,
    restore_best_weights=True)

model.fit(x_train, y_train, epochs=30, callbacks=[stop],
          validation_data=(x_val, y_val))
""",
    reading=[reading.EARLY_STOPPING],
    playground=[STOPPED, MISLABELLED],
    claims=[
        Claim(
            lambda full, stopped: 100 * (stopped.run.test_accuracy - full.run.test_accuracy),
            [MISLABELLED, STOPPED],
            text="With wrong labels, early stopping raises accuracy on the test set, which chose nothing",
            above=0,
        ),
        Claim(loss_saved, [MISLABELLED, STOPPED], text="It lowers validation loss", above=0, unit="loss"),
        Claim(
            lambda run: replayed(run, 1).best_loss - replayed(run, 20).best_loss,
            [AUGMENTED],
            text="A patience of 1 leaves a higher loss than one of 20",
            above=0,
            unit="loss",
        ),
    ],
)
