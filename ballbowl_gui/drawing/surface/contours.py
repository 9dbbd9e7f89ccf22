"""Contour bands and lines."""

from functools import cached_property, lru_cache

import contourpy
import numpy as np
from PySide6.QtGui import QPainter

from ballbowl_gui.drawing.strokes import draw_hatching, draw_segments, path_through, pen, solid
from ballbowl_gui.drawing.surface.flat import Flat
from ballbowl_gui.drawing.theme import Theme, mixed
from ballbowl_gui.maths.basics import Array, Real, Region
from ballbowl_gui.maths.surface import Surface

_BANDS = 14
_HUGE = 1e150


def _chains(points: Array, offsets: Real, tolerance: Array) -> tuple[Array, Array]:
    """The points less those that hardly bend their line, and whether each is joined to the next."""
    goes_on = np.ones(len(points), dtype=bool)
    goes_on[offsets[1:] - 1] = False
    spots = points[:, 0] / tolerance[0] + 1j * (points[:, 1] / tolerance[1])  # a matrix product would wake threads
    kept = np.arange(len(points))
    for _ in range(3 if len(points) > 400 else 0):
        before, middle, after = kept[:-2:2], kept[1:-1:2], kept[2::2]
        chord = spots[after] - spots[before]
        straight = abs(((spots[middle] - spots[before]) * chord.conj()).imag) < abs(chord)
        kept = np.delete(kept, 1 + 2 * np.flatnonzero(straight & goes_on[before] & goes_on[middle]))
    return points[kept], goes_on[kept]


class Contours:
    def __init__(self, xs: Array, ys: Array, values: Array, levels: Array | None = None) -> None:
        self.values = np.clip(values, -_HUGE, _HUGE)
        self.levels = self._spaced_levels() if levels is None else levels
        self._tolerance = np.array([xs[-1] - xs[0], ys[-1] - ys[0]]) / 9_000
        self._generator = contourpy.contour_generator(
            xs, ys, self.values, line_type="ChunkCombinedOffset", fill_type="ChunkCombinedOffset"
        )

    def _spaced_levels(self) -> Array:
        """By the area that each encloses, so that they suit a narrow valley and a shallow well alike."""
        every = max(1, len(self.values) // 70)
        sample = self.values[::every, ::every].ravel()
        ranked = np.sort(sample[~np.isnan(sample)])
        if not len(ranked):
            return ranked
        levels = np.unique(ranked[((np.arange(1, _BANDS) / _BANDS) ** 1.9 * len(ranked)).astype(int)])
        levels = levels[np.diff(levels, prepend=ranked[0]) > 1e-13 * abs(levels)]
        return levels[levels < ranked[-1]]

    @cached_property
    def segments(self) -> Array:
        pieces = [np.empty((0, 4))]
        for (points,), (offsets,) in self._generator.multi_lines(self.levels):  # type: ignore[misc]
            if points is not None:
                points, goes_on = _chains(points, offsets, self._tolerance)
                pieces.append(np.hstack([points[:-1], points[1:]])[goes_on[:-1]])
        return np.vstack(pieces)

    def draw_bands(self, painter: QPainter, view: Flat, theme: Theme) -> None:
        if np.isnan(self.values).any():
            draw_hatching(painter, view.box, theme.contour)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # the lines cover the bands' edges
        bands = self._generator.multi_filled([-2 * _HUGE, *self.levels, 2 * _HUGE])
        for index, ((points,), (offsets,)) in enumerate(bands):  # type: ignore[misc]
            if points is not None:
                colour = mixed(theme.low_ground, theme.high_ground, index / max(1, len(self.levels)))
                points, goes_on = _chains(points, offsets, 3 * self._tolerance)
                path = path_through(np.column_stack(view.project(*points.T)), goes_on)
                painter.fillPath(path, solid(colour))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def draw_lines(self, painter: QPainter, view: Flat, colour: str, draft: bool) -> None:
        pieces, _, hidden = view.lay(self.segments)
        # A line of at most one pixel takes Qt's fastest route.
        width = min(0.8, 1 / painter.deviceTransform().m11()) if draft else 0.8
        draw_segments(painter, pieces[~hidden], pen(colour, width, flat=True))


@lru_cache(maxsize=2)
def contours_of(surface: Surface, region: Region, draft: bool) -> Contours:
    xs, ys = region.axes(97 if draft else 321)
    return Contours(xs, ys, surface.sample(xs, ys))
