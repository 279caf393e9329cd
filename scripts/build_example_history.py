"""Train a small ConvNet with plain Keras, and keep what `fit` prints as the example to explain.

python -m scripts.build_example_history
"""

import contextlib

import keras

from models.config.experiment import Experiment
from models.data.split import split
from models.diagnosis.report import EXAMPLE


def main() -> None:
    keras.utils.set_random_seed(0)
    sets = split(Experiment(dataset="fashion", train_size=1000))
    model = keras.Sequential(
        [
            keras.Input((28, 28, 1)),
            keras.layers.Rescaling(1 / 255),
            keras.layers.Conv2D(16, 3, activation="relu"),
            keras.layers.MaxPooling2D(),
            keras.layers.Conv2D(32, 3, activation="relu"),
            keras.layers.MaxPooling2D(),
            keras.layers.Flatten(),
            keras.layers.Dense(128, activation="relu"),
            keras.layers.Dense(10, activation="softmax"),
        ]
    )
    model.compile(keras.optimizers.Adam(0.003), "sparse_categorical_crossentropy", metrics=["accuracy"])
    validation = sets.val.images, sets.val.labels
    with EXAMPLE.open("w") as file, contextlib.redirect_stdout(file):
        model.fit(sets.train.images, sets.train.labels, validation_data=validation, epochs=30, verbose=2)


if __name__ == "__main__":
    main()
