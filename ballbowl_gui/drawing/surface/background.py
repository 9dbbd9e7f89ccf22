"""What lies under the balls: contours or relief, the axes, and the minima."""

import math

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from ballbowl_gui.drawing.axes import Axes, Scale
from ballbowl_gui.drawing.context import RenderContext
from ballbowl_gui.drawing.marks import Box, Mark
from ballbowl_gui.drawing.strokes import draw_line, draw_segments, is_raster, pen
from ballbowl_gui.drawing.surface.basins import Tint
from ballbowl_gui.drawing.surface.contours import contours_of
from ballbowl_gui.drawing.surface.feasible_set import FeasibleSet
from ballbowl_gui.drawing.surface.flat import Flat
from ballbowl_gui.drawing.surface.relief import Relief
from ballbowl_gui.drawing.text import HEADING, rich
from ballbowl_gui.drawing.theme import mixed, translucent
from ballbowl_gui.jobs import Work
from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.problem import Minimum
from ballbowl_gui.maths.region import Point

_WIDEST_OUTSIDE = 40
"""A wider name for the vertical axis would cross it, so it stands inside the plot, as the other name does."""
_EQUALLY_LOW = 1e-9
"""A minimum within this share of the lowest is marked as boldly."""
_APART = 12
_IMAGE_SCALE = 1.5
"""Pixels for each of the figure's units, which gives two or more to each cell of the contours' grid."""
_STRIP_ROWS = 128
"""Each strip of that image is compressed in one call."""


def _is_best(minimum: Minimum, minima: tuple[Minimum, ...]) -> bool:
    return minimum.value - minima[0].value <= _EQUALLY_LOW * (1 + abs(minima[0].value))


def _draw_cross(painter: QPainter, x: float, y: float, arm: float, line_pen: QPen) -> None:
    draw_line(painter, x - arm, y - arm, x + arm, y + arm, line_pen)
    draw_line(painter, x - arm, y + arm, x + arm, y - arm, line_pen)


class Background:
    """The part of the surface panel that is the same at every step."""

    def __init__(self, context: RenderContext, view: Flat, box: Box) -> None:
        self._landscape, self._theme, self._draft = context.simulation.landscape, context.theme, context.options.draft
        self._view, self._box = view, box
        self.names = [rich(context.notated(name), HEADING + 1) for name in ("θ_{1}", "θ_{2}")]
        self._minimum_points = self._landscape.minimum_points(height=view.region.centre[1])
        self.minima = self._minima_in_view()
        """Where each minimum in view is drawn, by its index."""
        constraint = self._landscape.problem.penalty.constraint
        self.feasible_set = FeasibleSet(context, view, constraint) if constraint else None
        self.free_minima = self._free_minima()
        """Where the lowest minima would be drawn with no penalty, if they are in view and apart."""

    def _free_minima(self) -> list[Point]:
        view, bare = self._view, self._landscape.bare
        if not bare:
            return []
        minima, points = bare.problem.minima, bare.minimum_points(height=view.region.centre[1])
        lowest = (point for point, each in zip(points, minima, strict=True) if _is_best(each, minima))
        spots = (view.spot_in_view(*point) for point in lowest if not view.hidden(*point))
        return [spot for spot in spots if spot and all(math.dist(spot, each) > _APART for each in self.minima.values())]

    def _minima_in_view(self) -> dict[int, Point]:
        spots = {index: self._view.spot_in_view(*point) for index, point in enumerate(self._minimum_points)}
        return {index: spot for index, spot in spots.items() if spot}

    def mark(self, tint: Tint | None) -> Mark:
        key = self._landscape, self._view, self._box, self._draft, tint, tuple(self.names)
        return Mark(key, self._box, lambda painter: self._drawing(painter, tint))

    def _drawing(self, painter: QPainter, tint: Tint | None) -> Work[None]:
        """Intricate contours go into a vector file as an image. As lines they take megabytes, and seconds to pack."""
        is_vector = not is_raster(painter)
        if not (is_vector and contours_of(self._landscape, self._view.region, self._draft).is_intricate):
            yield from self._drawing_shapes(painter, tint)
            return
        box = self._box
        image = QImage(round(box.width * _IMAGE_SCALE), round(box.height * _IMAGE_SCALE), QImage.Format.Format_RGB32)
        image.fill(QColor(self._theme.paper))
        with QPainter(image) as inner:
            inner.setRenderHints(painter.renderHints())
            inner.scale(image.width() / box.width, image.height() / box.height)
            inner.translate(-box.left, -box.top)
            yield from self._drawing_shapes(inner, tint)
        painter.translate(box.left, box.top)
        painter.scale(box.width / image.width(), box.height / image.height())
        for top in range(0, image.height(), _STRIP_ROWS):
            # Strips overlap a little, or a viewer would show a hairline between them.
            painter.drawImage(0, top, image.copy(0, top, image.width(), min(_STRIP_ROWS + 2, image.height() - top)))
            yield 0.0

    def _drawing_shapes(self, painter: QPainter, tint: Tint | None) -> Work[None]:
        view, theme = self._view, self._theme
        contours = contours_of(self._landscape, view.region, self._draft)
        if isinstance(view, Relief):
            yield from view.drawing_surface(painter, theme, tint, self._draft)
            for name, spot in zip(self.names, view.axis_ends(), strict=True):
                x, y = Box.around(*spot, max(10, name.width / 2), 10).moved_into(self._box).centre
                name.draw(painter, x, y, theme.ink, 0.5)
        else:
            view.axes.draw(painter, theme, grid=False)
            if tint:
                tint.draw(painter, view)
            else:
                yield from contours.drawing_bands(painter, view, theme)
            if self.feasible_set:
                self.feasible_set.draw_shade(painter)
            self._name_axes(painter)
        painter.setClipRect(view.box.rect)  # last, as an SVG file never widens a clip again
        colour = mixed(theme.contour, theme.quiet, 0.5) if self.feasible_set else theme.contour  # to show in the shade
        yield from contours.drawing_lines(painter, view, colour, self._draft)
        if self.feasible_set:
            self.feasible_set.draw_edge(painter)
        for spot in self.free_minima:
            painter.setPen(pen(translucent(theme.ink, 0.7), 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(QPointF(*spot), 4.5, 4.5)
        self._draw_minima(painter)
        if isinstance(view, Relief):
            view.draw_rim(painter, theme)
        elif self._landscape.plane.is_line:
            self._draw_profile(painter, contours.values[0], contours.levels)

    def _name_axes(self, painter: QPainter) -> None:
        (across, up), plot, ink = self.names, self._view.box, self._theme.ink
        across.draw(painter, plot.right - max(15, 6 + across.width / 2), plot.bottom - 15, ink, 0.5)
        if up.width <= _WIDEST_OUTSIDE:
            up.draw(painter, self._box.left + max(9, up.width / 2), self._between_ticks(), ink, 0.5)
        else:
            up.draw(painter, plot.left + 6, plot.centre[1], ink)

    def _between_ticks(self) -> float:
        """A height near the middle where the vertical axis's name is clear of its labels."""
        axes = self._view.axes
        rows = np.array([axes.up(tick.value) for tick in axes.y_ticks(grid=False)])
        gaps = (rows[1:] + rows[:-1]) / 2
        return float(gaps[abs(gaps - axes.box.centre[1]).argmin()]) if len(gaps) else axes.box.centre[1]

    def _draw_minima(self, painter: QPainter) -> None:
        """A cross on each, or in one variable an upright line."""
        view, theme, minima = self._view, self._theme, self._landscape.problem.minima
        for index, (x, y) in self.minima.items():
            minimum, point = minima[index], self._minimum_points[index]
            is_best = _is_best(minimum, minima)
            colour = translucent(theme.ink if is_best else theme.quiet, 0.3 if view.hidden(*point) else 1)
            arm, at = 4.5 if is_best else 3, point[0]
            if self._landscape.plane.is_line:
                floor = np.array([[at, view.region.bottom, at, view.region.top]])
                draw_segments(painter, view.project_segments(floor).pieces, pen(colour, 1))
            if self.feasible_set and self.feasible_set.constraint.touches(minimum.point):
                # It is larger, and clears the edge away from under itself.
                _draw_cross(painter, x, y, arm + 2, pen(translucent(theme.paper, colour.alphaF()), 7))
                _draw_cross(painter, x, y, arm + 2, pen(colour, 2.4))
            elif not self._landscape.plane.is_line:
                _draw_cross(painter, x, y, arm, pen(colour, 1.7))

    def _draw_profile(self, painter: QPainter, values: Array, levels: Array) -> None:
        """The graph of a J of one variable, along the bottom of the plot."""
        box = self._view.box
        heights = Scale.spanning(values[values <= max(levels, default=np.inf)])
        axes = Axes(box.inset(0, 0.66 * box.height, 0, 6), Scale(0, len(values) - 1), heights)
        draw_segments(painter, axes.curve(np.arange(len(values)), values), pen(self._theme.ink, 2))
