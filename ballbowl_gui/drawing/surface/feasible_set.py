"""The set that a constraint allows: its edge, the shade over the rest, and the handle that resizes it."""

import math
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPolygonF

from ballbowl_gui.drawing.context import RenderContext
from ballbowl_gui.drawing.marks import Box, Mark
from ballbowl_gui.drawing.strokes import draw_line, draw_segments, joined, pen, solid
from ballbowl_gui.drawing.surface.flat import Flat
from ballbowl_gui.drawing.text import LABEL, rich, tag, tag_box
from ballbowl_gui.drawing.theme import DARK, Theme, translucent
from ballbowl_gui.maths import wording
from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.constraints import Constraint
from ballbowl_gui.maths.region import Point

_EDGE_WIDTH = 3.0
_OUTLINE_POINTS = 240
_KNOB = 8.0
"""Half the handle's side."""
_GRAB = 6.0
"""How far from the edge it can still be taken hold of."""
_CLEAR_OF_OTHERS = 48
_HANDLE_TURNS = np.array([0, 6, 4, 2, 7, 1, 5, 3]) / 8
"""Where round the edge the handle may go, best first."""


def shade_of(theme: Theme) -> QColor:
    """It darkens any surface or basin, in either theme."""
    return translucent("#000000", 0.55) if theme is DARK else translucent(theme.ink, 0.22)


class FeasibleSet:
    """A constraint in one view of the surface."""

    def __init__(self, context: RenderContext, view: Flat, constraint: Constraint) -> None:
        self._context, self._view, self.constraint = context, view, constraint
        self._plane, self._theme = context.simulation.landscape.plane, context.theme

    def size_at(self, point: Point) -> float:
        """The r of the edge that would go through this point of the plane."""
        return float(self.constraint.size(self._plane.lift(*point)))

    def _segments(self, outward: float) -> Array:
        """The edge in the plane, moved out by this many of the figure's units. In one variable it is two uprights."""
        region, radius = self._view.region, self.constraint.radius
        growth = 1 + outward / np.array(self._view.zoom) / radius
        if self._plane.is_line:
            return np.array([[x, region.bottom, x, region.top] for x in (-radius * growth[0], radius * growth[0])])
        # The view's own rim gives more points where a close view needs them.
        xs, ys = region.axes(17)
        rim = np.hstack([np.broadcast_arrays(*side) for side in ((xs, ys[0]), (xs, ys[-1]), (xs[0], ys), (xs[-1], ys))])
        x, y = np.hstack([self.constraint.outline(_OUTLINE_POINTS), self.constraint.onto_edge(rim[:, rim.any(axis=0)])])
        order = np.argsort(np.arctan2(y, x))
        order = np.append(order, order[0])
        return joined(x[order] * growth[0], y[order] * growth[1])

    def _inside(self) -> QPolygonF:
        """The part of the set that is in view. It is convex, so its corners go in the order of their bearings."""
        view, region = self._view, self._view.region
        corners = np.array(np.meshgrid(region[:2], region[2:])).reshape(2, -1)
        held = corners[:, self.constraint.holds(self._plane.lift(*corners))]
        x, y = view.project(*np.hstack([view.inside(self._segments(0))[0].reshape(-1, 2).T, held]))
        order = np.argsort(np.arctan2(y - y.mean(), x - x.mean())) if len(x) else np.arange(0)
        return QPolygonF([QPointF(*spot) for spot in zip(x[order].tolist(), y[order].tolist(), strict=True)])

    def draw_shade(self, painter: QPainter) -> None:
        """For the flat view. A relief has it in its own colours."""
        path = QPainterPath()
        path.setFillRule(Qt.FillRule.OddEvenFill)
        path.addRect(self._view.box.rect)
        path.addPolygon(self._inside())
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # the edge covers the join
        painter.fillPath(path, shade_of(self._theme))
        painter.restore()

    def draw_edge(self, painter: QPainter) -> None:
        """The stroke lies just outside the set, so that trails and dots on the very edge still show."""
        pieces, _, hidden = self._view.project_segments(self._segments(_EDGE_WIDTH / 2))
        edge_pen = pen(self._theme.ink, _EDGE_WIDTH)
        edge_pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        draw_segments(painter, pieces[hidden], pen(self._theme.quiet, 1))
        draw_segments(painter, pieces[~hidden], edge_pen)

    @cached_property
    def _drawn_edge(self) -> Array:
        pieces, _, hidden = self._view.project_segments(self._segments(0))
        return pieces[~hidden]

    def is_on_edge(self, spot: Point) -> bool:
        starts, along = self._drawn_edge[:, :2] - spot, self._drawn_edge[:, 2:] - self._drawn_edge[:, :2]
        shares = np.clip(-(starts * along).sum(axis=1) / ((along**2).sum(axis=1) + 1e-12), 0, 1)
        return bool((np.hypot(*(starts + shares[:, None] * along).T) <= _GRAB).any())

    def _handle_points(self) -> list[Point]:
        region, radius = self._view.region, self.constraint.radius
        if self._plane.is_line:
            return [(x, region.bottom + share * region.height) for share in (0.8, 0.45) for x in (radius, -radius)]
        usual = self.constraint.outline(8)[:, np.rint(8 * _HANDLE_TURNS).astype(int)]
        in_view = self._view.inside(self._segments(0))[0]
        middles = (in_view[:, :2] + in_view[:, 2:]) / 2
        return [(x, y) for x, y in (*usual.T.tolist(), *middles[len(middles) // 2 :][:1].tolist())]

    def handle(self, taken: list[Point]) -> "Handle | None":
        """It keeps clear of these spots if it can. None if the edge is out of sight."""
        view, room = self._view, self._view.box.grown(-2 * _KNOB)
        seen = (view.spot_in_view(*point) for point in self._handle_points() if not view.hidden(*point))
        spots = [spot for spot in seen if spot and room.holds(*spot)]
        clear = (spot for spot in spots if all(math.dist(spot, other) > _CLEAR_OF_OTHERS for other in taken))
        return Handle(self._context, view, self.constraint, next(clear, spots[0])) if spots else None


def _condition(constraint: Constraint, is_line: bool) -> str:
    """As rich text."""
    size = "|θ|" if is_line else f"‖θ‖_{{{constraint.norm_name}}}"
    return f"{size} ≤ {wording.number(constraint.radius, 4)}"


class Handle:
    """A knob on the edge, and beside it the constraint in symbols. An export has only the symbols."""

    def __init__(self, context: RenderContext, view: Flat, constraint: Constraint, spot: Point) -> None:
        self.spot, self._theme, self._has_knob = spot, context.theme, context.options.interactive
        is_line = context.simulation.landscape.plane.is_line
        self._text = rich(context.notated(_condition(constraint, is_line)), LABEL, bold=True)
        (x, y), (centre_x, centre_y) = spot, view.spot(0.0, 0.0)
        self._bearing = math.atan2(0 if is_line else y - centre_y, x - centre_x)
        room, gap = view.box.grown(-2), _KNOB + 9 if self._has_knob else 8
        outward = np.array([math.cos(self._bearing), math.sin(self._bearing)])
        across, down = np.clip(0.5 - outward, 0, 1).tolist()
        self.label = tag_box(self._text, x + gap * outward[0], y + gap * outward[1], (across, down)).moved_into(room)
        if self.label.overlap(Box.around(x, y, gap / 2, gap / 2)):  # there is no room outside the set
            side = 1 if y < room.centre[1] else -1
            self.label = tag_box(self._text, x, y + side * gap, (0.5, 0.5 - side / 2)).moved_into(room)

    @property
    def knob(self) -> Box:
        return Box.around(*self.spot, _KNOB + 4, _KNOB + 4)

    def marks(self) -> list[Mark]:
        theme, degrees, middle = self._theme, round(math.degrees(self._bearing) / 5) * 5, _KNOB + 4

        def draw_knob(painter: QPainter) -> None:
            painter.save()
            painter.translate(middle, middle)
            painter.rotate(degrees)
            painter.setPen(pen(theme.ink, 2))
            painter.setBrush(solid(theme.paper))
            painter.drawRoundedRect(QRectF(-0.7 * _KNOB, -_KNOB - 1, 1.4 * _KNOB, 2 * _KNOB + 2), 3, 3)
            for x in (-1.6, 1.6):
                draw_line(painter, x, -4, x, 4, pen(theme.ink, 1.1))
            painter.restore()

        knob = [Mark(("knob", theme.ink, degrees), self.knob, draw_knob, movable=True)] if self._has_knob else []
        return [*knob, tag(self.label, self._text, theme.ink, theme)]
