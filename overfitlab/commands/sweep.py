"""Train every value of one or two settings over several seeds, on all workers."""

import argparse
from typing import Any

from models.compare.findings import best_of, leaders, method, summary
from models.compare.repeats import METRICS, Lines, to_train, updated
from models.compare.sweep import Axis, Cell, Sweep
from models.compare.tables import comparison_rows
from models.config.experiment import Experiment
from models.data import catalog
from models.errors import InputError
from models.results import Run
from models.storage import cache
from overfitlab.flags import add_experiment_flags, experiment_from
from overfitlab.output import print_json, progress_bar


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--vary",
        action="append",
        required=True,
        metavar="SETTING=V1,V2,...",
        help="Any setting below, with its values. Give it twice for a grid.",
    )
    parser.add_argument("--seeds", type=int, default=3, metavar="N", help="Seeds for each value. Default: 3.")
    parser.add_argument("--cluster", default="", metavar="ADDRESS", help="Train on this Dask scheduler.")
    parser.add_argument("--test", action="store_true", help="Reveal the test score of the best value.")
    parser.add_argument("--json", action="store_true", help="Print one JSON object.")
    add_experiment_flags(parser)


def run(arguments: argparse.Namespace) -> None:
    sweep = Sweep(experiment_from(arguments), tuple(map(_axis, arguments.vary)), arguments.seeds)
    experiments = to_train(sweep.lines)
    runs = _cached(experiments, arguments.cluster) or _train(experiments, arguments.cluster)
    if all(each.state == "failed" for each in runs):
        raise InputError(runs[0].message)
    lines = updated(sweep.lines, {each.experiment: each for each in runs}.__getitem__)
    best = best_of(lines)
    if arguments.json:
        print_json(_report(sweep, lines, arguments.test))
    else:
        revealed = [lines[best].key] if best and arguments.test else []
        rows = comparison_rows(lines, best, revealed, settings=False)
        table = [{heading: heading for heading in rows[0]}, *rows]
        shown = [heading for heading in rows[0] if heading != "Status"]
        widths = {heading: max(len(row[heading]) for row in table) for heading in shown}
        for row in table:
            print("  ".join([*(row[h].ljust(widths[h]) for h in shown), row.get("Status", "")]).rstrip())
        print(f"\n{summary(lines)}\n{method(lines)}")
        print(f"{sum(each.cached for each in runs)} of {len(runs)} runs came from the cache.")
    if failed := [each for each in runs if each.state == "failed"]:
        raise InputError(f"{len(failed)} of {len(runs)} runs failed. {failed[0].message}")


def _axis(text: str) -> Axis:
    name, equals, values = text.partition("=")
    if not equals:
        raise InputError(f"--vary takes a setting and its values, such as dropout=0,0.5, not {text[:40]!r}.")
    axis = Axis.parse(name, values)
    if axis.setting.name == "dataset":
        return Axis(axis.setting, tuple(dict.fromkeys(catalog.name_for(str(each)) for each in axis.values)))
    return axis


def _cached(experiments: list[Experiment], cluster: str) -> list[Run]:
    """All of the runs or none: a finished sweep then needs no workers."""
    engines, runs = cache.known_engines(cluster), []
    for experiment in experiments:
        if not (found := cache.find(experiment, catalog.load(experiment.dataset).digest, engines)):
            return []
        runs.append(found)
    return runs


def _train(experiments: list[Experiment], cluster: str) -> list[Run]:
    from models.scheduling.runner import Runner

    with Runner(cluster) as runner, progress_bar(len(experiments), f"{len(experiments)} runs") as bar:
        return runner.run_all(
            experiments,
            lambda runs: bar.update(sum(each.progress if each.active else 1 for each in runs) - bar.n),
            keep_going=True,
        )


def _report(sweep: Sweep, lines: Lines, test: bool) -> dict[str, Any]:
    names = [axis.setting.name for axis in sweep.axes]
    values = {cell.name: dict(zip(names, cell.values, strict=True)) for cell in sweep.cells}
    tied = [values[name] for name in leaders(lines)]
    return {
        "vary": {axis.setting.name: axis.values for axis in sweep.axes},
        "seeds": sweep.seeds,
        "settings": vars(sweep.base),
        "cells": [{"values": values[cell.name], **_cell_report(cell, lines, test)} for cell in sweep.cells],
        "best": tied[0] if tied else None,
        "tied_with_best": tied[1:],
        "summary": summary(lines),
    }


def _cell_report(cell: Cell, lines: Lines, test: bool) -> dict[str, Any]:
    line, best = lines[cell.name], best_of(lines)
    if cell.obstacle:
        state = "impossible"
    elif line.complete:
        state = "finished"
    else:
        state = "diverged" if line.diverged else "failed"
    found: dict[str, Any] = {"state": state, "message": cell.obstacle or line.status}
    for metric in [*METRICS, "test_accuracy"] if test and cell.name == best else METRICS:
        estimate = line.estimate(metric)
        found |= {metric: estimate and estimate.mean, f"{metric}_margin": estimate and estimate.margin}
    lead = lines[best].minus(line) if best and line.complete else None
    found["within_noise_of_best"] = lead.within_noise if lead and lead.count > 1 else None
    found["runs"] = [
        {"seed": each.experiment.seed, "cached": each.cached, "device": each.device}
        | {"diverged": each not in line.scored, "kept_epoch": each.kept_epoch}
        | {metric: getattr(each.outcome, metric) for metric in METRICS}
        for each in line.runs
        if each.state == "finished"
    ]
    return found
