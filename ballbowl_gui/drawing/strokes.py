"""Lines. Thick lines go as separate segments, which Qt draws ten times faster than one path."""

import math
from functools import cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPolygonF

from ballbowl_gui.drawing.fast_paths import draw_lines
from ballbowl_gui.drawing.marks import Box
from ballbowl_gui.jobs import Work
from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.region import Point

Colour = str | QColor
_RASTER_LENGTH = 40_000
"""The pixels of line that are drawn in one slice of work."""
_VECTOR_SEGMENTS = 5_000
"""The segments in one path of a vector file."""


def pen(colour: Colour, width: float, flat: bool = False) -> QPen:
    """A flat one stops exactly at the ends of a line; any other overshoots, which hides the joints of a chain."""
    cap = Qt.PenCapStyle.FlatCap if flat else Qt.PenCapStyle.SquareCap
    return QPen(QColor(colour), width, Qt.PenStyle.SolidLine, cap, Qt.PenJoinStyle.RoundJoin)


@cache
def solid(colour: str) -> QColor:
    """An opaque colour. It is shared, so it must not be changed."""
    return QColor(colour)


def is_raster(painter: QPainter) -> bool:
    return isinstance(painter.device(), QImage)


def joined(x: Array, y: Array) -> Array:
    """The segments of a polyline: a row of x₀, y₀, x₁, y₁ for each."""
    return np.column_stack([x[:-1], y[:-1], x[1:], y[1:]])


def lengths_of(segments: Array) -> Array:
    return np.hypot(segments[:, 2] - segments[:, 0], segments[:, 3] - segments[:, 1])


def clipped(segments: Array, low: Point, high: Point) -> tuple[Array, Array]:
    """The parts inside a rectangle, and which segment each came from. Huge coordinates would flood the plot."""
    x0, y0, x1, y1 = segments.T
    inside = (np.minimum(x0, x1) >= low[0]) & (np.maximum(x0, x1) <= high[0])
    inside &= (np.minimum(y0, y1) >= low[1]) & (np.maximum(y0, y1) <= high[1])
    if inside.all():
        return segments, np.arange(len(segments))
    # Liang–Barsky: the shares of each segment's length at which it enters and leaves.
    enter, leave = np.zeros(len(segments)), np.ones(len(segments))
    for start, end, least, most in ((x0, x1, low[0], high[0]), (y0, y1, low[1], high[1])):
        first, second = (least - start) / (end - start), (most - start) / (end - start)
        enter, leave = (np.maximum(enter, np.minimum(first, second)), np.minimum(leave, np.maximum(first, second)))
    (kept,) = np.nonzero(inside | (enter < leave))
    cut, crossing = segments[kept], ~inside[kept]
    start, along = cut[crossing, :2], cut[crossing, 2:] - cut[crossing, :2]
    ends = [np.clip(start + share[kept][crossing, None] * along, low, high) for share in (enter, leave)]
    cut[crossing] = np.hstack(ends)
    return cut, kept


def within(segments: Array, box: Box) -> Array:
    """The parts inside a box."""
    inside, _ = clipped(segments, (box.left, box.top), (box.right, box.bottom))
    return inside


def dashed(segments: Array, dash: float, gap: float) -> Array:
    """Dashes along a chain of segments. Qt's own dashing would take the slow way."""
    ends = np.cumsum(lengths_of(segments))
    if not len(ends) or not ends[-1] > 0:
        return segments[:0]
    starts = np.arange(0, ends[-1], dash + gap)
    knots = np.column_stack([np.append(0, ends[:-1]), ends]).ravel()
    x, y = segments[:, ::2].ravel(), segments[:, 1::2].ravel()
    dashes = np.column_stack([np.interp(at, knots, axis) for at in (starts, starts + dash) for axis in (x, y)])
    return dashes[lengths_of(dashes) < dash * 1.01]  # a longer one would bridge a break in the chain


def draw_segments(painter: QPainter, segments: Array, line_pen: QPen) -> None:
    if not len(segments):
        return
    if is_raster(painter):
        painter.setPen(line_pen)
        draw_lines(painter, segments)
    else:  # so that an editor can pick a chain up whole
        draw_smoothly(painter, segments, line_pen)


def draw_smoothly(painter: QPainter, segments: Array, line_pen: QPen) -> None:
    """Each chain as one path. That is slower, but a thick curve of very short segments keeps a clean edge."""
    if not len(segments):
        return
    painter.setPen(line_pen)
    follows = np.append(False, (segments[1:, :2] == segments[:-1, 2:]).all(axis=1))
    used = np.column_stack([~follows, np.ones_like(follows)]).ravel()
    goes_on = np.column_stack([np.ones_like(follows), np.append(follows[1:], False)]).ravel()[used]
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawPath(path_through(segments.reshape(-1, 2)[used].round(2), goes_on))


def drawing_segments(painter: QPainter, segments: Array, line_pen: QPen) -> Work[None]:
    """`draw_segments`, for when there may be very many."""
    lengths = abs(segments[:, 2:] - segments[:, :2]).sum(axis=1)
    if is_raster(painter):
        # However short it is, a segment costs as much as ten pixels.
        slices = np.cumsum(lengths * painter.deviceTransform().m11() + 10) // _RASTER_LENGTH
    else:
        slices = np.arange(len(segments)) // _VECTOR_SEGMENTS
    first = 0
    while first < len(segments):
        end = int(slices.searchsorted(slices[first], side="right"))
        draw_segments(painter, segments[first:end], line_pen)
        first = end
        yield 0.0


def path_through(points: Array, goes_on: Array) -> QPainterPath:
    """`goes_on` says whether each point is joined to the next."""
    path: QPainterPath = pg.arrayToQPath(*np.ascontiguousarray(points.T), connect=goes_on, finiteCheck=False)
    return path


def draw_line(painter: QPainter, x0: float, y0: float, x1: float, y1: float, line_pen: QPen) -> None:
    painter.setPen(line_pen)
    painter.drawLine(QLineF(x0, y0, x1, y1))


def draw_dashed(painter: QPainter, x0: float, y0: float, x1: float, y1: float, colour: Colour, width: float) -> None:
    draw_segments(painter, dashed(np.array([[x0, y0, x1, y1]]), 5, 4), pen(colour, width, flat=True))


def draw_hatching(painter: QPainter, box: Box, colour: str) -> None:
    x = np.arange(box.left - box.height, box.right, 9.0)
    diagonals = np.column_stack([x, np.full_like(x, box.bottom), x + box.height, np.full_like(x, box.top)])
    draw_segments(painter, within(diagonals, box), pen(colour, 1))


def draw_arrow(painter: QPainter, tail: Point, tip: Point, colour: Colour, width: float) -> None:
    length = math.dist(tail, tip)
    if length < 1:
        return
    head = min(4.2 * width, length)
    ux, uy = (tip[0] - tail[0]) / length, (tip[1] - tail[1]) / length
    x, y = tip[0] - head * ux, tip[1] - head * uy
    draw_line(painter, *tail, x + ux, y + uy, pen(colour, width, flat=True))
    wings = [QPointF(x + side * head * uy, y - side * head * ux) for side in (0.45, -0.45)]
    path = QPainterPath()
    path.addPolygon(QPolygonF([QPointF(*tip), *wings]))
    painter.fillPath(path, QColor(colour))
