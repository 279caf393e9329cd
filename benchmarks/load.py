"""A room of real clients against a shared server, which this starts on the loopback address.

    python -m benchmarks.load --clients 30 60 100

follow  the presenter steps through a warmed lesson; guests' pages follow, and they vote
learn   guests take that lesson on its own page: they predict, then move its controls
train   every guest trains something different, while the presenter flips switches
churn   guests arrive, start a long run and close the tab, while the presenter flips switches

Each client arrives as a phone does: it fetches the page and its files over six HTTP connections, which it
keeps open, and then opens its websocket. The clients share the machine with the server. They draw nothing, so
times end when a page has arrived.
"""

import argparse
import asyncio
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import AsyncExitStack
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import psutil

from benchmarks.browser import wait_until_idle
from benchmarks.phone import Phone
from models.config.experiment import Experiment
from models.config.links import View, to_query
from models.config.scene import SWITCHES, scene_of, with_switches
from models.lessons.course import LESSONS
from models.lessons.parts import Lesson
from models.room import votes
from models.room.slides import Slide, slides_of
from tests.server import ROOT, Server
from tests.tab import cookie_from, printed_links

MOST_CLIENTS = 100
MOST_SECONDS = 900  # for one scenario
SPREAD = 5  # seconds within which a room does as it is asked
CHURN_SECONDS = 60  # within which guests come and go
PAUSE = (4, 12)  # seconds between one guest's clicks
# What is timed → the percentile that has a target, and the target in seconds.
TARGETS = {
    "guest votes": (95, 1),
    "guest clicks in the lesson": (95, 1),
    "presenter steps": (95, 1),
    "guest's page answers": (95, 2),
    "presenter's first point": (100, 1),
}
FLIPPED = ("Dropout", "L2 regularisation", "Batch norm", "Augmentation")
FINISHED = "Trained on|Cached"
LONG = scene_of("fashion").replace(train_size=8000, epochs=100)  # as much as a guest may ask for
Times = dict[str, list[float]]


async def follow(host: Phone, guests: list[Phone], lesson: Lesson, times: Times) -> None:
    slides = slides_of(lesson.number, voting=True)
    await host.open("present", f"lesson={lesson.number}", until=f"1 of {len(slides)}")
    await asyncio.gather(*(guest.open("room", until="Following") for guest in guests))

    async def keep_up(guest: Phone, slide: Slide, pressed: float) -> None:
        shown = f"presenter. {slide.heading}\n", f"**{slide.position}**" if slide.position else ""
        await guest.until(lambda: all(each in guest.text for each in shown))
        times["guest's page follows a step"].append(time.perf_counter() - pressed)
        for letter in "AB" if slide.kind == "question" else "":  # a vote, and a change of mind
            await asyncio.sleep(random.uniform(0, SPREAD))
            times["guest votes"].append(
                await guest.use("button", f"**{letter}**", until=f"You voted {letter}")
            )

    async def step(number: int) -> None:
        while f"{number} of {len(slides)}" not in host.text:  # some steps have two halves
            times["presenter steps"].append(await host.use("button", "Next", until=""))

    for number, slide in list(enumerate(slides, 1))[1:9]:
        pressed = time.perf_counter()
        following = (keep_up(guest, slide, pressed) for guest in guests)
        await asyncio.gather(step(number), asyncio.sleep(6), *following)
        if slide.kind == "tally":
            await host.until(rf"\*\*B\*\*.*\*\*{len(guests)} votes?\*\*")


async def learn(host: Phone, guests: list[Phone], lesson: Lesson, times: Times) -> None:
    control = next(each for each in lesson.controls if len(each.positions) > 1)
    kind = "slider" if len(control.positions) > 5 else "button_group"

    async def take(guest: Phone) -> None:
        await asyncio.sleep(random.uniform(0, SPREAD))
        clicks = times["guest clicks in the lesson"]
        clicks.append(await guest.open("learn", f"lesson={lesson.number}", until="Your prediction"))
        await asyncio.sleep(random.uniform(*PAUSE))
        answer = {"string_value": lesson.options[0]}
        clicks.append(await guest.use("radio", "Your prediction", until="Take away", **answer))
        for position in [*control.positions][1:4]:
            await asyncio.sleep(random.uniform(*PAUSE))
            clicks.append(
                await guest.use(kind, control.label, until="", string_array_value={"data": [position]})
            )

    await asyncio.gather(*map(take, guests))


def link(experiment: Experiment) -> str:
    """To a run that nobody has trained."""
    unique = experiment.replace(seed=random.randrange(1, 2**31))
    return urlencode(to_query(View(unique, unique)))


async def flip(host: Phone, switch: str, times: Times) -> None:
    seconds = await host.open("", link(with_switches(switch)), until=rf"epoch [1-9]\d* of|{FINISHED}")
    times["presenter's first point"].append(seconds)
    await host.until(FINISHED)


async def train(host: Phone, guests: list[Phone], lesson: Lesson, times: Times) -> None:
    async def wait_for_run(guest: Phone) -> None:
        await asyncio.sleep(random.uniform(0, SPREAD))
        answers, asked, shown = times["guest's page answers"], time.perf_counter(), False
        query = link(with_switches(random.choice(list(SWITCHES))))
        answers.append(await guest.open("", query, until="Pin as baseline"))
        finished = asyncio.create_task(guest.until(FINISHED))
        while not (await asyncio.wait([finished], timeout=random.uniform(*PAUSE)))[0]:
            answers.append(
                await guest.use("checkbox", "Keras would print", until="", bool_value=(shown := not shown))
            )
        await finished
        times["guest's run finishes"].append(time.perf_counter() - asked)

    await host.open("", until=FINISHED)
    room = asyncio.gather(*map(wait_for_run, guests))
    for switch in FLIPPED:
        await asyncio.sleep(SPREAD)
        if not room.done():
            await flip(host, switch, times)
    await room


async def churn(host: Phone, guests: list[Phone], lesson: Lesson, times: Times) -> None:
    async def come_and_go(guest: Phone) -> None:
        await asyncio.sleep(random.uniform(0, CHURN_SECONDS))
        async with guest:
            times["page's files arrive"].append(guest.loading_seconds)
            started = "Waiting for a worker|Training on"
            times["guest's page answers"].append(
                await guest.open("", link(LONG), until=f"will take|{started}")
            )
            if "will take" in guest.text:
                await guest.use("button", "Train", until=started)
            await asyncio.sleep(random.uniform(1, SPREAD))

    await host.open("", until=FINISHED)
    room = asyncio.gather(*map(come_and_go, guests))
    for switch in FLIPPED * 2:  # until the last guest's run counts as unwatched
        await asyncio.sleep((CHURN_SECONDS + 20) / (2 * len(FLIPPED)))
        await flip(host, switch, times)
    await room


SCENARIOS = {"follow": follow, "learn": learn, "train": train, "churn": churn}


async def measure(server: Server, scenario: str, cookies: list[str], lesson: Lesson) -> bool:
    """Print one scenario's times, and say whether its targets hold. The first cookie is the presenter's."""
    times: Times = defaultdict(list)
    web, started, problem = psutil.Process(server.process.pid), time.perf_counter(), ""
    used = sum(web.cpu_times()[:2])
    try:
        async with asyncio.timeout(MOST_SECONDS), AsyncExitStack() as stack:
            host, *guests = phones = [Phone(server.url, each, MOST_SECONDS) for each in cookies]
            present = [host] if scenario == "churn" else phones
            await asyncio.gather(*map(stack.enter_async_context, present))
            times["page's files arrive"] += [each.loading_seconds for each in present]
            await SCENARIOS[scenario](host, guests, lesson, times)
    except (TimeoutError, ConnectionError, AssertionError) as error:
        problem = f"  FAILS: it did not finish ({error!r})"
    seconds, used = time.perf_counter() - started, sum(web.cpu_times()[:2]) - used
    print(f"\n{scenario}, {len(cookies) - 1} guests: {seconds:.0f} s; web process {used / seconds:.2f} cores")
    holds = not problem
    for name, values in times.items():
        verdict = ""
        if name in TARGETS:
            percentile, target = TARGETS[name]
            met = bool(np.percentile(values, percentile) <= target)
            verdict, holds = f"{'holds' if met else 'FAILS'}: {percentile}% within {target} s", holds and met
        median, most, worst = np.percentile(values, [50, 95, 100])
        figures = f"median {median:6.2f}, 95% {most:6.2f}, worst {worst:6.2f} s"
        print(f"  {name:<28}{len(values):5} × {figures}  {verdict}")
    print(problem, end="\n" * bool(problem), flush=True)
    return holds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "--clients", type=int, nargs="+", default=[30], metavar="N", help="Guests, up to 100."
    )
    parser.add_argument("--scenario", nargs="+", choices=SCENARIOS, default=list(SCENARIOS))
    parser.add_argument("--lesson", type=int, choices=LESSONS, default=8)
    arguments = parser.parse_args()
    if not all(0 < count <= MOST_CLIENTS for count in arguments.clients):
        parser.error(f"--clients must be from 1 to {MOST_CLIENTS}.")
    lesson, held = LESSONS[arguments.lesson], []
    with tempfile.TemporaryDirectory() as folder:
        os.environ["OVERFITLAB_HOME"] = str(Path(folder) / "home")
        warm = [sys.executable, "-m", "overfitlab", "warm", "--no-switches", "--lesson", str(lesson.number)]
        subprocess.run(warm, cwd=ROOT, check=True, timeout=MOST_SECONDS, stdout=subprocess.DEVNULL)
        with Server(folder, "--share", "--address", "127.0.0.1") as server:
            presenter, join = printed_links(server)
            for count in arguments.clients:
                cookies = [cookie_from(link) for link in [presenter, *[join] * count]]
                for scenario in arguments.scenario:
                    votes.clear(votes.current().audience)
                    wait_until_idle(server)
                    held.append(asyncio.run(measure(server, scenario, cookies, lesson)))
    sys.exit(0 if all(held) else 1)


if __name__ == "__main__":
    main()
