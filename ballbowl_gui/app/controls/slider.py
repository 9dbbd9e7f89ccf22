"""A slider that jumps to a click, and can mark a best value and an unstable range."""

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QSlider

from ballbowl_gui.app.style import Style, px
from ballbowl_gui.drawing.strokes import draw_line, pen, solid
from ballbowl_gui.drawing.theme import mixed

NOTCHES = 1_000
KEY_NOTCHES = NOTCHES // 100
"""How far an arrow key moves it."""
CLICKER_KEYS = (Qt.Key.Key_Left, Qt.Key.Key_Right)
"""In full screen these go to the window's commands, whichever control has the focus."""


class Slider(QSlider):
    """Paints itself, on a ball's card or on the bare panel."""

    def __init__(self, on_card: bool = False) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._on_card = on_card
        self.setRange(0, NOTCHES)
        self.setSingleStep(KEY_NOTCHES)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.colour: str | None = None
        self.best: float | None = None
        self.unstable: float | None = None
        """Both are shares of the way along."""
        self.is_off = False

    def sizeHint(self) -> QSize:
        return QSize(px(80), px(18))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def show_value(self, value: int) -> None:
        """Without telling anyone, as the value came from the scene."""
        if value != self.value():
            self.blockSignals(True)
            self.setValue(value)
            self.blockSignals(False)

    def show_share(self, share: float) -> None:
        self.show_value(round(NOTCHES * min(max(share, 0), 1)))

    def x_at(self, share: float) -> float:
        return px(9) + min(max(share, 0), 1) * (self.width() - 2 * px(9))

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, middle = Style.theme, self.height() / 2
        colour = theme.quiet if self.is_off else self.colour or theme.accent
        handle_x = self.x_at(self.value() / max(1, self.maximum()))
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), solid(theme.paper if self._on_card else theme.panel))

            def track(start: float, end: float, fill: str, half: int = px(2)) -> None:
                painter.fillRect(QRectF(start, middle - half, end - start, 2 * half), solid(fill))

            track(self.x_at(0), self.x_at(1), theme.rule)
            if self.unstable is not None and self.unstable < 1:
                track(self.x_at(self.unstable), self.x_at(1), mixed(theme.paper, theme.warning, 0.42), px(3.6))
            if not self.is_off:
                track(self.x_at(0), handle_x, colour)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen(colour, px(3.4 if self.hasFocus() else 2)))
            painter.setBrush(solid(theme.paper))
            painter.drawEllipse(QPointF(handle_x, middle), px(6.5), px(6.5))
            if self.best is not None and 0 <= self.best <= 1:
                x = self.x_at(self.best)
                draw_line(painter, x, middle - px(3.4), x, middle + px(3.4), pen(theme.ink, px(2)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            share = (event.position().x() - self.x_at(0)) / max(1, self.x_at(1) - self.x_at(0))
            self.setValue(round(share * self.maximum()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the wheel scrolls the sidebar, and must not retune a ball on its way

    def event(self, event: QEvent) -> bool:
        """With the focus it takes Left and Right from the window's commands, except in full screen."""
        is_arrow = isinstance(event, QKeyEvent) and event.key() in CLICKER_KEYS
        if is_arrow and event.type() == QEvent.Type.ShortcutOverride and not self.window().isFullScreen():
            event.accept()
            return True
        return super().event(event)
