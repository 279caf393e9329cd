"""`overfitlab augment`: write random transforms of a picture, at its full size."""

import argparse
import itertools
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tqdm import tqdm

from models.augment.draws import epoch_draws, inactive
from models.augment.files import drawn_png, notes, picture_names, to_array
from models.config.experiment import SETTINGS, TRANSFORMS, Experiment
from models.config.presets import PRESETS
from models.data.pictures import MAX_BYTES, read_picture
from models.errors import InputError
from overfitlab.flags import add_flags, given_settings

USUAL_COUNT, MAX_COUNT = 8, 100_000
_PIXELS_AT_ONCE = 50_000_000  # over all threads, which bounds the memory that their pictures take


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s PICTURE --out DIR [options]"
    parser.add_argument("picture", type=Path, metavar="PICTURE")
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="Where to write. No file there is replaced."
    )
    parser.add_argument(
        "--count",
        type=int,
        metavar="N",
        help=f"How many draws. Default: {USUAL_COUNT}, or 1 with no transform.",
    )
    parser.add_argument("--seed", metavar="N", help="The same seed gives the same draws. Default: 0.")
    parser.add_argument(
        "--preset",
        choices=[name.replace(" ", "-") for name in PRESETS],
        default="none",
        help="A set of transforms to start from. Shares below are fractions: 0.1 is 10%%.",
    )
    add_flags(parser, [SETTINGS[name] for name in (*TRANSFORMS, "fill")])


def run(arguments: argparse.Namespace) -> int:
    experiment = Experiment().replace(
        **PRESETS[arguments.preset.replace("-", " ")] | given_settings(arguments)
    )
    count = arguments.count
    if count is None:
        count = USUAL_COUNT if experiment.augmented else 1
    if not 1 <= count <= MAX_COUNT:
        raise InputError(f"--count must be from 1 to {MAX_COUNT:,}, not {count}.")
    if not arguments.picture.exists() or arguments.picture.is_dir():
        raise InputError(f"There is no file at {arguments.picture}. Give the path of one picture.")
    if arguments.out.exists() and not arguments.out.is_dir():
        raise InputError(f"{arguments.out} is a file. Give --out a folder.")
    with arguments.picture.open("rb") as file:
        picture = to_array(read_picture(file.read(MAX_BYTES + 1)))

    height, width, _ = picture.shape
    draws = epoch_draws(experiment, 1, count, picture.shape)
    arguments.out.mkdir(parents=True, exist_ok=True)
    prefix = _unused_prefix(arguments.out, arguments.picture.stem[:50])
    names, extras = picture_names(prefix, count), notes(prefix, experiment, draws, picture.shape)

    def write(name: str, content: bytes) -> None:
        with (arguments.out / name).open("xb") as file:
            file.write(content)

    def write_draw(index: int) -> None:
        write(names[index], drawn_png(picture, draws, index, experiment.fill))

    for name, content in extras.items():
        write(name, content)
    with ThreadPoolExecutor(
        max(1, min(os.process_cpu_count() or 1, _PIXELS_AT_ONCE // (height * width)))
    ) as pool:
        for index, _ in enumerate(
            tqdm(pool.map(write_draw, range(count)), total=count, unit="draw", leave=False, disable=None)
        ):
            tqdm.write(f"{names[index]}  {', '.join(draws.describe(index)) or 'unchanged'}")
    print(f"Wrote {count} of {width} x {height} pixels to {arguments.out}")
    if left_out := inactive(experiment, picture.shape):
        print(f"Left out, because the picture is grey: {', '.join(left_out)}")
    if extras:
        print("Each draw's values are in {}, and the Keras layers in {}".format(*extras))
    return 0


def _unused_prefix(folder: Path, stem: str) -> str:
    """A start for file names that keeps this run's files apart from all that is there."""
    taken = [path.name.casefold() for path in folder.iterdir()]
    prefixes = (stem if run == 1 else f"{stem}-run{run}" for run in itertools.count(1))
    return next(
        each for each in prefixes if not any(name.startswith(f"{each}-".casefold()) for name in taken)
    )
