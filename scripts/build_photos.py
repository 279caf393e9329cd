"""Rebuild Augment's sample photos from scikit-image's, which are CC0 or in the public domain.

pip install --no-deps --target /tmp/photos scikit-image
python -m scripts.build_photos /tmp/photos/skimage/data
"""

import argparse
from pathlib import Path

from models.augment.samples import LONGEST_SIDE, sample_path
from models.data.pictures import read_picture

SOURCES = {"cat": "chelsea.png", "coffee": "coffee.png", "rocket": "rocket.jpg"}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    for name, source in SOURCES.items():
        picture = read_picture((folder / source).read_bytes(), longest_side=LONGEST_SIDE)
        picture.save(sample_path(name), quality=88, optimize=True)
