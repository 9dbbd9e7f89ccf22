"""A ring on the selected ball's curve at the step where its method changes phase, with a few words."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter

from ballbowl_gui.drawing import placing
from ballbowl_gui.drawing.axes import Axes
from ballbowl_gui.drawing.context import RenderContext
from ballbowl_gui.drawing.marks import Box, Mark
from ballbowl_gui.drawing.panels.curves import Curve
from ballbowl_gui.drawing.panels.target import TimedMark
from ballbowl_gui.drawing.strokes import pen
from ballbowl_gui.drawing.text import LABEL, rich, tag, tag_size
from ballbowl_gui.maths.arrays import Array

_RADIUS = 7
_GAPS = (12, 22)
"""How far from the ring's centre the words may stand."""


def milestone_marks(
    context: RenderContext, curves: dict[Curve, Array], axes: Axes, taken: list[Box]
) -> list[TimedMark]:
    """`curves` has each one's segments. The words keep clear of them, and of what is taken."""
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
    places = [placing.beside((x, y), tag_size(words), gap, side) for gap in _GAPS for side in placing.SIDES]
    ink = np.vstack([placing.spread_along(segments, 60) for segments in curves.values()])
    box = places[placing.clearest(places, axes.box, [*taken, ring.box.grown(-2)], ink)].moved_into(axes.box)
    return [TimedMark(ring, step), TimedMark(tag(box, words, style.ink, context.theme), step)]
