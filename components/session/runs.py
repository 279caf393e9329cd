"""Asking for runs from a page, and showing them as they grow."""

import dataclasses
import functools
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from components.server.internals import is_connected, page_id, session_id
from components.server.quotas import refused_for
from components.server.services import runner
from components.session.refresh import has_drifted, live_interval
from components.session.visitor import current_visitor
from components.text import plain, show_error, toast_error
from models.config.experiment import Experiment
from models.results import Run
from models.scheduling.jobs import LONG_SECONDS, Watch
from models.training.environment import unused_gpu_notice

_FIRST_POINT_WAIT = 0.4
_REFRESH_SECONDS = 0.5  # a refresh costs the browser a tenth of a second, on cores that training shares
_REPLAY_SECONDS = 5


@dataclass
class _Panel:
    watch: Watch
    page: str = ""  # where it was last drawn
    approved: set[Experiment] = field(default_factory=set)
    replay_started: float = 0.0
    replayed: tuple[Experiment, ...] = ()


class Runs:
    """The runs that one panel waits for. Making it again under the same name replaces them.

    Short runs start at once. Long ones, or any with `ask`, wait for the button in `show_status`.
    `beside` are trained too if they are short, but `show_status` does not speak of them.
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
        self._panel = _panel_named(name, background)
        watch, approved = self._panel.watch, self._panel.approved
        runner().refuse(watch, refused_for(watch, [*experiments, *beside]))
        held = watch.runs
        agreed = {*held, *approved}
        self.estimate = runner().estimate(each for each in experiments if each not in agreed)
        self.asking = self.estimate > (0 if ask else LONG_SECONDS)
        wanted = [each for each in experiments if not self.asking or each in agreed or runner().cached(each)]
        wanted += [each for each in beside if each in agreed or runner().estimate([each]) <= LONG_SECONDS]
        runner().watch(watch, wanted)
        _release_on_other_pages(held.keys() - {*experiments, *beside})
        approved.clear()
        if started := [each for each in wanted if each not in held]:
            self._wait_for_first_point(started[0])
        self._first_phase = self._phase

    def run(self, experiment: Experiment) -> Run:
        """Its latest state; during a replay, as far as the replay has come."""
        run, share = self._panel.watch.run(experiment), self._replayed_share()
        if share < 1 and experiment in self.experiments and run.state == "finished":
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
        return self._replayed_share() < 1 or any(run.active for run in self._panel.watch.runs.values())

    @property
    def _phase(self) -> tuple[bool, bool]:
        """What a page may rely on outside `live`. A baseline can train on after the page's own runs."""
        return self.active, any(run.active for run in self.runs)

    def live(self, draw: Callable[[], object], every: float = _REFRESH_SECONDS) -> None:
        """Call `draw` now, and again and again while anything trains. The whole page reruns at the end."""
        interval = live_interval(every) if self.active else None

        @st.fragment(run_every=interval)
        def panel() -> None:
            if self._phase != self._first_phase or (interval and has_drifted(interval, every)):
                st.rerun()
            draw()

        panel()

    def replay(self) -> None:
        self._panel.replay_started, self._panel.replayed = time.monotonic(), tuple(self.experiments)

    def show_status(self) -> None:
        """One row: progress and Stop, or where the results came from and how to see them again."""
        runs = self.runs
        if failed := [run for run in runs if run.state == "failed"]:
            show_error(failed[0].message)
        with st.container(horizontal=True, vertical_alignment="center"):
            if self.asking:
                st.markdown(f":material/schedule: This will take {duration(self.estimate)}.", width="content")
                self._button("Train", "play_arrow", self.train, type="primary")
            elif any(run.active for run in runs):
                done = sum(run.progress if run.active else 1 for run in runs) / len(runs)
                st.progress(min(1.0, done), self._progress_text(runs))
                self._button("Stop", "stop", self._stop)
            elif not self.finished:
                st.caption(
                    "Not trained." if failed else "Stopped. These curves are unfinished.", width="stretch"
                )
                self._button("Try again" if failed else "Train again", "play_arrow", self.train)
            elif runs:
                st.caption(plain(_origin(runs)), width="stretch")
                self._button("Replay", "replay", self.replay)
                times = [run.seconds for run in runs]
                seconds = max(*times, sum(times) / max(1, runner().worker_count))
                self._button(_timed("Retrain live", seconds), "play_arrow", self._retrain)

    def show_baseline_status(self, baseline: Experiment) -> None:
        """One row for a baseline in `beside` that has not finished: why not, and how to stop or train it."""
        run = self.run(baseline)
        if baseline in self.experiments or run.state == "finished":
            return
        if run.active and any(each.active for each in self.runs):
            return  # the Stop in `show_status` ends both
        with st.container(horizontal=True, vertical_alignment="center"):
            if run.active:
                st.progress(
                    run.progress, f"Training the baseline: epoch {len(run.history)} of {baseline.epochs}"
                )
                self._button("Stop the baseline", "stop", self._stop)
                return
            if run.history:
                st.caption(f"The baseline stopped at epoch {len(run.history)} of {baseline.epochs}.")
            else:
                st.caption(f"The baseline has not been trained. {plain(run.message)}")
            label = _timed("Train the baseline", runner().estimate([baseline]))
            self._button(label, "play_arrow", lambda: self.train(baseline))

    def _button(self, label: str, icon: str, action: Callable[[], None], **options: Any) -> None:
        st.button(
            label, f"{self.name}-{label}", on_click=action, icon=f":material/{icon}:", size="small", **options
        )

    def _progress_text(self, runs: list[Run]) -> str:
        running = [run for run in runs if run.state == "running"]
        if self._replayed_share() < 1:
            return f"Replay of a finished run: epoch {len(running[0].history)}" if running else "Replay"
        if not running:
            if not runner().worker_count:
                return runner().delay
            queued = next(run for run in runs if run.active)
            place = runner().place(queued.experiment)
            return f"Waiting for a worker: number {max(1, place)} in the queue"
        run = running[0]
        if len(runs) > 1:
            done = [each for each in runs if not each.active]
            return f"Training on {run.device}: {len(done)} of {len(runs)} runs done"
        return f"Training on {run.device}: epoch {len(run.history)} of {run.experiment.epochs}"

    def _replayed_share(self) -> float:
        if self._panel.replayed != tuple(self.experiments):
            return 1
        return min(1, (time.monotonic() - self._panel.replay_started) / _REPLAY_SECONDS)

    def _stop(self) -> None:
        self._panel.replayed = ()
        runner().stop(self._panel.watch)

    def train(self, only: Experiment | None = None) -> None:
        runs = self._panel.watch.runs
        unfinished = {each for each, run in runs.items() if run.state in ("stopped", "failed")}
        runner().release(self._panel.watch, unfinished & {only} if only else unfinished)
        self._panel.approved = {only} if only else set(self.experiments)
        st.rerun()

    def _retrain(self) -> None:
        watch = self._panel.watch
        if refused := refused_for(watch, self.experiments, fresh=True):
            toast_error(next(iter(refused.values())))
        else:
            runner().watch(watch, [*self.experiments, *watch.runs], fresh=self.experiments)

    def _wait_for_first_point(self, experiment: Experiment) -> None:
        """A warm worker's first epoch comes sooner than the first refresh would, so send it with the page."""
        deadline = time.monotonic() + _FIRST_POINT_WAIT
        while time.monotonic() < deadline:
            run = self._panel.watch.run(experiment)
            if run.state != "running" or run.history:
                return
            time.sleep(0.005)


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"about {max(5, 5 * round(seconds / 5))} seconds"
    return f"about {seconds / 60:.0f} minutes" if seconds < 5400 else f"about {seconds / 3600:.1f} hours"


def _timed(label: str, seconds: float) -> str:
    return f"{label} ({duration(seconds)})" if seconds > LONG_SECONDS else label


def _origin(runs: list[Run]) -> str:
    cached, device = [run for run in runs if run.cached], runs[0].device
    if len(cached) == len(runs):
        return f"Cached: trained earlier on {device}."
    origin = f"Trained on {device}"
    if len(runs) == 1:
        origin += f" in {runs[0].seconds:.1f} s"
    elif cached:
        origin += f"; {len(cached)} of {len(runs)} runs were cached"
    unsaved = next((run.message for run in runs if run.message), "")
    return f"{origin}. {unsaved} {unused_gpu_notice(device)}"


def _panel_named(name: str, background: bool) -> _Panel:
    watch = Watch(current_visitor().id, background, functools.partial(is_connected, session_id()))
    panel = st.session_state.setdefault("run-panels", {}).setdefault(name, _Panel(watch))
    panel.page = page_id()
    return panel


def _release_on_other_pages(dropped: set[Experiment]) -> None:
    """What is dropped here must not train on unseen for a page that was left. A sweep keeps its runs."""
    for panel in st.session_state["run-panels"].values():
        if dropped and panel.page != page_id() and not panel.watch.background:
            runner().release(panel.watch, dropped)
