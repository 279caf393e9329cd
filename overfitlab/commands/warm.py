"""Before a talk: check the machine, and train all that the lessons and the five switches can show."""

import argparse

from models.errors import InputError
from models.lessons.course import LESSONS, lesson_numbered
from models.results import Run
from models.room.warming import check_machine, needed
from models.scheduling.runner import Runner
from models.words import count
from overfitlab.output import progress_bar


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lesson", nargs="+", action="extend", metavar="N", help="Only these lessons.")
    parser.add_argument("--no-switches", action="store_true", help="Leave out the playground's 32 runs.")
    parser.add_argument(
        "--cluster", default="", metavar="ADDRESS", help="The cluster that the talk will use."
    )


def run(arguments: argparse.Namespace) -> None:
    lessons = list(dict.fromkeys(map(lesson_numbered, arguments.lesson or map(str, LESSONS))))
    for check in check_machine():
        print(f"{'ok  ' if check.fine else 'NOTE'}  {check.text}", flush=True)
    groups = {} if arguments.no_switches else {"The playground's switches": needed([])}
    groups |= {f"Lesson {each.number}, {each.title}": needed([each], switches=False) for each in lessons}
    wanted = list(dict.fromkeys(each for group in groups.values() for each in group))

    with Runner(arguments.cluster) as runner, progress_bar(len(wanted), "Training") as bar:

        def show_progress(runs: list[Run]) -> None:
            bar.update(sum(each.progress for each in runs) - bar.n)
            if unsaved := next(
                (each.message for each in runs if each.state == "finished" and each.message), ""
            ):
                raise InputError(unsaved)
            done = {each.experiment for each in runs if each.state == "finished"}
            for name in [name for name, group in groups.items() if done.issuperset(group)]:
                bar.write(f"ok    {name}: {count(len(groups.pop(name)), 'run')}.")

        runs = runner.run_all(wanted, show_progress)
        if lost := sum(not runner.cached(each) for each in wanted):
            raise InputError(
                f"{lost} runs did not fit in the cache. Raise OVERFITLAB_CACHE_MB and warm again."
            )
    cached, devices = sum(each.cached for each in runs), " and ".join(sorted({each.device for each in runs}))
    print(f"Ready: {len(runs)} runs from {devices}, {len(runs) - cached} trained now and {cached} cached.")
