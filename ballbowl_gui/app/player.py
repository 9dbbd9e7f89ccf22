"""The step engine: one QTimer turns elapsed time into a step, and spends the rest of each frame on waiting work."""

import math
import time
from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from ballbowl_gui.app.document import Document
from ballbowl_gui.drawing.setting import Moment
from ballbowl_gui.model.simulation import Simulation
from ballbowl_gui.model.walkthrough import beats_of

FRAME_MS = 16
_SLICE = 0.008
_FIRST_SLICE = 0.022
"""After an edit it is worth a late frame to show the whole run at once."""
_READOUT_SECONDS = 0.1


class Player(QObject):
    """It stops its timer whenever nothing moves and nothing is waiting, so a paused window uses no CPU."""

    drew = Signal()
    """After each frame."""

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self._simulation = Simulation(document.scene)
        self.position = 0.0
        self.playing = False
        self.beat: int | None = None
        self.shows_whole_run = False
        self.opens_paused = False
        self.clock: Callable[[], float] = time.perf_counter
        self.draw: Callable[[Moment], bool] = lambda moment: False
        """Draws a frame, and says whether it wants another."""
        self.chores: list[Callable[[float], bool]] = []
        """Each does some work until a deadline, and says whether more is waiting."""
        self._goal: int | None = None
        self._last_tick = self.clock()
        self._readout = 0, -math.inf
        self._is_fresh = True
        self._timer = QTimer(self, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.tick)
        document.changed.connect(self.wake)
        document.arrived.connect(self._open_scene)

    @property
    def simulation(self) -> Simulation:
        """Made when it is needed, so that a burst of edits costs one."""
        if self._simulation.scene is not self._document.scene:
            self._simulation = Simulation(self._document.scene, self._simulation)
            self.position = min(self.position, self._simulation.horizon)
            self._is_fresh = True
        return self._simulation

    @property
    def is_finished(self) -> bool:
        return self.simulation.horizon <= self.position

    @property
    def is_idle(self) -> bool:
        return not self._timer.isActive()

    def wake(self) -> None:
        self._timer.start(0)

    def stop(self) -> None:
        self.playing = False
        self._timer.stop()

    def _open_scene(self) -> None:
        self.seek(0)
        if not self.opens_paused:
            self.play()

    def seek(self, position: float) -> None:
        self.position = min(max(position, 0), self.simulation.horizon)
        self.playing, self.beat = False, None
        self.wake()

    def play(self, until: int | None = None) -> None:
        self.seek(0 if self.is_finished else self.position)
        self.playing, self._goal = True, until
        self.discount_time()

    def discount_time(self) -> None:
        """The time until the next frame moves nothing."""
        self._last_tick = math.inf

    def replay(self) -> None:
        self.seek(0)
        self.play()

    def toggle(self) -> None:
        """Pausing lands on an iterate."""
        self.seek(round(self.position)) if self.playing else self.play()

    def step(self, by: int) -> None:
        self.seek((math.floor if by > 0 else math.ceil)(self.position) + by)

    def beat_count(self, step: int) -> int:
        simulation = self.simulation
        while simulation.reached <= step < simulation.horizon and step - simulation.reached < 2_000:
            simulation.work_until(0)
        return len(beats_of(simulation.results()[simulation.scene.selected].outcome.run, step))

    def explain(self, beat: int = 0) -> None:
        """Walks through the step from here, or the last one if the run is over."""
        self.seek(min(round(self.position), self.simulation.horizon - 1))
        count = self.beat_count(int(self.position))
        self.beat = beat % count if count else None

    def _advance(self) -> None:
        now = self.clock()
        if self.playing:
            end = min(self.simulation.horizon, math.inf if self._goal is None else self._goal)
            self.position = min(end, self.position + max(0, now - self._last_tick) * self.simulation.scene.pace)
            self.playing = self.position < end
        self._last_tick = now

    @property
    def moment(self) -> Moment:
        simulation = self.simulation
        position = min(simulation.horizon if self.shows_whole_run else self.position, simulation.reached)
        step, since = self._readout
        if not (self.playing and step <= position and self._last_tick - since < _READOUT_SECONDS):
            self._readout = int(position), self._last_tick if int(position) != step else since
        return Moment(position, self.beat, readout=self._readout[0])

    def tick(self) -> None:
        try:
            wants_frame, has_work = self._frame()
        except BaseException:
            self.stop()  # or a bug would repeat sixty times a second
            raise
        interval = 0 if has_work else FRAME_MS
        if not (self.playing or wants_frame or has_work):
            self._timer.stop()
        elif self._timer.interval() != interval or not self._timer.isActive():
            self._timer.start(interval)

    def _frame(self) -> tuple[bool, bool]:
        self._advance()
        simulation, fresh = self.simulation, self._is_fresh
        self._is_fresh = False
        simulation.playhead = self.moment.position
        simulation.work_until(time.perf_counter() + (_FIRST_SLICE if fresh else _SLICE))
        wants_frame = self.draw(self.moment)
        self.drew.emit()
        if fresh:  # let the edit reach the screen first
            return True, simulation.busy
        deadline = time.perf_counter() + _SLICE
        waiting = [chore(deadline) for chore in self.chores]
        return wants_frame, simulation.busy or any(waiting)
