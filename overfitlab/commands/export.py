"""`overfitlab export`: an experiment as a stand-alone Keras script, on standard output."""

import argparse
import sys
from pathlib import Path

from models.data import collection
from models.errors import InputError
from models.export.outline import outline
from models.export.own_pictures import PREPARED, pictures_of, prepared_files
from models.export.script import script
from models.plan import plan
from overfitlab.flags import add_experiment_flags, experiment_from


def add_arguments(parser: argparse.ArgumentParser) -> None:
    help = f"Write your own collection to ./{PREPARED}, split and resized, and have the script read that."
    parser.add_argument("--pictures", action="store_true", help=help)
    add_experiment_flags(parser)


def run(arguments: argparse.Namespace) -> None:
    experiment = experiment_from(arguments, needs_data=False)
    planned = plan(experiment, outline(experiment.dataset))
    own, dataset = collection.find(experiment.dataset), planned.split.train.dataset
    if arguments.pictures:
        if not own:
            raise InputError(
                "--pictures is for your own collections. The script downloads public data itself."
            )
        if Path(PREPARED).exists():
            raise InputError(f"There is something called {PREPARED!r} here already. Use another folder.")
        for name, content in prepared_files(dataset):
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content)
    elif own and not pictures_of(own, dataset).original:
        print(f"The script reads a folder called {PREPARED!r}. Add --pictures to write it.", file=sys.stderr)
    sys.stdout.buffer.write(script(planned, prepared=arguments.pictures).encode())  # as Python reads it
