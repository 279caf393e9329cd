"""What is said about somebody's own history, on the page and on the command line."""

from pathlib import Path

from models.diagnosis.history import History, measured
from models.early_stopping import EarlyStopping
from models.words import count, figure, percent

EXAMPLE = Path(__file__).parent / "example_fit.txt"  # written by scripts/build_example_history.py
PATIENCE = 5

HOW_TO_SAVE = """\
# While it trains
model.fit(x, y, validation_split=0.2, epochs=30,
          callbacks=[keras.callbacks.CSVLogger("history.csv")])

# Or afterwards
pandas.DataFrame(model.history.history).to_csv("history.csv")"""

CANNOT_TELL = (
    "Whether the score is good for your task. Noisy labels or a hard problem can look like underfitting, "
    "and with unbalanced classes a high accuracy can mean nothing.",
    "Whether the validation set is fair. Examples shared with training, or unlike those you will meet, "
    "give curves that look healthy and are not.",
    "How much of the gap is real. Keras takes the training figures with dropout and augmentation on, and "
    "adds L1 and L2 regularisation to both losses.",
    "How much is luck. This is one run, and an epoch chosen on validation needs a test set to confirm it.",
)

ADVICE = {
    "overfitting": "Keep the best epoch with early stopping. Then try more data or augmentation, dropout or "
    "L2 regularisation, one change at a time.",
    "underfitting": "Check that the network can memorise a few dozen examples. Then try another learning "
    "rate, less regularisation or a larger network.",
    "still-improving": "Train for longer, and let early stopping choose the epoch.",
    "good-fit": "Measure it once on a test set. To do better, try more data or a larger network.",
    "diverged": "Divide the learning rate by ten, scale the inputs, and check them and the labels for nan.",
}


def best_epoch_in_words(history: History) -> str:
    best = history.best_epoch
    if best is None:
        return "No epoch has a finite validation loss."
    loss = measured(history.val_loss)[best]
    text = f"Epoch {best:,} of {history.epochs:,}, with validation loss {figure(loss)}"
    accuracy = measured(history.val_accuracy).get(best)
    return f"{text}." if accuracy is None else f"{text} and accuracy {percent(accuracy)}."


def early_stopping_in_words(history: History, stopping: EarlyStopping) -> str:
    """`stopping` has replayed this history."""
    opening = f"With patience {stopping.patience:,}, early stopping would"
    losses, best = measured(history.val_loss), history.best_epoch
    if best is None or stopping.best_epoch not in losses:
        return f"{opening} have had no finite validation loss to go back to."
    restored = f"`restore_best_weights` would have kept epoch {stopping.best_epoch:,}"
    if not stopping.stopped_epoch:
        return f"{opening} not have stopped this run; {restored}."
    text = f"{opening} have stopped after epoch {stopping.stopped_epoch:,}"
    if saved := history.epochs - stopping.stopped_epoch:
        text += f", saving {count(saved, 'epoch')}"
    text += f"; {restored}."
    if best > stopping.stopped_epoch:
        text += (
            f" That is too soon: validation loss later fell from {figure(losses[stopping.best_epoch])} to "
            f"{figure(losses[best])}."
        )
    return text
