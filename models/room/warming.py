"""Getting ready for a talk: what to train ahead, and whether this machine is fit for it."""

import os
import shutil
from collections.abc import Iterable
from typing import NamedTuple

import psutil

from models.config.experiment import Experiment
from models.config.scene import every_combination
from models.home import atomic_write, folder
from models.lessons.parts import Lesson
from models.scheduling.addresses import local_addresses

_GIGABYTE = 2**30


class Check(NamedTuple):
    fine: bool
    text: str


def needed(lessons: Iterable[Lesson], *, switches: bool = True) -> list[Experiment]:
    wanted = every_combination() if switches else []
    for lesson in lessons:
        wanted += [*lesson.experiments(), *lesson.playground]
    return list(dict.fromkeys(wanted))


def check_store() -> Check:
    probe = folder("room") / "probe"
    try:
        with atomic_write(probe) as file:
            file.write(b"?")
        probe.unlink(missing_ok=True)
        free = shutil.disk_usage(probe.parent).free / _GIGABYTE
    except OSError as error:
        return Check(False, f"Nothing can be saved in {probe.parent.parent}: {error.strerror}.")
    return _check(free >= 1, f"{free:,.1f} GB of disk is free.", "Clear at least 1 GB.")


def check_machine() -> list[Check]:
    cores, memory = os.process_cpu_count() or 1, psutil.virtual_memory().available / _GIGABYTE
    addresses, battery = local_addresses(), getattr(psutil, "sensors_battery", lambda: None)()
    checks = [
        check_store(),
        _check(cores >= 2, f"Processor cores: {cores}.", "With one, pages stall while anything trains."),
        _check(memory >= 2, f"{memory:,.1f} GB of memory is free.", "Close other programs."),
        Check(True, f"This computer is on a network, as {addresses[0]}.")
        if addresses
        else Check(False, "This computer is on no network. You can present, but guests cannot join."),
    ]
    if battery:
        source = "mains power" if battery.power_plugged else f"battery, at {battery.percent:.0f}%"
        checks.append(
            _check(battery.power_plugged, f"Running on {source}.", "Plug it in: training drains it.")
        )
    return checks


def _check(fine: bool, fact: str, remedy: str) -> Check:
    return Check(bool(fine), fact if fine else f"{fact} {remedy}")
