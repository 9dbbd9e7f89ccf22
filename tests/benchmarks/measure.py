"""Clocks, the race that is timed, and the table of results."""

import statistics
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

from ballbowl_gui.jobs import finish
from ballbowl_gui.maths.engine.search.line_search import Search
from ballbowl_gui.model.ball import Ball
from ballbowl_gui.model.built_in import BuiltIn
from ballbowl_gui.model.lesson_io.reading import read_lesson
from ballbowl_gui.model.scene import Scene

SIZE = (1920, 1080)
REFERENCE_RACE = Path(__file__).with_name("race.toml")
BALLS = (Ball("gd"), Ball("momentum", given=(("batch", 4),)), *map(Ball, ("adagrad", "rmsprop", "sgd", "newton")))
SEARCHING_BALLS = (
    *(Ball("gd", search=each) for each in (Search.EXACT, Search.BACKTRACKING)),
    Ball("newton", search=Search.BACKTRACKING),
    *map(Ball, ("cg", "bfgs", "coordinate")),
)


def _built(scene):
    """As reading a lesson leaves it."""
    finish(scene.surface.building())
    return scene


def reference_race(**changes):
    """The race that defines M, and that the playing rows time."""
    return _built(replace(finish(read_lesson(REFERENCE_RACE)).scenes[0], **changes))


def race(steps, surface=None, **changes):
    """Six balls, two of them noisy, at a new step on every frame. Their step sizes suit any surface."""
    return _built(Scene(surface or BuiltIn("rosenbrock"), **{"balls": BALLS, "steps": steps, "speed": 60} | changes))


def python(*arguments):
    return subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True).stdout


def wait(seconds):
    from PySide6.QtCore import QEventLoop, QTimer

    loop = QEventLoop()
    QTimer.singleShot(int(1000 * seconds), loop.quit)
    loop.exec()


def cpu_per_frame(frames, seconds=1.0):
    """CPU seconds for each frame and frames a second, while the event loop runs. `frames()` counts them."""
    costs, rates = [], []
    for _ in range(3):
        count, cpu, wall = frames(), time.process_time(), time.perf_counter()
        wait(seconds / 2)
        drawn = max(1, frames() - count)
        costs.append((time.process_time() - cpu) / drawn)
        rates.append(drawn / (time.perf_counter() - wall))
    return statistics.median(costs), statistics.median(rates)


def timed(action, repeats=1, clock=time.perf_counter):
    """The median of several runs. The action is given the run's number."""
    times = []
    for number in range(repeats):
        began = clock()
        action(number)
        times.append(clock() - began)
    return statistics.median(times)


def _duration(seconds):
    if seconds is None:
        return ""
    return f"{1e3 * seconds:,.1f} ms" if seconds < 1 else f"{seconds:.2f} s"


class Report:
    """Prints the table a row at a time, and keeps the targets that were missed."""

    def __init__(self, M, pause_clock):
        self.M, self.pause_clock, self.missed = M, pause_clock, []
        print(f"M = {1e3 * M:.1f} ms\n\n| Work | Measured | Target | Time |\n|---|---|---|---|")

    def row(self, work, ratio, unit, target=None, seconds=None, note=""):
        missed = target is not None and ratio > target
        if missed:
            self.missed.append(f"{work} ({ratio:.3g}{unit})")
        goal = "" if target is None else f"≤ {target:.3g}{unit}"
        verdict = " MISSED" if missed else ""
        print(f"| {work} | {ratio:.3g}{unit}{verdict} | {goal} | {_duration(seconds)}{note} |", flush=True)

    def in_M(self, work, seconds, target=None, note=""):
        self.row(work, seconds / self.M, " M", target, seconds, note)
