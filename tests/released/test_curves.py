"""The cache serves old runs as long as the trainer's version stands, so its arithmetic must stand too.

If this fails because the arithmetic was meant to change, raise `TRAINER_VERSION` and record `curves.json`
anew. The tolerance is for other processors, which round differently.
"""

import json
from pathlib import Path

import pytest

from models.config.experiment import Experiment
from models.plan import plan
from models.storage.cache import TRAINER_VERSION
from models.training.environment import backend_name
from models.training.trainer import train

PINNED = json.loads(Path(__file__).with_name("curves.json").read_bytes())


@pytest.mark.skipif(backend_name() != "tensorflow", reason="Each backend draws its own starting weights")
@pytest.mark.parametrize("name", PINNED["runs"])
def test_one_trainer_version_gives_one_curve(name):
    assert PINNED["trainer_version"] == TRAINER_VERSION
    pinned = PINNED["runs"][name]
    run, _ = train(plan(Experiment(**pinned["experiment"])))
    for figure in ("train_loss", "val_loss", "keras_loss"):
        assert [getattr(epoch, figure) for epoch in run.history] == pytest.approx(pinned[figure], rel=3e-3)
