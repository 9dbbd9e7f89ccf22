"""A ring on the selected ball's curve at the step where its method changes phase, with a few words."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter

from ballbowl_gui.drawing.axes import Axes
from ballbowl_gui.drawing.context import RenderContext
from ballbowl_gui.drawing.marks import Box, Mark
from ballbowl_gui.drawing.panels.curves import Curve
from ballbowl_gui.drawing.panels.target import TimedMark
from ballbowl_gui.drawing.strokes import pen
from ballbowl_gui.drawing.text import LABEL, rich, tag, tag_box

_RADIUS = 7


def milestone_marks(context: RenderContext, curves: tuple[Curve, ...], axes: Axes) -> list[TimedMark]:
    ball = context.selected
    milestone, curve = ball.result.milestone, next((each for each in curves if each.result is ball.result), None)
    if not (milestone and curve):
        return []
    step, style = milestone.step, ball.style
    x, y = float(axes.across(curve.x_at(float(step)))), float(axes.up(curve.heights(slice(step, step + 1))[0]))
    if not axes.box.holds(x, y):
        return []

    def draw(painter: QPainter) -> None:
        painter.setPen(pen(style.colour, 2.2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(QPointF(x, y), _RADIUS, _RADIUS)

    ring = Mark(("milestone", x, y, style), Box.around(x, y, _RADIUS + 3, _RADIUS + 3), draw)
    words = rich(context.notated(milestone.text), LABEL, bold=True)
    box = tag_box(words, x + _RADIUS + 4, y, (0, 0.75)).moved_into(axes.box)
    return [TimedMark(ring, step), TimedMark(tag(box, words, style.ink, context.theme), step)]
