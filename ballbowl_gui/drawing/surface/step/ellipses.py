"""An inset that sets a learned model against J's own curvature, at a size that doesn't depend on the step's.

In a narrow valley both ellipses are needles, and look alike however they differ. So the picture is stretched
until J's is a circle.
"""

from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPolygonF

from ballbowl_gui.drawing import placing
from ballbowl_gui.drawing.context import RenderContext
from ballbowl_gui.drawing.marks import Box, Mark
from ballbowl_gui.drawing.strokes import dashed, draw_segments, draw_smoothly, joined, pen, within
from ballbowl_gui.drawing.surface.flat import Flat
from ballbowl_gui.drawing.surface.step.models import TRUE_DASHES, learned_pen
from ballbowl_gui.drawing.text import SMALL, plain
from ballbowl_gui.drawing.theme import translucent
from ballbowl_gui.maths.analysis.curvatures import Curvatures, compared_curvatures
from ballbowl_gui.maths.analysis.last_steps import last_clear_step
from ballbowl_gui.maths.arrays import Array

_WIDTH, _HEIGHT, _MARGIN = 256, 108, 8
_RADIUS = 32
"""Of J's circle, unless the model's ellipse would then lie wholly outside the picture."""
_SURVEYED_STEPS = 200
_STEP_REACH = 0.3
"""As a share of the plot's side."""
_PATH_WEIGHT = 50
"""Hiding a fiftieth of the path is as bad as standing wholly in the room around its end."""
_TURN = np.linspace(0, 2 * np.pi, 241)
_CIRCLE = np.array([np.cos(_TURN), np.sin(_TURN)])
_SPAN = np.linspace(-3, 3, 121)


def _true_curves(curvatures: Curvatures) -> list[Array]:
    """Where J's quadratic term is 1: a circle, a hyperbola or nowhere."""
    if curvatures.has_ellipse:
        return [_CIRCLE]
    is_saddle = len(curvatures.signs) and curvatures.signs[-1] > 0
    return [np.array([np.sinh(_SPAN), side * np.cosh(_SPAN)]) for side in (1, -1)] if is_saddle else []


class Ellipses:
    """For a selected ball whose direction has a `model`."""

    def __init__(self, context: RenderContext, view: Flat, top: float) -> None:
        """`top` is where the plot's notes end."""
        self._context, self._view, self._top, self._result = context, view, top, context.selected.result

    @cached_property
    def box(self) -> Box:
        """In the corner that hides least of the path, and of the room around its end that magnified steps need."""
        plot = self._view.box.grown(-_MARGIN)
        right = plot.right - _WIDTH - 20  # clear of θ₁'s name
        corners = [
            Box(left, top, left + _WIDTH, top + _HEIGHT)
            for top in (self._top, plot.bottom - _HEIGHT)
            for left in (plot.left, right)
        ]
        if self._result.path.plane.is_line:  # J's graph takes the bottom
            return corners[1]
        points = self._result.path.points(slice(min(self._last_step + 1, _SURVEYED_STEPS))).tolist()
        spots = list(filter(None, (self._view.spot_in_view(*point) for point in points)))
        if not spots:
            return corners[-1]
        reach = _STEP_REACH * min(plot.width, plot.height)
        around_end = Box.around(*spots[-1], reach, reach)
        ink = [*spots[-1:] * 10, *placing.spread_along(joined(*np.transpose(spots)), 40).tolist()]

        def cost(box: Box) -> float:
            hidden = sum(box.grown(10).holds(*spot) for spot in ink) / len(ink)
            return _PATH_WEIGHT * hidden + box.overlap(around_end) / (_WIDTH * _HEIGHT)

        return min(reversed(corners), key=cost)

    @cached_property
    def _last_step(self) -> int:
        return last_clear_step(self._result.outcome)

    def mark(self, k: int) -> Mark:
        """A ball that has arrived keeps the picture of its last step."""
        k, context = min(k, self._last_step), self._context
        key = "ellipses", self._result.path, k, self.box, context.selected.style, context.options.notation
        return Mark(key, self.box.grown(1), lambda painter: self._draw(painter, k))

    def _draw(self, painter: QPainter, k: int) -> None:
        run, theme, box = self._result.outcome.run, self._context.theme, self.box
        update = run.update(k)
        assert update and update.info and update.info.direction.model is not None
        curvatures = compared_curvatures(update.info.direction.model, run.problem.hessian(update.point))
        painter.setPen(pen(theme.rule, 1))
        painter.setBrush(translucent(theme.paper, 0.92))
        painter.drawRoundedRect(box.rect, 6, 6)
        picture = box._replace(right=box.left + _HEIGHT).grown(-5)
        if len(curvatures.signs) == 1:
            self._draw_parabolas(painter, picture, curvatures)
        elif len(curvatures.signs) == 2:
            self._draw_ellipses(painter, picture, curvatures)
        self._draw_key(painter, picture.right + 7, k, curvatures)

    def _draw_curves(self, painter: QPainter, picture: Box, learned: Array, true: list[Array]) -> None:
        context = self._context
        draw_smoothly(painter, within(joined(*learned), picture), learned_pen(context))
        for curve in true:
            segments = dashed(within(joined(*curve), picture), *TRUE_DASHES)
            draw_segments(painter, segments, pen(context.theme.ink, 1.7, flat=True))

    def _draw_ellipses(self, painter: QPainter, picture: Box, curvatures: Curvatures) -> None:
        narrowest = float(np.linalg.norm(curvatures.radii, axis=0).min())
        scale = _RADIUS / max(1.0, 0.75 * narrowest) * np.array([[1], [-1]])
        centre = np.array(picture.centre)[:, None]
        learned = centre + scale * (curvatures.radii @ _CIRCLE)
        inside = np.clip(learned.T, picture[:2], picture[2:]).tolist()
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(translucent(self._context.selected.style.colour, 0.22))
        painter.drawPolygon(QPolygonF([QPointF(x, y) for x, y in inside]))
        self._draw_curves(painter, picture, learned, [centre + scale * each for each in _true_curves(curvatures)])

    def _draw_parabolas(self, painter: QPainter, picture: Box, curvatures: Curvatures) -> None:
        """In one variable: the quadratic terms themselves."""
        (x, middle), (sign,) = picture.centre, curvatures.signs
        base = picture.bottom - 6 if sign > 0 else middle
        heights = base - _RADIUS * _SPAN**2
        learned = np.array([x + _RADIUS * curvatures.radii[0, 0] * _SPAN, heights])
        self._draw_curves(painter, picture, learned, [np.array([x + _RADIUS * _SPAN, base + sign * (heights - base)])])

    def _draw_key(self, painter: QPainter, left: float, k: int, curvatures: Curvatures) -> None:
        context, theme, style, top = self._context, self._context.theme, self._context.selected.style, self.box.top

        def write(words: str, indent: float, row: int, colour: str, bold: bool = False) -> None:
            text = plain(context.notated(words), SMALL, bold, room=self.box.right - 4 - left - indent)
            text.draw(painter, left + indent, top + 16 + 19 * row, colour)

        draw_segments(painter, np.array([[left, top + 16, left + 16, top + 16]]), learned_pen(context))
        write(f"model, step {k:,}", 22, 0, style.ink, bold=True)
        sample = dashed(np.array([[left, top + 35, left + 16, top + 35]]), *TRUE_DASHES)
        draw_segments(painter, sample, pen(theme.ink, 1.7, flat=True))
        write("true Hessian", 22, 1, theme.ink, bold=True)
        if not curvatures.has_ellipse:
            write(curvatures.fault, 0, 3, theme.warning)
            return
        write("drawn as a circle" if len(curvatures.signs) == 2 else "", 22, 2, theme.quiet)
        write("curvature ratio:", 0, 3, theme.quiet)
        write(curvatures.ratios, 0, 4, theme.ink, bold=True)
