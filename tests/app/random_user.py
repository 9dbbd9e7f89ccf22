"""A seeded user who does anything. For a long run: python -m tests.app.random_user ACTIONS [SEED]"""

import random
import sys
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QDialog, QLineEdit, QSlider

from ballbowl_gui.errors import MAX_BALLS
from ballbowl_gui.export.request import Request
from ballbowl_gui.maths.engine.search.line_search import Search
from ballbowl_gui.maths.optimisers.registry import BUILT_IN
from ballbowl_gui.model import edits
from ballbowl_gui.model.ball import Ball
from ballbowl_gui.model.lesson_io.reading import BUNDLED_LESSONS
from ballbowl_gui.model.scene import Lesson, opening_scene
from tests.app.driver import LEFT, Driver
from tests.helpers import FIXTURES, bundled, read

VALUES = [
    "0",
    "1",
    "2",
    "-1",
    "2/11",
    "0,5",
    "0.999999",
    "1e-300",
    "1e300",
    "1e308",
    "5e-324",
    "1e99",
    "nan",
    "",
    "abc",
]
VALUES += ["optimal", "100000", "100001", "3000", "17", "1, 1", "0, 0", "1e9, -1e9", "1e100, 0", "-1e-9, 1e-9", "<b>&"]
FORMULAS = ["x^2+y^2", "x", "0", "ln x + y^2", "1/(xy)", "tan(xy)", "|x|+|y|", "e^(99x)+y", "x^4", "a x^2 - b y^2"]
FORMULAS += ["sqrt(1-x^2-y^2)", "(x-y)^2", "x^y", "1e300(x^2+y^2)", "1e-300x^2", "sin(99x)y", "x^-2", "((", "sign x"]
TABLES = [
    "a,b\n1,2\n2,5\n4,4\n",
    "a;b;c\n1;2;x\n2;1;y\n3;3;x\n1;4;y\n3;1;x\n",
    "a\tb\n1e9\t1e-9\n2e9\t3e-9\n4e9\t0\n",
    "no\ntable",
]
# These would stop at a system dialog, or end the run.
_BLOCKING = {"New Lesson", "Open…", "Save", "Save As…", "Open Data…", "Quit"}
_BLOCKING |= {"Load Your Optimisers…", "Add a Ball from Iterates…"}


class RandomUser:
    def __init__(self, seed, folder):
        self.rng, self.folder = random.Random(seed), Path(folder)
        scenes = [opening_scene(), *(scene for name in BUNDLED_LESSONS for scene in bundled(name).scenes)]
        course = read((FIXTURES / "course_format_2.toml").read_text("utf-8")).scenes
        self.lesson = Lesson((*scenes, *course * 4))
        self.app = Driver(self.lesson)
        weights = {
            self.key: 30,
            self.click: 6,
            self.drag: 8,
            self.wheel: 4,
            self.slide: 10,
            self.type: 12,
            self.press: 8,
        }
        weights |= {
            self.pick: 5,
            self.add: 2,
            self.formula: 3,
            self.wait: 12,
            self.hover: 2,
            self.jump: 2,
            self.resize: 0.6,
        }
        weights |= {self.paste: 0.6, self.export: 0.3, self.reopen: 0.15}
        self._actions, self._weights = list(weights), list(weights.values())

    def act(self):
        (action,) = self.rng.choices(self._actions, self._weights)
        action()
        self.app.frame(0.016)
        self._tidy()
        return action.__name__

    def _tidy(self):
        while popup := QApplication.activePopupWidget():
            popup.close()
        for dialog in self.app.window.findChildren(QDialog):
            if dialog.isVisible():
                accepts = type(dialog).__name__ in ("ColumnsDialog", "CaptionDialog")
                if accepts:
                    dialog.accept()
                dialog.reject()
        if not self.app.window.isActiveWindow():
            self.app.activate()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def _any(self, kind):
        found = [each for each in self.app.window.findChildren(kind) if each.isVisible() and each.isEnabled()]
        return self.rng.choice(found) if found else None

    def _spot(self, widget):
        return QPoint(self.rng.randrange(-5, widget.width() + 5), self.rng.randint(1, widget.height() + 1))

    def key(self):
        actions = [action for action in self.app.window.actions() if action.text() not in _BLOCKING]
        self.app.stage.setFocus()
        self.app.key(self.rng.choice(actions).shortcut().toString())

    def click(self):
        modifier = self.rng.choice([Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier])
        self.app.click(self.app.stage, self._spot(self.app.stage), modifier)

    def drag(self):
        app, panel = self.app, self.app.stage.figure.surface
        first = app.pixel(*panel.starts[0].spot) if panel.starts and self.rng.random() < 0.4 else self._spot(app.stage)
        app.drag(app.stage, first, self._spot(app.stage), release=False)
        if self.rng.random() < 0.2:
            self.key()
            self._tidy()
        QTest.mouseMove(app.stage, self._spot(app.stage))
        QTest.mouseRelease(app.stage, LEFT, pos=self._spot(app.stage))

    def wheel(self):
        spot, turns = self._spot(self.app.stage), self.rng.choice([-10, -1, 1, 10])
        for _ in range(self.rng.choice([1, 1, 1, 16])):
            self.app.wheel(spot, turns)

    def hover(self):
        QTest.mouseMove(self.app.stage, self._spot(self.app.stage))

    def slide(self):
        if slider := self._any(QSlider):
            self.app.click(slider, self._spot(slider))

    def type(self):
        if field := self._any(QLineEdit):
            self.app.type_into(field, self.rng.choice(VALUES))

    def press(self):
        button = self._any(QAbstractButton)
        if button and not (hasattr(button, "menu") and button.menu()):
            self.app.click(button)

    def pick(self):
        if (combo := self._any(QComboBox)) and "own data" not in combo.itemText(
            index := self.rng.randrange(combo.count())
        ):
            combo.activated.emit(index)

    def add(self):
        ball = Ball(self.rng.choice(BUILT_IN).name, search=self.rng.choice([None, *Search]))
        document = self.app.document
        if len(document.scene.balls) < MAX_BALLS and ball.search in (None, *ball.declaration.searches):
            document.edit(edits.with_ball_added(document.scene, ball))

    def formula(self):
        self.app.stage.setFocus()
        self.app.key("F")
        self.app.type_into(self.app.window.sidebar.surface.formula, self.rng.choice(FORMULAS))

    def wait(self):
        for _ in range(3):
            self.app.frame(self.rng.choice([0.016, 0.3, 5]))

    def jump(self):
        self.app.document.go_to(self.rng.randrange(len(self.app.document.lesson.scenes)))

    def resize(self):
        self.app.window.resize(self.rng.randrange(300, 1_920), self.rng.randrange(200, 1_080))

    def paste(self):
        QApplication.clipboard().setText(self.rng.choice(TABLES))
        self.app.stage.setFocus()
        self.app.key("Ctrl+V")

    def export(self):
        document, suffix = (self.app.document, self.rng.choice([".png", ".svg", ".pdf", ".gif", ".mp4", ".csv"]))
        self.app.window.tasks.cancel_all()
        self.app.window.exporter.start(
            Request(self.folder / f"out{suffix}", document.lesson, document.index, size=(480, 270))
        )

    def reopen(self):
        """Often in the middle of an export."""
        self.app.close()
        assert not list(self.folder.glob(".*.part"))
        self.app = Driver(self.lesson)


def resident_megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6


def main(count, seed=0):
    import os
    import tempfile
    import time
    import traceback
    import warnings
    from collections import Counter

    from PySide6.QtCore import qInstallMessageHandler

    from ballbowl_gui.platform import start_qt

    faults, slowest, memory, number = Counter(), (0, ""), [], 0

    def fault(text):
        print(f"action {number}: {text}" if text not in faults else "", end="", flush=True)
        faults[text] += 1

    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CONFIG_HOME"] = os.environ["XDG_DATA_HOME"] = folder
        start_qt(headless=True)
        warnings.simplefilter("error", RuntimeWarning)
        sys.excepthook = lambda kind, error, trace: fault(
            "".join(traceback.format_tb(trace)[-4:]) + f"{kind.__name__}\n"
        )
        qInstallMessageHandler(lambda kind, context, text: "This plugin does not" in text or fault(text + "\n"))
        user = RandomUser(seed, folder)
        for number in range(1, count + 1):
            began = time.process_time()
            try:
                name = user.act()
            except Exception as error:
                sys.excepthook(type(error), error, error.__traceback__)
                user.app.document.load(user.lesson, None)
            slowest = max(slowest, (time.process_time() - began, f"{name} at action {number}"))
            if number % 50 == 0:
                memory.append(resident_megabytes())
        user.app.close()
    tenth = max(1, len(memory) // 10)
    print(f"{count:,} actions, {faults.total()} faults; slowest {slowest[0]:.2f} s ({slowest[1]})")
    print("Peak MB in each tenth:", *(f"{max(memory[i : i + tenth]):.0f}" for i in range(0, len(memory), tenth)))
    return bool(faults)


if __name__ == "__main__":
    with np.errstate(all="ignore"):  # as the command runs
        sys.exit(main(*map(int, sys.argv[1:])))
