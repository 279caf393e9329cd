"""The sample photos that Augment offers."""

from pathlib import Path

FOLDER = Path(__file__).parent / "photos"
LONGEST_SIDE = 512

CREDITS = {
    "cat": "Chelsea the cat, by Stefan van der Walt. CC0.",
    "coffee": "By Rachel Michetti, courtesy of Pikolo Espresso Bar. CC0.",
    "rocket": "Falcon 9 carrying DSCOVR, by SpaceX. Public domain.",
}


def sample_path(name: str) -> Path:
    return FOLDER / f"{name}.jpg"
