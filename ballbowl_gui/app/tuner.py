"""Runs Tune All in the background, and says what it did."""

from collections.abc import Hashable

from PySide6.QtCore import QTimer

from ballbowl_gui.app.document import Document
from ballbowl_gui.app.notices import Notices
from ballbowl_gui.app.player import Player
from ballbowl_gui.app.tasks import Tasks
from ballbowl_gui.app.topics import Topic
from ballbowl_gui.model import tune_all

_REPORT_MS = 12_000
_DROPPED = "Tuning has stopped, as the race has changed."


class Tuner:
    def __init__(self, document: Document, player: Player, tasks: Tasks, notices: Notices) -> None:
        self._document, self._player, self._tasks, self._notices = document, player, tasks, notices
        self._subject: Hashable = None
        """What the task or its report is about."""
        document.changed.connect(self._drop_if_stale)

    def _open_race(self) -> Hashable:
        return self._document.index, tune_all.race_of(self._document.scene)

    def start(self) -> None:
        self._notices.dismiss(Topic.TUNE)
        self._subject = self._open_race()
        self._tasks.start(Topic.TUNE, "Tuning every ball", tune_all.tuning_all(self._document.scene), self._apply)

    def _drop_if_stale(self) -> None:
        if Topic.TUNE not in self._notices.shown and Topic.TUNE not in self._tasks.running:
            return
        if self._open_race() != self._subject:
            if Topic.TUNE in self._tasks.running:
                self._tasks.cancel(Topic.TUNE)
                self._notices.show_success(_DROPPED)
            self._notices.dismiss(Topic.TUNE)

    def _apply(self, verdicts: list[tune_all.Verdict]) -> None:
        if self._open_race() != self._subject:
            self._notices.show_success(_DROPPED)
            return
        scene, notation = self._document.scene, self._document.lesson.notation
        text = tune_all.report(verdicts, self._player.simulation.labels(notation), scene, notation)
        self._document.edit(tune_all.with_verdicts(scene, verdicts))
        self._subject = self._open_race()
        notice = self._notices.post(Topic.TUNE, text, {"OK": lambda: None})
        QTimer.singleShot(_REPORT_MS, notice, lambda: self._notices.dismiss(Topic.TUNE))
