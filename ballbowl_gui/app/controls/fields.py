"""Fields for typing, and the control that every number gets: a label, a field and a slider."""

import math
import re
from collections.abc import Callable, Collection, Hashable

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLabel, QLineEdit, QWidget

from ballbowl_gui.app.controls.parts import STRETCH, column, describe, label, row, say
from ballbowl_gui.app.controls.slider import CLICKER_KEYS, KEY_NOTCHES, NOTCHES, Slider
from ballbowl_gui.app.notices import as_sentence
from ballbowl_gui.app.style import px
from ballbowl_gui.drawing.axes import Scale
from ballbowl_gui.errors import InputError
from ballbowl_gui.maths.arrays import rounded
from ballbowl_gui.maths.parameter import Parameter
from ballbowl_gui.maths.region import Point
from ballbowl_gui.maths.wording import digits_beside
from ballbowl_gui.model.numbers import OPTIMAL, Number, as_typed, read_number, value_of
from ballbowl_gui.model.scene import COORDINATE

_PAIR_SEPARATORS = (";", r",\s+", r"\s+", ",")
"""Tried in this order, so that a comma is a decimal mark if anything else can separate the two."""
_LONGEST_EXACT = 9
"""More characters than this don't fit a number's field, so the number is shown rounded."""
_OFF = "off"
_WORDS_FOR_OFF = _OFF, "none", "inf"


class Field(QLineEdit):
    """Hands on what is typed when Enter is pressed or the focus leaves. An error goes in `message`."""

    def __init__(self, description: str, commit: Callable[[str], object], message: QLabel, width: float = 0) -> None:
        super().__init__()
        self._commit, self._message = commit, message
        self._shown = ""
        self.takes_spaces = not width
        """If not, Space plays and pauses as it does elsewhere."""
        describe(self, description)
        message.hide()
        if width:
            self.setAlignment(Qt.AlignmentFlag.AlignRight)
            self.setFixedWidth(px(width))
        self.editingFinished.connect(self._finish)
        self.returnPressed.connect(self._leave)

    def show_text(self, text: str) -> None:
        """What is half typed stays, unless the value itself has changed."""
        if text == self._shown and (self.isModified() or text == self.text()):
            return
        self._shown = text
        self._message.hide()
        if text != self.text():
            self.setText(text)
            self.setCursorPosition(0)

    def attempt(self, action: Callable[[], object]) -> bool:
        """Returns whether the action worked, and shows its error if not."""
        try:
            action()
        except InputError as error:
            self.show_error(error)
            return False
        self._message.hide()
        return True

    def show_error(self, error: InputError) -> None:
        say(self._message, as_sentence(error))

    def _finish(self) -> None:
        if self.isModified() and self.attempt(lambda: self._commit(self.text().strip())):
            self.setModified(False)
            self._shown = self.text().strip()

    def _leave(self) -> None:
        """Gives the keyboard back to the commands."""
        self._finish()
        if not self.isModified():
            self.window().setFocus()

    def _is_for_window(self, event: QKeyEvent) -> bool:
        """Whether a key that a text field would take is to run the window's command instead."""
        if event.key() in CLICKER_KEYS and self.window().isFullScreen():
            return True
        if self.isModified():
            return False
        if event.key() == Qt.Key.Key_Space and not self.takes_spaces:
            return True
        return event.matches(QKeySequence.StandardKey.Undo) or event.matches(QKeySequence.StandardKey.Redo)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride and self._is_for_window(event):
            event.ignore()
            return True
        return super().event(event)


def read_pair(text: str, second: float | None = None) -> Point:
    """Two numbers, as in `1, 2`, `(0.5, -1)` or `0,5; -1`. If `second` is given, one will do."""
    inner = text.strip("()[] ")
    if second is not None and not re.search(r"[;,\s]", inner):
        return value_of(read_number(COORDINATE, inner)), second
    for separator in _PAIR_SEPARATORS:
        parts = re.split(separator, inner)
        if len(parts) == 2:
            x, y = (value_of(read_number(COORDINATE, part.strip(" ,"))) for part in parts)
            return x, y
    raise InputError("type two numbers, as in -1.2, 0.6")


def pair_text(point: tuple[float, ...]) -> str:
    return ", ".join(f"{each:.6g}" for each in point)


class PairControl(QWidget):
    """A label and a field for two numbers. An empty field commits None."""

    def __init__(self, title: str, description: str, commit: Callable[[Point | None], object]) -> None:
        super().__init__()
        message = label(kind="warning", wrap=True)
        self.field = Field(
            description, lambda text: commit(read_pair(text, self._second) if text else None), message, 126
        )
        self._second: float | None = None
        self.title = label(title)
        self.setLayout(column(row(self.title, STRETCH, self.field), message, spacing=0))

    def show_pair(self, point: tuple[float, ...] | None) -> None:
        self.field.show_text(pair_text(point) if point else "")

    def show_point(self, point: Point | None, is_one_dimensional: bool) -> None:
        """In one dimension the second number only says where the ball is drawn, so it may be left out."""
        if is_one_dimensional:
            self._second = point[1] if point else 0.0
        else:
            self._second = None
        self.show_pair(point)


def _number_text(value: float | None, written: Number | None, beside: Collection[float]) -> str:
    """The number or fraction as the user wrote it, if that fits, and otherwise its value, rounded."""
    is_word = isinstance(written, str) and "/" not in written
    if written is not None and not is_word and 0 < len(as_typed(written)) <= _LONGEST_EXACT:
        return as_typed(written)
    if value is None:
        return ""
    if 0 < abs(value) < 1e-3:
        return f"{value:.{digits_beside(value, beside) - 1}e}".replace("e-0", "e-").replace(".00e", "e")
    return as_typed(rounded(value, digits_beside(value, beside, 4)))


class NumberControl(QWidget):
    """A label, a field and a slider for one parameter. An optional one is off at one end of its slider."""

    def __init__(
        self, parameter: Parameter, commit: Callable[[Number | None, Hashable], object], on_card: bool = False
    ):
        """`commit` gets the number, or None for the default, and the gesture that it is part of."""
        super().__init__()
        self.parameter, self._commit = parameter, commit
        self._scale = Scale(*parameter.slider, parameter.log)
        self._gesture: Hashable = None
        self.title = label(f"{parameter.label} {parameter.symbol}".strip())
        message = label(kind="warning", wrap=True)
        clearing = "nothing to switch it off" if parameter.optional else "nothing for the default"
        self.field = Field(
            f"{self.title.text()}: type 0.5, 1e-3 or 2/11, or {clearing}", self._commit_text, message, 74
        )
        self._off_notch: int | None = None
        if parameter.optional:
            self.field.setPlaceholderText(_OFF)
            self._off_notch = NOTCHES if parameter.default == math.inf else 0
        self.title.setMinimumWidth(1)  # or a user's long keyword would widen everything
        self.slider = Slider(on_card)
        describe(self.slider, self.title.text())
        self.slider.valueChanged.connect(self._commit_notch)
        self.slider.sliderPressed.connect(self._begin_drag)
        self.setLayout(column(row(self.title, STRETCH, self.field), self.slider, message, spacing=1))

    def _begin_drag(self) -> None:
        self._gesture = object()

    def _commit_text(self, text: str) -> None:
        if not text or (self.parameter.optional and text.lower() in _WORDS_FOR_OFF):
            self._commit(None, None)
        elif text.lower() == OPTIMAL:
            self._commit(OPTIMAL, None)
        else:
            self._commit(read_number(self.parameter, text), None)

    def _commit_notch(self, notch: int) -> None:
        value = self._scale.value(notch / NOTCHES)
        digits = 4 if 0.99 < value < 1 else 3  # three would round a β of 0.9996 up to 1
        number = round(value) if self.parameter.whole else rounded(value, digits)
        gesture = self._gesture if self.slider.isSliderDown() else self  # key presses in a row are one edit too
        is_off = self._off_notch is not None and abs(notch - self._off_notch) < KEY_NOTCHES
        self.field.attempt(lambda: self._commit(None if is_off else number, gesture))

    def share(self, value: float) -> float:
        """How far along the slider a value lies: from 0 to 1 on it, and from −1 to 2 in any case."""
        if self._scale.log:
            value = max(value, 1e-300)  # 0 has no logarithm
        return min(max(float(self._scale.share(value)), -1), 2)

    def show_number(
        self,
        value: float | None,
        written: Number | None,
        limits: tuple[float, float] | None = None,
        beside: Collection[float] = (),
    ) -> None:
        """`written` is how the scene gives the value, if it does, and `limits` are new ends for the slider.

        The value is never rounded to or across any of those in `beside`.
        """
        self.slider.is_off = value is None or (self.parameter.optional and value == self.parameter.default)
        self.field.show_text("" if self.slider.is_off else _number_text(value, written, beside))
        if self.slider.isSliderDown():  # it keeps its notch and its ends, or rounding would pull it back
            return
        if limits:
            low, high = limits
            if 0 < low < high < 1e300:
                self._scale = Scale(low, high, self.parameter.log)
        if not (self.slider.hasFocus() and self._notch_rounds_to(value)):
            self.slider.show_share(self._shown_share(value or 0))

    def _shown_share(self, value: float) -> float:
        """A value that is on keeps clear of the end that means off."""
        if self._off_notch is None:
            return self.share(value)
        if self.slider.is_off:
            return self._off_notch / NOTCHES
        margin = KEY_NOTCHES / NOTCHES
        return min(self.share(value), 1 - margin) if self._off_notch else max(self.share(value), margin)

    def _notch_rounds_to(self, value: float | None) -> bool:
        """A whole number has many notches, and the arrow keys must be able to cross them."""
        here = self._scale.value(self.slider.value() / NOTCHES)
        is_at_off = self.slider.value() == self._off_notch
        return self.parameter.whole and value == round(here) and not is_at_off
