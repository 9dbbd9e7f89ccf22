"""Messages and progress, over the stage. None of them blocks, and none takes the keyboard."""

import traceback
from collections.abc import Callable, Mapping
from types import TracebackType

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication, QFrame, QHBoxLayout, QVBoxLayout, QWidget

from ballbowl_gui import __version__
from ballbowl_gui.app.controls.parts import button, label
from ballbowl_gui.app.topics import Topic
from ballbowl_gui.errors import InputError

Choices = Mapping[str, Callable[[], object]]
"""A notice's buttons by title. Each dismisses the notice, and then calls its function."""
_OFFERS = {Topic.RESTORE_OFFER, Topic.RELOAD_OFFER}
_SUCCESS_MS = 3_000
_LONGEST_TEXT = 600
"""A message may quote the user's input, and must not cover the stage."""


def as_sentence(error: Exception | str) -> str:
    """The message with a full stop, and a capital unless it opens with something like a file's name."""
    text = str(error)
    first_word, _, _ = text.partition(" ")
    if first_word.isalpha():
        text = text[0].upper() + text[1:]
    return text if text.endswith((".", "?")) else f"{text}."


class Notice(QFrame):
    """A message and its buttons."""

    def __init__(self, text: str, choices: Choices, dismiss: Callable[[], None], is_problem: bool) -> None:
        super().__init__()
        self.setObjectName("problem" if is_problem else "notice")
        self.label = label(text, wrap=True)
        row = QHBoxLayout(self)
        row.addWidget(self.label, 1)
        for title, action in choices.items():
            choice = button(title, title, dismiss)
            choice.clicked.connect(lambda _=False, action=action: action())
            choice.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            row.addWidget(choice)


class Notices(QWidget):
    """One notice for each topic, the newest replacing the last."""

    def __init__(self, stage: QWidget) -> None:
        super().__init__(stage)
        self._stage = stage
        self.shown: dict[str, Notice] = {}
        self._holds_offers = False
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        stage.installEventFilter(self)
        self.hide()

    def post(self, topic: str, text: str, choices: Choices) -> Notice:
        self.dismiss(topic)
        notice = Notice(text[:_LONGEST_TEXT], choices, lambda: self.dismiss(topic), is_problem=topic == Topic.PROBLEM)
        self.shown[topic] = notice
        self._column.addWidget(notice)
        self._arrange()
        return notice

    def hold_offers(self, hold: bool) -> None:
        """An offer to restore or to reload can wait until the lecture is over."""
        self._holds_offers = hold
        self._arrange()

    def show_success(self, text: str) -> None:
        """It goes away by itself."""
        notice = self.post(Topic.SUCCESS, text, {})
        QTimer.singleShot(_SUCCESS_MS, notice, lambda: self.dismiss(Topic.SUCCESS))

    def show_error(self, error: InputError) -> None:
        self.post(Topic.PROBLEM, as_sentence(error), {"OK": lambda: None})

    def show_exception(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        """Has the shape of `sys.excepthook`."""
        if isinstance(error, InputError):
            self.show_error(error)
            return
        details = f"Ballbowl {__version__}\n" + "".join(traceback.format_exception(kind, error, trace))
        choices = {"Copy details": lambda: QApplication.clipboard().setText(details), "Dismiss": lambda: None}
        self.post(
            Topic.PROBLEM, "Ballbowl hit a bug. Your work is intact; Undo leaves the scene that caused it.", choices
        )

    def dismiss(self, topic: str) -> None:
        if notice := self.shown.pop(topic, None):
            notice.hide()
            notice.setParent(None)
            notice.deleteLater()
            self._arrange()

    def _arrange(self) -> None:
        waiting = self.shown.keys() & _OFFERS if self._holds_offers else set()
        for topic, notice in self.shown.items():
            notice.setVisible(topic not in waiting)
        width = min(self._stage.width() - 24, self.fontMetrics().height() * 40)
        self._column.activate()
        height = max(self._column.totalHeightForWidth(width), self._column.totalMinimumSize().height())
        self.setGeometry((self._stage.width() - width) // 2, 8, width, height)
        self.setVisible(len(self.shown) > len(waiting))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if self.shown and event.type() == QEvent.Type.Resize:
            self._arrange()
        return False
