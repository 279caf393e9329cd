"""What a finished network answers: its mistakes, its confidence, and the wrong labels that it memorised."""

from dataclasses import dataclass

import numpy as np

from models.data.split import Part
from models.results import Details, Run

BINS = 10


def confident_mistakes(probabilities: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The rows that were answered wrongly, the most confident first."""
    rows = np.flatnonzero(probabilities.argmax(1) != labels)
    # Many confidences round to exactly 1, so what was left for the right class settles ties.
    return rows[np.lexsort((probabilities[rows, labels[rows]], -probabilities[rows].max(1)))]


def confusion(probabilities: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Counts, with a row for each label and a column for each answer."""
    classes = probabilities.shape[1]
    return np.bincount(labels * classes + probabilities.argmax(1), minlength=classes**2).reshape(classes, -1)


@dataclass(frozen=True)
class Calibration:
    """Answers in `BINS` equal bands of confidence, which is the probability given to the chosen class."""

    counts: np.ndarray
    confidence: np.ndarray  # each band's mean; NaN where it is empty
    accuracy: np.ndarray

    def overall(self, by_band: np.ndarray) -> float:
        return float(np.nansum(by_band * self.counts) / self.counts.sum())

    @property
    def error(self) -> float:
        """The expected calibration error: how far confidence is from accuracy, on average."""
        return self.overall(np.abs(self.confidence - self.accuracy))


def calibration(probabilities: np.ndarray, labels: np.ndarray) -> Calibration:
    confidence, right = probabilities.max(1), probabilities.argmax(1) == labels
    band = np.minimum(confidence * BINS, BINS - 1).astype(int)
    counts = np.bincount(band, minlength=BINS)
    means = (np.bincount(band, each, BINS) / np.where(counts, counts, np.nan) for each in (confidence, right))
    return Calibration(counts, *means)


@dataclass(frozen=True)
class Memorisation:
    """The fate of the wrong labels among the scored training images. The curves have a share per epoch."""

    wrong: np.ndarray  # rows of the training set whose label is wrong
    since: np.ndarray  # for each, the epoch from which it was repeated until the kept one; 0 if it was not
    clean_correct: np.ndarray  # rightly labelled images that are answered rightly
    noisy_memorised: np.ndarray  # wrongly labelled images that are answered with the wrong label
    noisy_correct: np.ndarray  # wrongly labelled images that are answered with their true class

    @property
    def memorised(self) -> int:
        return int(np.count_nonzero(self.since))


def memorisation(run: Run, details: Details, train: Part) -> Memorisation:
    answers = details.train_predictions
    given, true = (labels[: answers.shape[1]] for labels in (train.labels, train.true_labels))
    wrong = given != true

    def share(matches: np.ndarray) -> np.ndarray:
        return matches.mean(1) if matches.size else np.full(len(answers), np.nan)

    repeated = answers[:, wrong] == given[wrong]
    streak = np.cumprod(repeated[: run.kept_epoch][::-1], axis=0).sum(0)
    return Memorisation(
        np.flatnonzero(wrong),
        np.where(streak, run.kept_epoch + 1 - streak, 0),
        share(answers[:, ~wrong] == true[~wrong]),
        share(repeated),
        share(answers[:, wrong] == true[wrong]),
    )
