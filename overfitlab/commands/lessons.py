"""List the lessons, or test their claims on fresh seeds."""

import argparse

from models.config.experiment import SETTINGS, Experiment
from models.errors import InputError
from models.lessons.checking import LOOKS, STANDARD_ERRORS, Outcome, check
from models.lessons.course import LESSONS, lesson_numbered
from models.lessons.parts import Lesson
from models.lessons.trained import Trained
from models.scheduling.runner import Runner
from overfitlab.output import progress_bar

_MOST_SEEDS = 1000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--check", action="store_true", help="Train and test every claim; exit 1 if one fails."
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="The first seed. Default: 0.")
    parser.add_argument(
        "--seeds",
        type=int,
        metavar="N",
        help=f"Use exactly this many. Default: {LOOKS[0]}, and up to {LOOKS[-1]} for a claim that they "
        "leave open.",
    )
    parser.add_argument("--lesson", nargs="+", action="extend", metavar="N", help="Only these lessons.")


def run(arguments: argparse.Namespace) -> int:
    lessons = list(dict.fromkeys(map(lesson_numbered, arguments.lesson or map(str, LESSONS))))
    if not arguments.check:
        for lesson in lessons:
            print(f"{lesson.number:2}  {lesson.title:<26}{lesson.summary}")
        print("\nRun `overfitlab` and choose Learn to take them.")
        return 0
    looks = LOOKS if arguments.seeds is None else (arguments.seeds,)
    if not LOOKS[0] <= looks[-1] <= _MOST_SEEDS:
        raise InputError(f"--seeds must be from {LOOKS[0]} to {_MOST_SEEDS:,}; fewer cannot test a claim.")
    for seed in (arguments.seed, arguments.seed + looks[-1] - 1):
        SETTINGS["seed"].check(seed)
    print(
        f"Seeds from {arguments.seed}. A claim holds if its mean clears its bound by {STANDARD_ERRORS} "
        "standard errors."
    )
    with Runner() as runner:
        held = [each.holds for lesson in lessons for each in _check(lesson, arguments.seed, looks, runner)]
    print(f"\n{sum(held)} of {len(held)} claims hold.")
    return 0 if all(held) else 1


def _check(lesson: Lesson, seed: int, looks: tuple[int, ...], runner: Runner) -> list[Outcome]:
    def train(experiments: list[Experiment]) -> dict[Experiment, Trained]:
        with progress_bar(len(experiments), "Training") as bar:
            runs = runner.run_all(experiments, lambda runs: bar.update(sum(r.progress for r in runs) - bar.n))
        return {each.experiment: Trained(each, runner) for each in runs}

    print(f"\n{lesson.number}. {lesson.title}", flush=True)
    outcomes = check(lesson.claims, seed, train, looks)
    for each in outcomes:
        side = "inside" if each.standard_errors > 0 else "outside"
        room = (
            f"{abs(each.standard_errors):.1f} standard errors {side}"
            if each.spread
            else "the same on every seed"
        )
        print(
            f"  {'holds' if each.holds else 'FAILS'}  {each.claim.text}\n"
            f"         {each.mean:.2f} {each.claim.unit}, s.d. {each.spread:.2f} over {len(each.values)} "
            f"seeds (must be {each.claim.bounds}: {room})",
            flush=True,
        )
    return outcomes
