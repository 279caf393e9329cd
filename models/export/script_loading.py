"""The part of a script that reads the data. It defines `x` and `y`, and the rows `pool`, `val` and `test`."""

import pprint
from dataclasses import dataclass, field

from models.data import collection
from models.export.own_pictures import Pictures, pictures_of, prepared_pictures
from models.plan import Plan

_KERAS = {"digits": "mnist", "fashion": "fashion_mnist", "fashion-mnist": "fashion_mnist"}

_PUBLIC = """\
(x, y), (x_test, y_test) = keras.datasets.{loader}.load_data()
x, y = np.concatenate([x, x_test]){channel}, np.concatenate([y, y_test]).ravel()
pool, test = np.split(np.arange(len(y)), [-len(y_test)])
"""
_HALVES = """\
# Half of the official test set validates, so that all the official training images can train.
val = np.sort(np.concatenate([test[y[test] == label][::2] for label in range(10)]))
test = np.setdiff1d(test, val)
"""

_READ = '''\
def read(path):
    """The middle of a picture, upright and on white."""
    picture = ImageOps.exif_transpose(Image.open(path))
    if picture.mode.startswith("I"):  # 16 bits
        picture = Image.fromarray((np.asarray(picture) >> 8).astype("uint8"))
    picture = ImageOps.fit(picture.convert("RGBA"), ({side}, {side}))
    white = Image.new("RGBA", picture.size, "white")
    return np.atleast_3d(Image.alpha_composite(white, picture).convert("{mode}"))
'''
_WALK = """\
found = []
for folder, (label, part) in FOLDERS.items():
    if not (ROOT / folder).is_dir():
        sys.exit(f"There is no folder {{ROOT / folder}}. Set ROOT to where the pictures are.")
    for name in sorted(glob.glob("**", root_dir=ROOT / folder, recursive=True)):{copies}
        with contextlib.suppress(OSError):  # not a picture, or a damaged one
            found.append((read(ROOT / folder / name), label, part))
x, y, parts = map(np.array, zip(*found))
pool, val, test = (np.flatnonzero(parts == part) for part in ("train", "validation", "test"))
"""
_SKIP_COPIES = """
        if pathlib.Path(folder, name).as_posix() in COPIES:
            continue"""


@dataclass(frozen=True)
class Loading:
    blocks: list[str]
    has_val: bool = True  # or else validation images come from the training pool
    to_cut: dict[str, int] = field(default_factory=dict)  # the sizes of sets that have no folder
    standard: tuple[str, ...] = ()
    imports: tuple[str, ...] = ()
    packages: tuple[str, ...] = ()


def loading_code(plan: Plan, prepared: bool) -> Loading:
    name, dataset = plan.experiment.dataset, plan.split.train.dataset
    if own := collection.find(name):
        pictures = prepared_pictures(dataset) if prepared else pictures_of(own, dataset)
        return _from_folder(pictures, own, dataset.classes)
    coloured = name == "cifar10"
    code = _PUBLIC.format(loader=_KERAS.get(name, name), channel="" if coloured else "[..., None]")
    if name in ("digits", "fashion"):
        code = "# The app holds a sample of this data set. Here the images are drawn from all of it.\n" + code
    return Loading([code + _HALVES * coloured], has_val=coloured)


def _from_folder(pictures: Pictures, own: collection.Collection, classes: tuple[str, ...]) -> Loading:
    names = f"ROOT = pathlib.Path({pictures.root!r})\n"
    if pictures.zipped:
        names = (
            "unpacked = tempfile.TemporaryDirectory()\nROOT = pathlib.Path(unpacked.name)\n"
            f'zipfile.ZipFile({pictures.root!r}, metadata_encoding="utf-8").extractall(ROOT)\n'
        )
    names += _assigned("CLASSES", list(classes))
    names += "# Each folder's class, as a place in CLASSES, and its set.\n"
    names += _assigned("FOLDERS", pictures.folders)
    if pictures.copies:
        names += "# These repeat other pictures, and could leak from training into validation or test.\n"
        names += _assigned("COPIES", pictures.copies)
    heif = pictures.needs_heif
    return Loading(
        [
            names + "register_heif_opener()\n" * heif,
            _READ.format(side=own.side, mode="RGB" if own.colour else "L"),
            _WALK.format(copies=_SKIP_COPIES * bool(pictures.copies)),
        ],
        to_cut=pictures.to_cut,
        standard=("contextlib", "glob", "pathlib", *("tempfile", "zipfile") * pictures.zipped),
        imports=(
            "from PIL import Image, ImageOps",
            *["from pillow_heif import register_heif_opener"] * heif,
        ),
        packages=("pillow", *["pillow-heif"] * heif),
    )


def _assigned(name: str, value: object) -> str:
    lines = pprint.pformat(value, width=106 - len(name), compact=True, sort_dicts=False)
    return f"{name} = " + lines.replace("\n", "\n" + " " * (len(name) + 3)) + "\n"
