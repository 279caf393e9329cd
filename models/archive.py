"""Reading the store's NumPy archives. No byte is believed until its checksum has been."""

import zipfile
from collections.abc import Container
from pathlib import Path

import numpy as np

from models.errors import Damaged


def read_arrays(path: Path, only: Container[str] | None = None) -> dict[str, np.ndarray]:
    """By name, in the order in which they were written. Raises `Damaged`."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = {each.filename.removesuffix(".npy"): each for each in archive.infolist()}
            # The zip's index has no checksum. A comment in it is a damaged length, which hides members.
            if any(each.comment for each in members.values()):
                raise ValueError("The index is damaged.")
            return {
                name: _array(archive, member) for name, member in members.items() if not only or name in only
            }
    except Exception as error:  # altered bytes can fail anywhere in the zip and NumPy readers
        raise Damaged(path.name) from error


def _array(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> np.ndarray:
    with archive.open(member) as stream:
        array = np.lib.format.read_array(stream)
        if stream.read(1):  # the checksum is tested at the end, which a shrunken shape never reaches
            raise ValueError("The array is longer than its header says.")
        return array
