"""Asking for runs from a page, and showing them as they grow."""

import dataclasses
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from components.server.quotas import refused_for
from components.server.services import runner
from components.session.refresh import has_drifted, live_interval
from components.session.visitor import current_visitor
from components.text import plain, show_error
from models.config.experiment import Experiment
from models.results import Run
from models.scheduling.jobs import LONG_SECONDS, Job, Watch
from models.training.environment import unused_gpu_notice

_FIRST_POINT_WAIT = 0.2
_REPLAY_SECONDS = 5


@dataclass
class _Slot:
    watch: Watch
    approved: set[Experiment] = field(default_factory=set)
    replay_started: float = 0.0
    replayed: tuple[Experiment, ...] = ()


class Runs:
    """The runs that one panel waits for. Making it again under the same name replaces them.

    Short runs start at once. Long ones, or any with `ask`, wait for the button in `show_status`.
    `beside` are trained too if they are short, but the status does not speak of them.
    """

    def __init__(
        self,
        name: str,
        experiments: Sequence[Experiment],
        *,
        beside: Sequence[Experiment] = (),
        background: bool = False,
        ask: bool = False,
    ) -> None:
        self.name, self.experiments = name, list(experiments)
        self._slot: _Slot = st.session_state.setdefault(f"runs-{name}", _Slot(_new_watch(background)))
        self._refuse(refused_for(self._slot.watch, [*experiments, *beside]))
        held = self._slot.watch.jobs
        new = [each for each in self.experiments if each not in held and each not in self._slot.approved]
        self.estimate = runner().estimate(new)
        self.asking = self.estimate > (0 if ask else LONG_SECONDS)
        wanted = [
            each for each in self.experiments if not self.asking or each not in new or runner().cached(each)
        ]
        wanted += [each for each in beside if each in held or runner().estimate([each]) <= LONG_SECONDS]
        started = [job for job in runner().watch(self._slot.watch, wanted) if job.run.experiment not in held]
        self._slot.approved.clear()
        self._wait_for_first_point(started[:1])

    def run(self, experiment: Experiment) -> Run:
        """Its latest state; during a replay, as far as the replay has come."""
        job = self._slot.watch.jobs.get(experiment)
        run = job.run if job else Run(experiment, "stopped")
        if (
            (share := self._replayed_share()) < 1
            and experiment in self.experiments
            and run.state == "finished"
        ):
            shown = run.history[: 1 + int(share * len(run.history))]
            return dataclasses.replace(run, state="running", history=shown, progress=share, kept_epoch=0)
        return run

    @property
    def runs(self) -> list[Run]:
        return [self.run(each) for each in self.experiments]

    @property
    def finished(self) -> bool:
        return all(run.state == "finished" for run in self.runs)

    @property
    def active(self) -> bool:
        return self._replayed_share() < 1 or any(job.run.active for job in self._slot.watch.jobs.values())

    def live(self, draw: Callable[[], object], every: float = 0.2) -> None:
        """Call `draw` now, and again and again while anything trains. The whole page reruns at the end."""
        was_active = self.active
        interval = live_interval(every) if was_active else None

        @st.fragment(run_every=interval)
        def panel() -> None:
            if self.active != was_active or (interval and has_drifted(interval, every)):
                st.rerun()
            draw()

        panel()

    def replay(self) -> None:
        self._slot.replay_started, self._slot.replayed = time.monotonic(), tuple(self.experiments)

    def show_status(self) -> None:
        """One row: progress and Stop, or where the results came from and how to see them again."""
        runs = self.runs
        if failed := [run for run in runs if run.state == "failed"]:
            show_error(failed[0].message)
        with st.container(horizontal=True, vertical_alignment="center"):
            if self.asking:
                st.markdown(f":material/schedule: This will take {duration(self.estimate)}.", width="content")
                self._button("Train", "play_arrow", self._resume, type="primary")
            elif any(run.active for run in runs):
                done = sum(run.progress if run.active else 1 for run in runs) / len(runs)
                st.progress(min(1.0, done), self._progress_text(runs))
                self._button("Stop", "stop", self._stop)
            elif not self.finished:
                st.caption(
                    "Not trained." if failed else "Stopped. These curves are unfinished.", width="stretch"
                )
                self._button("Try again" if failed else "Train again", "play_arrow", self._resume)
            elif runs:
                st.caption(plain(_origin(runs)), width="stretch")
                self._button("Replay", "replay", self.replay)
                times = [run.seconds for run in runs]
                seconds = max(*times, sum(times) / max(1, len(runner().pool.ready)))
                label = "Retrain live" + (f" ({duration(seconds)})" if seconds > LONG_SECONDS else "")
                self._button(label, "play_arrow", self._retrain)

    def _button(self, label: str, icon: str, action: Callable[[], None], **options: Any) -> None:
        st.button(
            label, f"{self.name}-{label}", on_click=action, icon=f":material/{icon}:", size="small", **options
        )

    def _progress_text(self, runs: list[Run]) -> str:
        running = [run for run in runs if run.state == "running"]
        if self._replayed_share() < 1:
            return f"Replay of a finished run: epoch {len(running[0].history)}" if running else "Replay"
        if not running:
            if not runner().pool.ready:
                return "Starting the trainer, which takes a few seconds…"
            queued = next(run for run in runs if run.active)
            place = runner().place(self._slot.watch.jobs[queued.experiment])
            return f"Waiting for a worker: number {max(1, place)} in the queue"
        run = running[0]
        if len(runs) > 1:
            return (
                f"Training on {run.device}: {sum(not each.active for each in runs)} of {len(runs)} runs done"
            )
        return f"Training on {run.device}: epoch {len(run.history)} of {run.experiment.epochs}"

    def _replayed_share(self) -> float:
        if self._slot.replayed != tuple(self.experiments):
            return 1
        return min(1, (time.monotonic() - self._slot.replay_started) / _REPLAY_SECONDS)

    def _stop(self) -> None:
        self._slot.replayed = ()
        runner().stop(self._slot.watch)

    def _resume(self) -> None:
        watch = self._slot.watch
        watch.jobs = {e: job for e, job in watch.jobs.items() if job.run.state not in ("stopped", "failed")}
        self._slot.approved = set(self.experiments)
        st.rerun()

    def _retrain(self) -> None:
        watch = self._slot.watch
        if refused := refused_for(watch, self.experiments, fresh=True):
            st.toast(plain(next(iter(refused.values()))), icon=":material/error:", duration="long")
        else:
            runner().watch(watch, [*self.experiments, *watch.jobs], fresh=self.experiments)

    def _refuse(self, reasons: dict[Experiment, str]) -> None:
        failed = {each: Job(Run(each, "failed", message=reason)) for each, reason in reasons.items()}
        self._slot.watch.jobs = self._slot.watch.jobs | failed

    def _wait_for_first_point(self, jobs: list[Job]) -> None:
        """A warm worker's first epoch comes sooner than the first refresh would, so send it with the page."""
        deadline = time.monotonic() + _FIRST_POINT_WAIT
        while time.monotonic() < deadline and any(
            job.run.state == "running" and not job.run.history for job in jobs
        ):
            time.sleep(0.005)


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"about {max(5, 5 * round(seconds / 5))} seconds"
    return f"about {seconds / 60:.0f} minutes" if seconds < 5400 else f"about {seconds / 3600:.1f} hours"


def _origin(runs: list[Run]) -> str:
    cached, device = sum(run.cached for run in runs), runs[0].device
    if cached == len(runs):
        return f"Cached: trained earlier on {device}."
    took = (
        f" in {runs[0].seconds:.1f} s"
        if len(runs) == 1
        else f"; {cached} of {len(runs)} runs were cached" * bool(cached)
    )
    unsaved = next((run.message for run in runs if run.message), "")
    return f"Trained on {device}{took}. {unsaved} {unused_gpu_notice(device)}"


def _new_watch(background: bool) -> Watch:
    context = get_script_run_ctx()
    session = context.session_id if context else ""
    return Watch(
        current_visitor().id,
        background,
        lambda: runtime.exists() and runtime.get_instance().is_active_session(session),
    )
