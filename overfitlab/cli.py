"""Choose a command, and turn its failures into short messages."""

import argparse
import importlib
import io
import sys

from models.errors import InputError

# Only the chosen command's module is imported, so that each starts quickly.
COMMANDS = {
    "serve": "open the app in a browser (the default)",
    "train": "train one experiment",
    "sweep": "train every value of one or two settings, over seeds",
    "export": "write an experiment as a stand-alone Keras script",
    "augment": "write random transforms of a picture",
    "dataset": "check and import a collection of pictures",
    "fetch": "download CIFAR-10, full MNIST or full Fashion-MNIST",
    "diagnose": "explain the curves in a training history",
    "lessons": "list the lessons, or test their claims with --check",
    "warm": "before a talk: check the machine and train all that the lessons need",
    "worker": "lend this machine to a cluster",
}


def main() -> None:
    _write_utf8()
    words = sys.argv[1:]
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help")):
        words.insert(0, "serve")
    parser = argparse.ArgumentParser(
        prog="overfitlab", description="Watch real ConvNets overfit and recover."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, usage="%(prog)s [options]")
        if name == words[0]:
            module = importlib.import_module(f"overfitlab.commands.{name}")
            module.add_arguments(command)
    arguments = parser.parse_args(words)
    try:
        sys.exit(module.run(arguments))
    except (InputError, OSError) as error:
        parser.exit(2, f"overfitlab: {error}\n")
    except KeyboardInterrupt:
        parser.exit(130, "overfitlab: stopped.\n")


def _write_utf8() -> None:
    """Windows gives a pipe or a file a code page such as cp1252, which lacks our arrows and users' names."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
