"""Explain the curves in a training history."""

import argparse
import dataclasses
import json
import sys
import textwrap
from pathlib import Path

from models.config.experiment import SETTINGS
from models.diagnosis import report
from models.diagnosis.diagnosis import diagnose
from models.diagnosis.reading.reader import MAX_BYTES, read_history
from models.diagnosis.sketch import sketch
from models.early_stopping import EarlyStopping
from models.lessons.course import LESSONS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE [options]"
    parser.add_argument(
        "file", metavar="FILE", help="a CSV or JSON history, or what fit printed; - for standard input"
    )
    parser.add_argument(
        "--patience",
        metavar="N",
        default=str(report.PATIENCE),
        help="for the replay of early stopping (default: %(default)s)",
    )
    parser.add_argument("--min-delta", metavar="X", default="0", help="the least improvement that it counts")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(arguments: argparse.Namespace) -> int:
    patience = int(SETTINGS["patience"].parse(arguments.patience))
    min_delta = float(SETTINGS["min_delta"].parse(arguments.min_delta))
    with sys.stdin.buffer if arguments.file == "-" else Path(arguments.file).open("rb") as file:
        history = read_history(file.read(MAX_BYTES + 1))
    diagnosis = diagnose(history)
    stopping = EarlyStopping(patience, min_delta).replay(history.val_loss)
    if arguments.json:
        result = {
            "epochs": history.epochs,
            "best_epoch": history.best_epoch,
            "verdict": diagnosis.verdict,
            "explanation": diagnosis.explanation,
            "evidence": diagnosis.evidence._asdict(),
            "notes": [dataclasses.asdict(note) for note in diagnosis.notes],
            "early_stopping": {
                "patience": patience,
                "stopped_epoch": stopping.stopped_epoch or None,
                "restored_epoch": stopping.best_epoch or None,
            },
            "advice": report.ADVICE[diagnosis.verdict],
            "lessons": diagnosis.lessons,
            "remarks": history.remarks,
            "cannot_tell": report.CANNOT_TELL,
        }
        print(json.dumps(result))
        return 0
    print(sketch(history, diagnosis.evidence), end="\n\n")
    paragraphs = [
        f"{diagnosis.title}. {diagnosis.explanation}",
        *(f"{note.title}. {note.text}" for note in diagnosis.notes),
        f"Best epoch. {report.best_epoch_in_words(history)}",
        report.early_stopping_in_words(history, stopping),
        *(f"Reading the file. {remark}" for remark in history.remarks),
        f"What to try. {report.ADVICE[diagnosis.verdict]}",
    ]
    print(*(textwrap.fill(each, 80) for each in paragraphs), sep="\n\n")
    print("\nLessons, in the app that `overfitlab` opens:")
    for number in diagnosis.lessons:
        print(f"  {LESSONS[number].title:<26}/learn?lesson={number}")
    print("\nWhat a history alone cannot tell:")
    for limit in report.CANNOT_TELL:
        print(textwrap.fill(limit, 80, initial_indent="  - ", subsequent_indent="    "))
    return 0
