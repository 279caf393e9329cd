"""Experiments that several lessons share, so that each is trained once."""

from models.config.experiment import Experiment
from models.config.presets import with_preset

# A quarter of the playground's ConvNet keeps a lesson to a few seconds. Batches of 25 divide every
# training set; a small last batch would jolt the curves.
SMALL = Experiment(
    dataset="digits", width=8, dense_width=64, val_size=500, learning_rate=0.003, batch_size=25, epochs=30
)
CLOTHES = SMALL.replace(dataset="fashion", train_size=300, epochs=40)
MISLABELLED = SMALL.replace(train_size=300, label_noise=0.3)
WITH_DROPOUT = MISLABELLED.replace(dropout=0.5)
FEW_DIGITS = SMALL.replace(train_size=100, epochs=60)
AUGMENTED = with_preset(FEW_DIGITS, "gentle")
DEEP = SMALL.replace(train_size=300, dense_depth=5, optimizer="sgd", learning_rate=0.02, epochs=10)
