"""`overfitlab dataset PATH`: check and import a collection."""

import argparse
import json
from typing import Any

import numpy as np

from models.data import catalog
from models.data.building import Options
from models.data.collection import Collection
from models.data.dataset import PART_NAMES
from models.data.importing import import_path
from models.data.limits import LARGEST_SIDE, SMALLEST_SIDE
from overfitlab.output import counted_progress

_LISTED = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s PATH [options]"
    parser.add_argument(
        "path", metavar="PATH", help="a zip or folder with a sub-folder per class, or an .npz"
    )
    sizes = f"the side in pixels, {SMALLEST_SIDE} to {LARGEST_SIDE} (default: the pictures' own, up to 64)"
    parser.add_argument("--size", type=int, metavar="N", help=sizes)
    tone = parser.add_mutually_exclusive_group()
    tone.add_argument("--colour", action="store_const", const=True, help="store in colour")
    tone.add_argument("--grey", action="store_const", const=False, dest="colour", help="store in grey")
    parser.add_argument("--json", action="store_true", help="print the whole report as one JSON object")


def run(arguments: argparse.Namespace) -> int:
    with counted_progress("Reading", " pictures") as progress:
        collection = import_path(arguments.path, Options(arguments.size, arguments.colour), progress)
    summary = _summary(collection)
    print(json.dumps(summary) if arguments.json else _as_text(summary))
    return 0


def _summary(collection: Collection) -> dict[str, Any]:
    dataset, report = catalog.load(collection.name), collection.report()
    return {
        "name": collection.name,
        "title": collection.title,
        "size": collection.side,
        "colour": collection.colour,
        "classes": dict(zip(dataset.classes, np.bincount(dataset.labels).tolist(), strict=True)),
        "split": dict(zip(PART_NAMES, np.bincount(dataset.parts).tolist(), strict=True)),
        "skipped": [each._asdict() for each in report.skipped],
        "duplicates": [[file for _, file in group] for group in report.duplicates],
        "moved": report.moved,
    }


def _as_text(summary: dict[str, Any]) -> str:
    size, tone = summary["size"], "colour" if summary["colour"] else "grey"
    lines = [f"{summary['title']}: {sum(summary['classes'].values()):,} pictures, {size}×{size}, {tone}"]
    lines.append("Split: " + ", ".join(f"{count:,} {part}" for part, count in summary["split"].items()))
    sections = {
        "Classes": [f"{name}: {count:,}" for name, count in summary["classes"].items()],
        "Skipped": [f"{each['file']}: {each['reason']}" for each in summary["skipped"]],
        "Groups of duplicates, each kept within one split": [
            ", ".join(group[:3]) + (", …" if group[3:] else "") for group in summary["duplicates"]
        ],
    }
    for heading, entries in sections.items():
        if entries:
            lines += [f"{heading} ({len(entries):,})", *(f"  {entry}" for entry in entries[:_LISTED])]
        if entries[_LISTED:]:
            lines.append(f"  and {len(entries) - _LISTED:,} more; --json lists them all")
    if summary["moved"]:
        lines.append(f"Copies that left their given split to join their twins: {summary['moved']:,}")
    return "\n".join([*lines, f"Train on it: overfitlab train --dataset {summary['name']}"])
