"""`overfitlab export`: an experiment as a stand-alone Keras script."""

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
    parser.add_argument("--out", type=Path, metavar="FILE", help="A new file. Default: standard output.")
    help = f"Write your own collection, split and resized, to a folder {PREPARED!r} for the script to read."
    parser.add_argument("--pictures", action="store_true", help=help)
    add_experiment_flags(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.out and arguments.out.exists():
        raise InputError(f"There is something called {str(arguments.out)!r} already. Choose another name.")
    experiment = experiment_from(arguments, needs_data=False)
    planned = plan(experiment, outline(experiment.dataset))
    own, dataset = collection.find(experiment.dataset), planned.split.train.dataset
    code = script(planned, prepared=arguments.pictures)
    folder = arguments.out.parent if arguments.out else Path()
    if arguments.pictures:
        if not own:
            raise InputError(
                "--pictures is for your own collections. The script downloads public data itself."
            )
        if (folder / PREPARED).exists():
            raise InputError(
                f"There is something called {str(folder / PREPARED)!r} already. Use another folder."
            )
        for name, content in prepared_files(dataset):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
    elif own and not pictures_of(own, dataset).original:
        print(f"The script reads a folder called {PREPARED!r}. Add --pictures to write it.", file=sys.stderr)
    if arguments.out:
        folder.mkdir(parents=True, exist_ok=True)
        arguments.out.write_text(code, "utf-8")
    else:
        print(code, end="")
