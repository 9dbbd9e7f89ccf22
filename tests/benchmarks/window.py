"""The window's speed: playing, dragging, typing and the many-ball views. Painting is included."""

import statistics
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from ballbowl_gui.app.document import Document
from ballbowl_gui.app.window import Window
from ballbowl_gui.jobs import finish
from ballbowl_gui.maths.constraints import Disc
from ballbowl_gui.maths.penalty import Penalty
from ballbowl_gui.maths.problems.catalogue import SURFACES
from ballbowl_gui.model import surface_choice
from ballbowl_gui.model.ball import Ball
from ballbowl_gui.model.built_in import BuiltIn
from ballbowl_gui.model.data import Data
from ballbowl_gui.model.lesson_io.reading import BUNDLED_LESSONS, read_lesson
from ballbowl_gui.model.scene import Lesson, opening_scene
from ballbowl_gui.model.tables import BUNDLED_DATA, from_file
from ballbowl_gui.model.typed import Typed
from tests.benchmarks.measure import BALLS, SEARCHING_BALLS, SIZE, cpu_per_frame, race, reference_race, timed, wait
from tests.samples import LONG_FORMULA, write_rows

LEFT = Qt.MouseButton.LeftButton


def settle(window):
    """Runs until nothing is left to do. Returns the time taken and the longest that the window was held."""
    began, longest = time.perf_counter(), 0
    while not window.frame_loop.is_idle:
        longest = max(longest, timed(lambda _: QApplication.processEvents()))
    return time.perf_counter() - began, longest


@contextmanager
def opened(*scenes, size=SIZE):
    window = Window(Document(Lesson(scenes)), size)
    window.setWindowFlag(Qt.WindowType.FramelessWindowHint)
    window.setFixedSize(*size)
    window.show()
    wait(0.3)
    settle(window)
    yield window
    window.document.mark_saved(window.document.lesson, Path("timed"))
    window.close()
    window.deleteLater()
    wait(0.05)


def playing(window, step):
    frames = []
    window.player.seek(max(0, step - 45))
    settle(window)
    window.frame_loop.frame_drawn.connect(lambda: frames.append(None))
    window.player.play()
    cost, rate = cpu_per_frame(lambda: len(frames))
    window.player.seek(step)
    return cost, f", {rate:.0f} fps"


def _is_on_screen(window):
    return window.stage.figure.simulation.scene is window.document.scene and not window.stage.figure.lacks_maths


def answer(window, gesture, repeats=25):
    """CPU time from a gesture to its frame on the screen."""

    def once(number):
        gesture(number)
        window.frame_loop.tick()
        while window.frame_loop.is_mid_frame or window.tasks.running or not _is_on_screen(window):
            window.frame_loop.tick()
        window.frame_loop.stop()
        QApplication.processEvents()

    return timed(once, repeats, time.process_time)


def dragging(window, widget, start, shift):
    QTest.mousePress(widget, LEFT, pos=start)
    cost = answer(window, lambda number: QTest.mouseMove(widget, start + shift * (number + 3)))
    QTest.mouseRelease(widget, LEFT, pos=start)
    window.document.undo()
    window.player.seek(window.document.scene.horizon)
    settle(window)
    return cost


def drag_start(window):
    x, y = window.stage.figure.surface.starts[0].spot
    return dragging(
        window, window.stage, QPoint(int(x * window.stage.scale), int(y * window.stage.scale)), QPoint(3, 2)
    )


def drag_slider(window, control):
    window.player.seek(window.document.scene.horizon)
    return dragging(window, control.slider, QPoint(control.slider.width() // 4, 8), QPoint(3, 0))


def drag_background(window):
    return dragging(window, window.stage, QPoint(700, 120), QPoint(3, 2))


def play(report, folder):
    with opened(reference_race()) as window:
        base, note = playing(window, 1_000)
        report.in_M("Playing, six balls at step 1,000", base, 1 / 5, note)
        window.presenter.start()
        cost, note = playing(window, 1_000)
        report.in_M("The same, presenting", cost, 1 / 5, note)
        settle(window)
        wait(1.2)
        report.row("Paused: share of a core", timed(lambda _: wait(1), clock=time.process_time) * 100, "%", 0.2)
    for step in (10_000, 99_900):
        with opened(reference_race(steps=min(2 * step, 100_000))) as window:
            cost, note = playing(window, step)
            report.row(f"Playing at step {step:,}, against step 1,000", cost / base, "×", 1.25, cost, note)
            report.in_M(f"Stepping back at step {step:,}", answer(window, lambda _: window.player.step(-1), 9))
    others = {
        "a typed formula": (reference_race(surface=Typed("(1-x)^2 + 100(y-x^2)^2")), 1 / 5),
        "a 1,000-character formula": (race(2_000, Typed(LONG_FORMULA)), None),
        "spam": (race(2_000, _spam(), show=("fit",)), 1 / 5),
        "24 balls": (
            race(
                2_000, BuiltIn("beale"), balls=tuple(replace(b, start=(i / 8, -1.5)) for i, b in enumerate(BALLS * 4))
            ),
            None,
        ),
        "3-D": (reference_race(show=("3d",)), 1),
        "arrows and the slice": (reference_race(show=("arrows", "slice")), None),
    }
    for name, (scene, target) in others.items():
        with opened(scene) as window:
            cost, note = playing(window, 1_000)
            report.in_M(f"Playing, {name}", cost, target, note)
    with opened(reference_race(), size=(3840, 2160)) as window:
        cost, note = playing(window, 1_000)
        report.in_M("Playing at 3840×2160", cost, None, note)


def _spam():
    return Data(finish(from_file(BUNDLED_DATA["spam"])), "logistic", ("you", "remove"), "type")


def drag(report, folder):
    for name in ("bowl", "himmelblau"):
        with opened(race(200, BuiltIn(name))) as window:
            report.in_M(f"Dragging the start, {name}", drag_start(window), 1.5)
            report.in_M(
                f"Dragging α, {name}",
                drag_slider(window, window.sidebar.balls.controls.parameter_controls["alpha"]),
                1.5,
            )
            if name == "bowl":
                report.in_M("Dragging κ", drag_slider(window, window.sidebar.surface.parameter_controls["lambda1"]), 2)
            report.in_M(f"Panning, {name}", drag_background(window), 2)
    with opened(race(200, show=("3d",))) as window:
        window.player.seek(200)
        report.in_M("Orbiting in 3-D", drag_background(window), 2)
    with opened(race(100_000, balls=BALLS * 4)) as window:
        report.in_M("Dragging the start, 24 balls and 100,000 steps", drag_start(window))


def searches(report, folder):
    with opened(race(2_000, balls=SEARCHING_BALLS)) as window:
        cost, note = playing(window, 1_000)
        report.in_M("Playing, six searching balls", cost, 1 / 5, note)
    for name in ("bowl", "himmelblau", "rosenbrock"):
        with opened(race(200, BuiltIn(name), balls=SEARCHING_BALLS, selected=1)) as window:
            report.in_M(f"Dragging the start, six searching balls, {name}", drag_start(window), 1.5)
            c1 = window.sidebar.balls.controls.parameter_controls["c1"]
            report.in_M(f"Dragging c₁, {name}", drag_slider(window, c1), 1.5)
    bfgs = race(300, BuiltIn("himmelblau"), balls=(Ball("bfgs"),))
    with opened(replace(bfgs, show=("swarm",))) as window:
        cost, note = playing(window, 45)
        report.in_M("Playing a BFGS swarm of 10,000", cost, 1, note)
    for ball in (Ball("bfgs"), SEARCHING_BALLS[0]):
        with opened(replace(bfgs, balls=(ball,))) as window:
            window.document.edit(window.document.scene.showing("basins"))
            total, longest = settle(window)
            name = f"The basins of {ball.method} with its {ball.declaration.search} search"
            report.in_M(name, total, 100, f", longest pause {1e3 * longest:.0f} ms")


def course(report, folder):
    disc = replace(BuiltIn("bowl"), penalty=Penalty(lasso=0.3, constraint=Disc(1.0)))
    with opened(race(200, disc, balls=(*BALLS[:5], Ball("fista")))) as window:
        report.in_M("Dragging the start, with a lasso and a disc", drag_start(window), 1.5)
        for name in ("lasso", "radius"):
            control = getattr(window.sidebar.surface.penalty, name)
            report.in_M(f"Dragging the {name}", drag_slider(window, control), 2)
    for name, scene in (("the opening race", opening_scene()), ("spam", race(200, _spam()))):
        with opened(scene) as window:
            window.tuner.start()
            window.frame_loop.wake()
            total, longest = settle(window)
            report.in_M(f"Tune All, {name}", total, None, f", longest pause {1e3 * longest:.0f} ms")


def _proof_arrival(window, scene):
    """From the frame that shows a new run to the one that shows its proof, and the longest hold meanwhile."""
    answer(window, lambda _: window.document.edit(scene), 1)
    window.player.simulation.work_until(float("inf"))
    window.frame_loop.wake()
    arrival = settle(window)
    assert window.player.simulation.results()[0].proof
    return arrival


def proofs(report, folder):
    alone = {"balls": (Ball("gd"),), "panels": ("gap", "least_gradient")}
    with opened(race(200)) as window:
        arrivals = {
            name: _proof_arrival(window, race(None, BuiltIn(name), **alone)) for name in SURFACES if name != "bowl"
        }
        slowest = max(arrivals, key=arrivals.get)
        report.in_M("A proof's arrival, on the slowest built-in surface", arrivals[slowest][0], 30, f", {slowest}")
        for name, scene in (
            ("100,000 steps", race(100_000, **alone)),
            ("a 1,000-character formula", race(200, Typed(LONG_FORMULA), **alone)),
        ):
            total, longest = _proof_arrival(window, scene)
            report.in_M(f"A proof's arrival, {name}", total, None, f", longest pause {1e3 * longest:.0f} ms")
    with opened(race(200, Typed("exp(x + 3y - 0.1) + exp(x - 3y - 0.1) + exp(-x - 0.1)"))) as window:
        alpha = window.sidebar.balls.controls.parameter_controls["alpha"]
        report.in_M("Dragging GD's α, a typed convex formula", drag_slider(window, alpha), 1.5)


def typing(report, folder):
    for name, formula in (
        ("a short formula", "sin(3x)cos(y) + |x|/2 + 0.1y^2"),
        ("a 1,000-character one", LONG_FORMULA),
    ):
        with opened(race(200, Typed(formula))) as window:
            field = window.sidebar.surface.formula
            field.setCursorPosition(len(formula))
            QTest.keyClicks(field, "+0.")
            costs = []
            for digit in "1234567":
                window.frame_loop.wake()
                settle(window)  # the surface is made between frames, which the last one's runs would share
                costs.append(answer(window, lambda _, field=field, digit=digit: QTest.keyClick(field, digit), 1))
            cost = statistics.median(costs)
            report.in_M(f"A keystroke in {name}", cost, 6 if len(formula) < 100 else None)


def scenes(report, folder):
    for name, path in BUNDLED_LESSONS.items():
        lesson = finish(read_lesson(path))
        with opened(*lesson.scenes) as window:
            window.presenter.start()
            costs = []
            for index in range(1, len(lesson.scenes)):
                costs.append(answer(window, lambda _, index=index: window.document.go_to(index), 1))
                window.frame_loop.wake()
                settle(window)
            report.in_M(f"Changing scene in {name}: the slowest", max(costs), 10)


def crowds(report, folder):
    himmelblau = race(300, BuiltIn("himmelblau"), balls=(Ball("momentum"),))
    with opened(replace(himmelblau, show=("swarm",), swarm=100_000)) as window:
        cost, note = playing(window, 45)
        report.in_M("Playing a swarm of 100,000", cost, 1, note)
    for view in ("basins", "map"):
        with opened(himmelblau) as window:
            window.document.edit(himmelblau.showing(view))
            total, longest = settle(window)
            report.in_M(f"The {view}, 200×200 at 300 steps", total, 100)
            report.in_M(f"The {view}: longest pause", longest, 4)


def data(report, folder):
    with opened(race(200)) as window:
        drawn = []
        window.frame_loop.frame_drawn.connect(lambda: drawn.append(window.stage.figure.simulation.scene))

        def load(path, model, features, target):
            surface_choice._shared.clear()
            arrive = lambda table: window.importer.set_surface(Data(table, model, features, target, True))  # noqa: E731
            first = timed(lambda _: window.tasks.start("data", "Reading", from_file(path), arrive))
            began, longest = time.perf_counter(), first
            while window.tasks.running or not drawn or drawn[-1] is not window.document.scene:
                longest = max(longest, timed(lambda _: QApplication.processEvents()))
            total = first + time.perf_counter() - began
            window.document.undo()
            window.player.seek(0)
            settle(window)
            return total, longest

        report.in_M("Opening spam", load(BUNDLED_DATA["spam"], "logistic", ("you", "remove"), "type")[0], 50)
        times = {}
        for rows in (20_000, 200_000):
            path = write_rows(Path(folder) / f"{rows}.csv", rows)
            times[rows], longest = load(path, "logistic", ("dose",), "cured")
            report.in_M(f"Opening {rows:,} rows", times[rows])
            report.in_M(f"Opening {rows:,} rows: longest pause", longest)
        report.row("Ten times the rows takes", times[200_000] / times[20_000], "×", 10)


GROUPS = {
    "play": play,
    "drag": drag,
    "searches": searches,
    "course": course,
    "proofs": proofs,
    "typing": typing,
    "scenes": scenes,
    "crowds": crowds,
    "data": data,
}
