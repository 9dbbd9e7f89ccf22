"""An adaptive method's divisor: a square for each axis, whose area is the accumulated g²."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from ballbowl_gui.drawing.context import RenderContext
from ballbowl_gui.drawing.marks import Box
from ballbowl_gui.drawing.strokes import pen
from ballbowl_gui.drawing.text import plain
from ballbowl_gui.drawing.theme import translucent
from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.wording import number

_PITCH, _LARGEST = 108, 58


def squares_box(plot: Box) -> Box:
    return Box(plot.left + 8, plot.bottom - 120, plot.left + 232, plot.bottom - 8)


def draw_squares(painter: QPainter, context: RenderContext, box: Box, sides: Array) -> None:
    theme, style = context.theme, context.selected.style
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(translucent(theme.paper, 0.88))
    painter.drawRoundedRect(box.rect, 6, 6)
    for axis, side in enumerate(sides.tolist()):
        middle, base = box.left + 58 + _PITCH * axis, box.top + 8 + _LARGEST
        drawn = _LARGEST * side / (sides.max() or 1)
        painter.setPen(pen(style.colour, 1.6))
        painter.setBrush(translucent(style.colour, 0.3))
        painter.drawRect(Box(middle - drawn / 2, base - drawn, middle + drawn / 2, base).rect)
        name = context.notated(("θ₁", "θ₂")[axis])
        first, second = plain(f"{name}: side {number(side, 2)}"), plain(f"area {number(side * side, 2)}")
        if first.width > _PITCH and len(name) > 2:
            first, second = plain(name, room=_PITCH - 6), plain(f"side {number(side, 2)}")
        first.draw(painter, middle, base + 15, theme.ink, 0.5)
        second.draw(painter, middle, base + 32, theme.quiet, 0.5)
