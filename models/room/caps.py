"""How much of a shared machine one guest may ask for. `data.limits` caps what they store."""

from collections.abc import Collection, Iterable

from models.config.experiment import Experiment
from models.errors import InputError
from models.plan import Plan, plan

# `refusals` holds runs to these seconds by the plan's estimate, and `overrun` by the time really used.
RUN_SECONDS = 60
RUN_PARAMETERS = 3_000_000
RUN_MEMORY = 2**30
RUNS_AT_ONCE = 60
SECONDS_AT_ONCE = 240

FILE_MEGABYTES = 50
UPLOAD_MEGABYTES = 100  # of one guest's uploads that wait in memory
ALL_UPLOADS_MEGABYTES = 1000
UPLOAD_FILES = 5000


def refusals(wanted: Iterable[Experiment], under_way: Collection[Experiment]) -> dict[Experiment, str]:
    """Why a guest who is already waiting for `under_way` may not start some of `wanted`."""
    taken = {each: planned.seconds for each in under_way if (planned := _planned(each))}
    refused = {}
    for experiment in wanted:
        if experiment in taken or not (planned := _planned(experiment)):
            continue
        if reason := _too_large(planned):
            refused[experiment] = reason + " The presenter can run larger ones."
        elif len(taken) >= RUNS_AT_ONCE or sum(taken.values()) + planned.seconds > SECONDS_AT_ONCE:
            refused[experiment] = (
                f"A guest may wait for {RUNS_AT_ONCE} runs or {SECONDS_AT_ONCE // 60} minutes of training at "
                "once. Try again when your other runs have finished."
            )
        else:
            taken[experiment] = planned.seconds
    return refused


def overrun(run_seconds: float, all_seconds: float) -> str:
    """Why a guest's run must end, after it has computed for so long, and all their runs together."""
    if run_seconds > RUN_SECONDS:
        return (
            f"This run was ended after {RUN_SECONDS} seconds, the most that a guest’s may take. "
            "Use fewer epochs, fewer images or a smaller network. The presenter can run larger ones."
        )
    if all_seconds > SECONDS_AT_ONCE:
        return (
            f"Your runs were ended after {SECONDS_AT_ONCE // 60} minutes of training, the most that a guest "
            "may use at once. Those that finished are kept, and you can try the rest again."
        )
    return ""


def _planned(experiment: Experiment) -> Plan | None:
    try:
        return plan(experiment)
    except InputError:
        return None  # the runner refuses it, and says why


def _too_large(planned: Plan) -> str:
    if planned.parameters > RUN_PARAMETERS:
        return (
            f"This network has {planned.parameters:,} parameters, and a guest’s may have {RUN_PARAMETERS:,}. "
            "Use fewer filters or a smaller dense head."
        )
    if planned.memory > RUN_MEMORY:
        return (
            f"This run needs about {planned.memory / 2**30:.1f} GB of memory, and a guest’s may use "
            f"{RUN_MEMORY / 2**30:g} GB. Use a smaller batch or smaller images."
        )
    if planned.seconds > RUN_SECONDS:
        return (
            f"This run would take about {planned.seconds:,.0f} seconds, and a guest’s may take "
            f"{RUN_SECONDS}. Use fewer epochs, fewer images or a smaller network."
        )
    return ""
