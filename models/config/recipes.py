"""Networks from well-known tutorials, as experiments. `benchmarks/recipes.py` measures them."""

from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from models.config.experiment import MODELS, Experiment
from models.config.presets import PRESETS
from models.config.scene import scene_of
from models.config.setting import Value

Changes = dict[str, Value]

CIFAR = "cifar10"
# Two classes that are hard to tell apart: cat and dog, T-shirt and shirt, 4 and 9.
_PAIRS = {
    CIFAR: "3 5",
    "fashion": "0 6",
    "fashion-mnist": "0 6",
    "digits": "4 9",
    "mnist": "4 9",
    "flowers": "2 4",
}


@dataclass(frozen=True)
class Recipe:
    title: str
    about: str
    full: Experiment  # as published
    quick: Changes  # the sizes at which a laptop trains it within a minute
    published: str = ""
    stages: dict[str, Changes] = field(default_factory=dict)  # each builds on the ones before
    own_data: bool = False  # whether it makes sense only on its own data set

    def experiment(self, *, dataset: str = "", full_size: bool = False, stage: int = 1) -> Experiment:
        """Stages count from 1. `recipe_sizes.to_fit` cuts the sizes down to the data."""
        experiment = self.full.replace(**({} if full_size else self.quick))
        for changes in list(self.stages.values())[:stage]:
            experiment = experiment.replace(**changes)
        if dataset:
            pair = _PAIRS.get(dataset, "0 1") if experiment.classes else ""
            experiment = experiment.replace(
                dataset=dataset,
                classes=pair,
                resolution=experiment.resolution or scene_of(dataset).resolution,
            )
        return experiment


def _quick(train_size: int, val_size: int, epochs: int) -> Changes:
    return {"train_size": train_size, "val_size": val_size, "epochs": epochs}


_ALL = Experiment(dataset=CIFAR, train_size=50_000, val_size=5_000)
_PLAIN = _ALL.replace(
    layers="conv 32, pool, conv 64, pool, conv 64, dense 64", pooling="average", batch_size=16, epochs=20
)
_STOPPING = _ALL.replace(epochs=50, patience=5, min_delta=0.001)
_WIDE = _STOPPING.replace(
    layers="pad 32, conv 128, pool, conv 256, pool, conv 256, pool, "
    "conv 512 padded, pool, dense 256, dense 128"
)
_DEEP_LAYERS = (
    "conv 32, conv 32{}, pool dropout*0.4, conv 64, conv 64{}, pool dropout*0.6, "
    "conv 128, conv 128, pool dropout*0.8, dense 128{} dropout"
)
_DEEP = _STOPPING.replace(layers=_DEEP_LAYERS.format("", "", ""), padding=True, batch_norm=True, dropout=0.5)
_LONG = _ALL.replace(train_size=42_500, epochs=80, padding=True)
_HEADS = _LONG.replace(optimizer="sgd", learning_rate=0.01)
_BODY = "conv 64, conv 64, pool, conv 32, conv 32, pool, conv 16, conv 16"
_LARGE_BODY = "".join(f"conv {size} 5x5 norm, conv {size} 5x5 norm, pool, " for size in (128, 64, 32))
_THREE = "conv 32{}, pool, conv 64 4x4 l2, pool{}, conv 128 l2, pool{}, dense 512{}"
_DROPOUTS = " dropout", " dropout", " dropout*0.5"

RECIPES = {
    "plain": Recipe(
        "Plain",
        "Three convolutions and no remedy: the first ConvNet of many a tutorial.",
        _PLAIN,
        _quick(2000, 1000, 20),
        "validation accuracy levels off after about 4 epochs",
    ),
    "early-stop": Recipe(
        "Early stopping",
        "A larger head, and training that stops when validation loss no longer falls.",
        _STOPPING.replace(layers=_PLAIN.layers.replace("dense", "dense 128, dense"), pooling="average"),
        _quick(2000, 1000, 30),
    ),
    "wide": Recipe(
        "Wide", "Up to 512 filters in a layer, with early stopping alone.", _WIDE, _quick(600, 400, 15)
    ),
    "wide-dropout": Recipe(
        "Wide, with dropout",
        "The wide network, with batch norm throughout and dropout in its head.",
        _WIDE.replace(batch_norm=True, dropout=0.3, dropout_where="dense"),
        _quick(600, 400, 15),
    ),
    "deep": Recipe(
        "Deep",
        "Six convolutions with batch norm, and dropout that grows with depth.",
        _DEEP,
        _quick(1000, 500, 15),
    ),
    "deep-penalty": Recipe(
        "Deep, with L1 and L2",
        "The deep network, with L1 on one convolution, L2 on another, and both on its head.",
        _DEEP.replace(
            layers=_DEEP_LAYERS.format(" l1", " l2", " l1 l2"), l1=5e-4, l2=5e-4, epochs=70, patience=7
        ),
        _quick(1000, 500, 15),
        "about 4 points below the deep network",
    ),
    "deep-augment": Recipe(
        "Deep, with augmentation",
        "The deep network, with one fixed, transformed copy of each image.",
        _DEEP.replace(**PRESETS["classic"], augment_mode="fixed", epochs=70, patience=10),
        _quick(500, 500, 15),
        "higher accuracy and lower loss than the deep network",
    ),
    "big-head": Recipe(
        "Big head",
        "Six convolutions under a dense head that holds most of the parameters.",
        _HEADS.replace(layers=f"{_BODY}, dense 512, dense 64"),
        _quick(500, 200, 35),
        "about 95% on training and 70% on validation images",
    ),
    "small-head": Recipe(
        "Small head",
        "The same convolutions under a much smaller head.",
        _HEADS.replace(layers=f"{_BODY}, dense 32, dense 16"),
        _quick(500, 200, 35),
        "80.2% on training, 72.2% on validation and 71.6% on test images",
    ),
    "large-kernel": Recipe(
        "Large kernels",
        "Eight convolutions, six of them 5×5, with batch norm, under a small head with dropout.",
        _LONG.replace(
            layers=_LARGE_BODY + "conv 16 norm, conv 16 norm, dense 32 dropout, dense 16",
            batch_norm=True,
            dropout=0.3,
            optimizer="rmsprop",
        ),
        _quick(150, 100, 8),
        "98.8% on training, 81.8% on validation and 81.1% on test images",
    ),
    "two-class": Recipe(
        "Two classes",
        "A huge head for a yes-or-no question, mended one step at a time.",
        Experiment(
            classes=_PAIRS["fashion"],
            resolution=96,
            layers="conv 32, pool, conv 64 4x4, pool, dense 512",
            train_size=70_000,
            val_size=10_000,
            epochs=20,
        ),
        _quick(700, 100, 10),
        stages={
            "No remedy": {},
            "A third convolution, and L2": {"layers": _THREE.format("", "", "", ""), "l2": 0.01},
            "He initialiser": {"layers": _THREE.format(" init", "", "", ""), "initializer": "he"},
            "Dropout": {"layers": _THREE.format(" init", *_DROPOUTS), "dropout": 0.4},
            "Unit norm": {"layers": _THREE.format(" init constraint", *_DROPOUTS), "constraint": "unit-norm"},
        },
    ),
    "hundred-digits": Recipe(
        "A hundred digits",
        "A dense network that learns 100 digits by heart.",
        Experiment(dataset="digits", train_size=100, epochs=10).replace(**MODELS["mlp"]),
        {},
        "95% on training and 68.9% on test images after 10 epochs",
        {"10 epochs": {}, "40 epochs, a tenth held out": {"epochs": 40, "folds": 10}},
        own_data=True,
    ),
}

LADDER = tuple(name for name, recipe in RECIPES.items() if recipe.full.dataset == CIFAR)


class Chosen(NamedTuple):
    name: str
    stage: int


def recipe_of(experiment: Experiment) -> Chosen | None:
    """The recipe whose network this is. Of several that share it, the one with the fewest other changes."""
    network = experiment.network
    changes = {
        chosen: len(experiment.changes_from(each))
        for chosen, (each, its_network) in _every_stage().items()
        if its_network == network
    }
    return min(changes, key=changes.__getitem__, default=None)


@cache
def _every_stage() -> dict[Chosen, tuple[Experiment, Changes]]:
    found = {}
    for name, recipe in RECIPES.items():
        for stage in range(1, max(1, len(recipe.stages)) + 1):
            experiment = recipe.experiment(stage=stage)
            found[Chosen(name, stage)] = experiment, experiment.network
    return found
