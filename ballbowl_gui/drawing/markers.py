"""The shapes that stand for balls."""

import math
from functools import lru_cache

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter, QPainterPath, QPolygonF, QTransform

from ballbowl_gui.drawing.marks import Box, Mark
from ballbowl_gui.drawing.strokes import pen, solid
from ballbowl_gui.drawing.theme import BallStyle


def _polygon(count: int, radii: tuple[float, ...], turn: float = 0.0) -> list[QPointF]:
    """Corners at even angles around the origin, which take the radii in turn."""
    angles = [turn + 2 * math.pi * i / count for i in range(count)]
    return [QPointF(math.sin(a), -math.cos(a)) * radii[i % len(radii)] for i, a in enumerate(angles)]


_ARM = [(0.42, 0.42), (1.12, 0.42), (1.12, -0.42)]
_HALF_HOURGLASS = [(1.0, -1.05), (0.3, 0), (1.0, 1.05)]
_LEG = [(-0.42, -1.25), (0.42, -1.25), (0.42, -0.24)]
_OUTLINES = {
    "square": _polygon(4, (1.27,), math.pi / 4),
    "diamond": _polygon(4, (1.3,)),
    "triangle": _polygon(3, (1.4,)),
    "wedge": _polygon(3, (1.4,), math.pi),
    "pentagon": _polygon(5, (1.15,)),
    "star": _polygon(10, (1.42, 0.68)),
    "cross": [QTransform().rotate(-90 * i).map(QPointF(*corner)) for i in range(4) for corner in _ARM],
    "bar": [QPointF(-1.3, -0.62), QPointF(1.3, -0.62), QPointF(1.3, 0.62), QPointF(-1.3, 0.62)],
    "sparkle": _polygon(8, (1.5, 0.66), math.pi / 4),
    "dome": [corner + QPointF(0, 0.6) for corner in _polygon(24, (1.35,), -math.pi / 2)[:13]],
    "hourglass": [QPointF(*corner) * side for side in (1, -1) for corner in _HALF_HOURGLASS],
    "burst": _polygon(16, (1.35, 0.8)),
    "tripod": [QTransform().rotate(60 + 120 * i).map(QPointF(*corner)) for i in range(3) for corner in _LEG],
    "pointer": [QPointF(1.3, 0), QPointF(-1, 1.1), QPointF(-0.4, 0), QPointF(-1, -1.1)],
}


@lru_cache(maxsize=256)
def outline(shape: str, radius: float, degrees: float = 0) -> QPainterPath:
    """Centred on the origin."""
    path = QPainterPath()
    if shape == "circle":
        path.addEllipse(QPointF(), 1, 1)
    else:
        path.addPolygon(QPolygonF(_OUTLINES[shape]))
        path.closeSubpath()
    return QTransform().rotate(degrees).scale(radius, radius).map(path)


def draw_marker(
    painter: QPainter,
    x: float,
    y: float,
    style: BallStyle,
    radius: float,
    paper: str,
    hollow: bool = False,
    turn: int = 0,
) -> None:
    """A ball's shape, with a rim of the paper's colour to set it off from what is behind."""
    path = outline(style.shape, radius, turn).translated(x, y)
    painter.strokePath(path, pen(paper, radius * 0.12 + (4 if hollow else 1.8)))
    painter.fillPath(path, solid(paper if hollow else style.colour))
    if hollow:
        painter.strokePath(path, pen(style.colour, 1.2 + radius * 0.14))


def marker(
    x: float,
    y: float,
    style: BallStyle,
    radius: float,
    paper: str,
    hollow: bool = False,
    turn: int = 0,
    faint: bool = False,
) -> Mark:
    """`draw_marker` as a mark. `turn` is in degrees."""
    reach = 1.55 * radius + 3

    def draw(painter: QPainter) -> None:
        painter.setOpacity(0.45 if faint else 1)
        draw_marker(painter, reach, reach, style, radius, paper, hollow, turn)

    return Mark((style, radius, hollow, turn, faint), Box.around(x, y, reach, reach), draw, movable=True)


def pointer(x: float, y: float, style: BallStyle, radius: float, paper: str, degrees: float) -> Mark:
    """Stands at the edge for a ball that is beyond it."""
    return marker(x, y, style._replace(shape="pointer"), radius, paper, turn=round(degrees / 5) * 5)
