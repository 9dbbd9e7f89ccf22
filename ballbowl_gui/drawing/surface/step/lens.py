"""A short step is drawn magnified about the ball, with all that belongs to it."""

import math
from typing import NamedTuple

import numpy as np

from ballbowl_gui.drawing.strokes import joined, within
from ballbowl_gui.drawing.surface.flat import Flat
from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.plane import Plane
from ballbowl_gui.model.step_shapes import Shapes

_SHORTEST_SHARE, _MAGNIFIED_SHARE = 0.09, 0.3
"""Of the plot's side. Arrows shorter than the first are magnified to about the second."""
_SHORTEST_INTRICATE = 0.15
"""A step of many parts is magnified sooner."""
_SHORTEST_AT_AN_EDGE = 0.05
"""A projected one is magnified later, as it then no longer meets the set's own edge."""


class Lens(NamedTuple):
    view: Flat
    plane: Plane
    point: tuple[float, float]
    """The ball, on the plane."""
    magnification: float = 1.0

    @property
    def ball(self) -> Array:
        """On the screen."""
        return np.array(self.view.spot(*self.point))

    def along(self, vectors: Array) -> Array:
        """Vectors of θ's space, as they are drawn."""
        return self.magnification * np.array(self.view.offset(*self.plane.components(vectors)))

    def at(self, offset: Array | None) -> Array:
        """Where a point is drawn, given its offset from the ball."""
        return self.ball if offset is None else self.ball + self.along(offset)

    def curve(self, offsets: Array) -> Array:
        """The segments in view of a line through these columns. One that isn't finite makes a break."""
        segments = joined(*(self.ball[:, None] + self.along(offsets)))
        return within(segments[np.isfinite(segments).all(axis=1)], self.view.box)

    def length(self, vector: Array) -> float:
        return float(np.hypot(*self.along(vector)))

    def fitting(self, longest: float, shapes: Shapes) -> "Lens":
        """Magnified to suit this length on the screen, by 1, 2 or 5 times a power of ten."""
        room = min(self.view.box.width, self.view.box.height)
        shortest = _SHORTEST_INTRICATE if shapes.is_intricate else _SHORTEST_SHARE
        if any(guide.is_on_plot for guide in shapes.guides):
            shortest = _SHORTEST_AT_AN_EDGE
        if not 1e-200 < longest < shortest * room:
            return self
        wanted = _MAGNIFIED_SHARE * room / longest
        power = 10.0 ** math.floor(math.log10(wanted))
        return self._replace(magnification=max(each * power for each in (1, 2, 5) if each * power <= wanted * 1.001))
