"""Train one experiment in this process, through the same cache as the app."""

import argparse
import dataclasses
import math
import sys
import time

from models.diagnosis.diagnosis import diagnose_run
from models.errors import InputError
from models.network.marks import idle_marks, idle_marks_notice
from models.plan import Plan, plan
from models.results import Run
from models.storage import cache
from models.training.environment import unused_gpu_notice
from models.training.failures import explain
from models.words import show_interval
from overfitlab.flags import add_experiment_flags, experiment_from
from overfitlab.output import print_json, progress_bar

_ROWS = 12


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--test", action="store_true", help="Reveal the test score.")
    parser.add_argument("--no-cache", action="store_true", help="Train even if this run is cached.")
    parser.add_argument("--json", action="store_true", help="Print one JSON object.")
    add_experiment_flags(parser)


def run(arguments: argparse.Namespace) -> None:
    planned = plan(experiment_from(arguments))
    if idle := idle_marks(planned.experiment):
        print(idle_marks_notice(idle), file=sys.stderr)
    digest = planned.split.train.dataset.digest
    found = None if arguments.no_cache else cache.find(planned.experiment, digest, cache.known_engines())
    result = found or _train(planned, digest)
    if result.message:
        print(result.message, file=sys.stderr)
    if not result.cached and (notice := unused_gpu_notice(result.device)):
        print(notice, file=sys.stderr)
    diagnosis = diagnose_run(result)
    if arguments.json:
        report = {name: getattr(result, name) for name in ("cached", "device", "seconds", "kept_epoch")}
        report |= {"parameters": planned.parameters, "settings": vars(planned.experiment)}
        report |= {"verdict": diagnosis.verdict, "explanation": diagnosis.explanation}
        report["history"] = [vars(epoch) for epoch in result.history]
        if arguments.test:
            report |= {"test_loss": result.test_loss, "test_accuracy": result.test_accuracy}
        print_json(report)
        return
    how = "From the cache" if result.cached else f"Trained in {result.seconds:.1f} s"
    print(f"{how} ({result.device}). {planned.parameters:,} parameters, one seed.\n")
    _print_table(result)
    print(f"\n{diagnosis.explanation}")
    if diagnosis.verdict != "diverged":
        interval = show_interval(result.accuracy_interval)
        print(f"Validation accuracy at epoch {result.kept_epoch}: {interval} (95% interval).")
    if arguments.test:
        print(f"Test accuracy at epoch {result.kept_epoch}: {result.test_accuracy:.1%}.")


def _train(planned: Plan, digest: str) -> Run:
    with progress_bar(1, "Loading the trainer") as bar:

        def show_progress() -> bool:
            bar.update(training.progress - bar.n)
            return False

        try:
            from models.training.trainer import ENGINE, Training

            started, training = time.monotonic(), Training(planned, show_progress)
            bar.set_description_str(f"Training ({ENGINE})")
            bar.reset()
            for epoch in training.epochs():
                bar.set_postfix_str(f"epoch {epoch.epoch}, validation {epoch.val_accuracy:.1%}", False)
            result, details = training.finish()
        except Exception as error:
            raise InputError(explain(error)) from error
    cache.remember_engines([ENGINE])
    return cache.save(dataclasses.replace(result, seconds=time.monotonic() - started), details, digest)


def _print_table(result: Run) -> None:
    print("epoch  train loss  train accuracy  val. loss  val. accuracy")
    every = math.ceil(len(result.history) / _ROWS)
    for each in result.history:
        if each.epoch % every == 0 or each in (result.history[0], result.history[-1], result.best):
            print(
                f"{each.epoch:5}  {each.train_loss:10.4g}  {each.train_accuracy:14.1%}  {each.val_loss:9.4g}"
                f"{each.val_accuracy:15.1%}{'  lowest loss' if each is result.best else ''}"
            )
