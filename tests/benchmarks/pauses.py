"""The longest that the window is held, with each kind of input at its limit."""

import gc
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from ballbowl_gui.export.request import Request
from ballbowl_gui.jobs import finish
from ballbowl_gui.maths.engine.search.line_search import Search
from ballbowl_gui.model.ball import Ball
from ballbowl_gui.model.built_in import BuiltIn
from ballbowl_gui.model.data import Data
from ballbowl_gui.model.lesson_io.reading import BUNDLED_LESSONS
from ballbowl_gui.model.preparation import preparing
from ballbowl_gui.model.scene import Lesson
from ballbowl_gui.model.tables import from_file
from ballbowl_gui.model.typed import Typed
from tests.benchmarks import pauses_for_files
from tests.benchmarks.measure import BALLS, SEARCHING_BALLS, race
from tests.benchmarks.watch import watching
from tests.benchmarks.window import LEFT
from tests.samples import COSTLY_FORMULA, LONG_FORMULA, nested, write_rows

CAPTIONS = {
    "100 nested brackets": "$" + nested(r"\left(1+", r"\right)", 100) + "$",
    "nested fractions, roots and scripts": " ".join(
        f"${nested(before, '}', 20)}$" for before in (r"\frac{1}{1+", r"\sqrt{", "x^{", r"\overbrace{")
    ),
    "250 formulas": " ".join(f"$x^{number}$" for number in range(100, 350)),
    "one formula of 2,000 characters": "$" + "x+" * 998 + "1$",
    "2,000 characters of words": "word " * 400,
}
FORMULAS = {
    "12 nested brackets": nested("1+x(", ")", 12, "1+x") + "+y^2",
    "99 nested brackets": nested("1+x(", ")", 99, "1+x") + "+y^2",
    "1,000 characters": LONG_FORMULA,
    "1,000 costly characters": COSTLY_FORMULA,
    "fine ripples": "sin(90x)sin(90y)+x^2/9",
}
VIEW_KEYS = "3ASMWV"
"""3-D, arrows, slice, map, swarm and basins."""
PANEL_KEYS = "JYTL"
"""Band, results, target and log-log."""


def _crowded(surface, steps, batch):
    """24 different balls, the selected one with a batch."""
    kinds = (Ball("adam", given=(("batch", batch),), average="uniform"), *BALLS[1:])
    balls = tuple(replace(ball, start=(number / 16, -0.5)) for number, ball in enumerate(kinds * 4))
    return race(steps, surface, balls=balls, swarm=200_000)


def _large_fit(folder):
    path = Path(folder) / "rows.csv"
    surface = Data(finish(from_file(write_rows(path, 200_000))), "logistic", ("dose",), "cured", True)
    finish(surface.building())
    return surface


def _drag(watch, start):
    stage = watch.window.stage
    watch.do(lambda: QTest.mousePress(stage, LEFT, pos=start), 0)
    for move in range(1, 6):
        watch.do(partial(QTest.mouseMove, stage, start + QPoint(9, 6) * move), 0.1)
    watch.do(lambda: QTest.mouseRelease(stage, LEFT, pos=start), 0.7)


def _captions(case, folder):
    for name, caption in CAPTIONS.items():
        with case(f"a caption of {name}") as watch:
            watch.show(race(200, caption=caption, title=name), 5)


def _formulas(case, folder):
    for name, formula in FORMULAS.items():
        with case(f"typing a formula of {name}") as watch:
            watch.show(race(200, Typed("x^2+y^2")))
            field = watch.window.sidebar.surface.formula
            field.setFocus()
            field.selectAll()
            watch.complete(partial(field.insert, formula))
            watch.press("+", "1", seconds=0.2)
            watch.complete(lambda: None)
            watch.press("Return")
        with case("the same: panning, and 3-D") as watch:
            watch.window.stage.setFocus()
            _drag(watch, QPoint(700, 120))
            watch.press("3")


def _costly_views(case, folder):
    surface = Typed(COSTLY_FORMULA)
    crowded = replace(_crowded(surface, 30, 1), selected=5)
    finish(preparing(crowded))  # as reading its lesson does
    with case("24 balls on 1,000 costly characters") as watch:
        watch.show(crowded, 5)
    with case("the same: each view of Newton's ball") as watch:
        for key in VIEW_KEYS:
            watch.press(key, seconds=1.5)
            watch.press(key, seconds=0)
    with case("the same: changing the theme") as watch:
        watch.press("Ctrl+Shift+L", "Ctrl+Shift+L", seconds=1)


def _bundled_lessons(case, folder):
    for name, path in BUNDLED_LESSONS.items():
        with case(f"every scene of {name}") as watch:
            document = watch.window.document
            document.load(Lesson((race(200),)), None)
            watch.complete(partial(watch.window.file_actions.open, path))
            watch.press("F5")
            watch.press(*["]", "End"] * (len(document.lesson.scenes) - 1), seconds=0.25)
            watch.press("Esc")
            document.load(Lesson((race(200),)), None)


def _long_runs(case, folder):
    with case("24 balls for 100,000 steps: End, then E") as watch:
        watch.show(_crowded(BuiltIn("rosenbrock"), 100_000, 1), 0.2)
        watch.press("End", seconds=0.2)
        watch.press("E", seconds=60)
        assert watch.window.player.moment.beat == 0
    with case("the same: scrubbing, a ghost and each panel") as watch:
        for step in (70_000, 300, 99_000):
            watch.do(partial(watch.window.transport.timeline.setValue, step), 0.5)
        watch.press("G", *PANEL_KEYS, seconds=0.7)
    with case("the same: each view, with a swarm of 200,000") as watch:
        watch.press(*VIEW_KEYS, seconds=0.6)
        watch.press("Shift+G", seconds=0)
    with case("4 noisy balls on a bowl, with their exact means, for 100,000 steps") as watch:
        watch.show(race(100_000, BuiltIn("bowl"), balls=tuple(Ball("sgd", given=(("noise", n),)) for n in range(1, 5))))
        watch.press("End", seconds=5)


def _large_fits(case, folder):
    surface = _large_fit(folder)
    with case("200,000 logistic rows, 2,000 steps: End, then E") as watch:
        watch.show(race(2_000, surface, balls=(Ball("gd"),)), 0.5)
        watch.press("End", "E", seconds=1)
    with case("the same with 24 balls and a batch of 200,000") as watch:
        watch.show(_crowded(surface, 100_000, 200_000), 1)
        watch.press("End", "E", seconds=0.5)
    with case("the same for 3 steps: each view and panel") as watch:
        watch.show(_crowded(surface, 3, 200_000), 6)
        watch.press("I", *PANEL_KEYS, *VIEW_KEYS, seconds=0.6)
        watch.press("Home", "E", "Right", seconds=0.5)


def _searches(case, folder):
    patient = Ball("gd", search=Search.BACKTRACKING, given=(("alpha", 1e3), ("shrink", 0.99)))
    balls = (patient, *SEARCHING_BALLS, Ball("fista"))
    scenes = {
        "a kink, for 100,000 steps": race(100_000, Typed("|x| + 3|y - x^2|"), balls=balls),
        "1,000 costly characters": race(30, Typed(COSTLY_FORMULA), balls=balls),
        "200,000 logistic rows": race(6, _large_fit(folder), balls=balls[1:]),
    }
    for name, scene in scenes.items():
        finish(preparing(scene))
        with case(f"searching balls on {name}") as watch:
            watch.show(scene, 8)
            watch.press("End", "Home", "E", "Right", "Right", seconds=0.5)
        with case("the same: each view") as watch:
            for key in VIEW_KEYS:
                watch.press(key, seconds=1.5)
                watch.press(key, seconds=0)


def _exports(case, folder):
    long_run = race(100_000, balls=(Ball("sgd"), Ball("momentum", given=(("batch", 1),))))
    views = race(200, show=("3d", "swarm"), swarm=200_000, balls=BALLS[:2])
    exports = {
        "a PNG of 64 million pixels": ("a.png", race(200), (10_666, 6_000)),
        "the same in 3-D with a swarm": ("b.png", views, (10_666, 6_000)),
        "an SVG of 100,000 noisy steps": ("c.svg", long_run, None),
        "a PDF of the same": ("d.pdf", long_run, None),
        "a PDF of fine ripples": ("h.pdf", race(200, Typed(FORMULAS["fine ripples"])), None),
        "an SVG of the same": ("i.svg", race(200, Typed(FORMULAS["fine ripples"])), None),
        "a GIF at 4096×2304": ("e.gif", race(12), (4096, 2304)),
        "an MP4 at 4096×2304": ("f.mp4", race(12), (4096, 2304)),
        "the numbers of 20,000 steps": ("g.csv", race(20_000), None),
    }
    with case("copying the picture") as watch:
        watch.show(race(200))
        watch.complete(watch.window.exporter.copy)
    for name, (file, scene, size) in exports.items():
        with case(f"exporting {name}") as watch:
            finish(preparing(scene))
            request = Request(Path(folder) / file, Lesson((scene,)), size=size)
            watch.complete(partial(watch.window.exporter.start, request))


PARTS = (
    *(_captions, _formulas, _costly_views, _bundled_lessons, _long_runs, _large_fits, _searches, _exports),
    *(pauses_for_files.tables, pauses_for_files.lessons),
)


def pauses(report, folder):
    gc.collect()
    gc.freeze()  # as the command does once it has started
    for part in PARTS:
        with watching(report) as case:
            part(case, folder)
    pauses_for_files.stray_cell_memory(report, folder)


GROUPS = {"pauses": pauses}
