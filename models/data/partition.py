"""Dividing a collection into training, validation and test, so that copies stay together."""

import numpy as np

from models.data.dataset import TEST, TRAIN, VALIDATION

SHARES = {TRAIN: 0.7, VALIDATION: 0.1, TEST: 0.2}


def splittable(labels: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """For each image, whether its class has enough different pictures to be in all three splits."""
    different = np.bincount(labels[_representatives(labels, groups)], minlength=labels.max() + 1)
    return different[labels] >= len(SHARES)


def partition(labels: np.ndarray, groups: np.ndarray, given: np.ndarray) -> np.ndarray:
    """Each image's split: the given one, except to reunite copies or to fill a split that lacks its class."""
    parts = np.full(len(labels), TEST, "u1")  # of each group, held by its first image
    np.minimum.at(parts, groups, given)  # training first: a picture that was trained on tests nothing
    sizes = np.bincount(groups)
    representatives = np.random.default_rng(0).permutation(_representatives(labels, groups))
    for label in np.unique(labels):
        own = representatives[labels[representatives] == label]
        missing = [part for part in SHARES if part not in parts[own]]
        whole = sizes[own[parts[own] == TRAIN]].sum() / sum(SHARES[part] for part in {TRAIN, *missing})
        for part in missing:
            counts = np.bincount(parts[own], minlength=len(SHARES))
            donors = own[parts[own] == (TRAIN if counts[TRAIN] > 1 else counts.argmax())]
            # A group too large for the split would fill it with one picture, so it comes last.
            wanted = round(whole * SHARES[part]) if whole else len(donors) // 2
            donors = donors[np.argsort(sizes[donors] > max(1, wanted // 4), kind="stable")]
            count = np.searchsorted(np.cumsum(sizes[donors]), wanted, side="right")
            parts[donors[: np.clip(count, 1, len(donors) - 1)]] = part
    return parts[groups]


def _representatives(labels: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The first image of each group, leaving out pictures that are filed under several classes."""
    return np.setdiff1d(groups, groups[labels != labels[groups]])
