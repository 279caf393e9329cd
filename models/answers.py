"""What the network says of the first few images of each set, after each epoch. The live picture draws it."""

import numpy as np

SHOWN = 40  # images of each set; they are a stratified sample, since any first images of a set are
LIKELIEST = 5  # classes kept for each image
_ANSWER = np.dtype([("label", "<u2"), ("probability", "<f2")])


def packed(train_probabilities: np.ndarray, val_probabilities: np.ndarray) -> bytes:
    """One epoch's answers. Sets and classes that are fewer than there is room for leave zeros."""
    answers = np.zeros((2, SHOWN, LIKELIEST), _ANSWER)
    for target, probabilities in zip(answers, (train_probabilities, val_probabilities), strict=True):
        shown = np.nan_to_num(probabilities[:SHOWN])
        labels = np.argsort(-shown, axis=1, kind="stable")[:, :LIKELIEST]
        filled = target[: labels.shape[0], : labels.shape[1]]
        filled["label"], filled["probability"] = labels, np.take_along_axis(shown, labels, axis=1)
    return answers.tobytes()


def unpacked(answers: bytes) -> np.ndarray:
    """(set, image, rank), with the fields "label" and "probability"."""
    return np.frombuffer(answers, _ANSWER).reshape(2, SHOWN, LIKELIEST)
