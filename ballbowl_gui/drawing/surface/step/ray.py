"""A search's ray on the plot, with its trials."""

import numpy as np
from PySide6.QtGui import QPainter

from ballbowl_gui.drawing.context import RenderContext
from ballbowl_gui.drawing.marks import Box
from ballbowl_gui.drawing.strokes import dashed, draw_arrow, draw_segments, pen, within
from ballbowl_gui.drawing.surface.step.labels import Label
from ballbowl_gui.drawing.surface.step.lens import Lens
from ballbowl_gui.drawing.trials import Placed, TrialPainter, named
from ballbowl_gui.maths.analysis.trials import Searched
from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.model.walkthrough import Told

_EDGE = 10


class RayPicture:
    def __init__(self, context: RenderContext, lens: Lens, searched: Searched, told: Told) -> None:
        self._context, self._lens, self._room = context, lens, lens.view.box.grown(-_EDGE)
        self._trials = TrialPainter(context, searched, told)
        pace = lens.along(-searched.ray.direction)
        self._heading = pace / np.hypot(*pace)
        placed = [Placed(each, *(lens.ball + each.t * pace)) for each in told.among(searched.tried)]
        inside = lens.view.box.grown(-3)
        self._near = [each for each in placed if inside.holds(each.x, each.y)]
        self._beyond = [each.trial for each in placed if not inside.holds(each.x, each.y)]
        across_the_plot = self._room.width + self._room.height
        self._line = within(np.append(lens.ball, lens.ball + across_the_plot * self._heading)[None], self._room)

    def draw_line(self, painter: QPainter) -> None:
        quiet = self._context.theme.quiet
        draw_segments(painter, dashed(self._line, 7, 5), pen(quiet, 1.8, flat=True))
        for end in self._line[:, 2:]:
            draw_arrow(painter, tuple(end - 9 * self._heading), tuple(end), quiet, 2.2)

    def draw_trials(self, painter: QPainter, shafts: Array) -> list[Box]:
        """The step's number goes below the ray, or on the side that has no arrows. Gives the room that numbers take."""
        across, down = self._heading
        side: Array = np.array([down, -across]) * (1 if across >= 0 else -1)
        if ((shafts[:, 2:] - self._lens.ball) @ side).sum() < -1:
            side = -side
        return self._trials.draw(painter, self._near, side, self._lens.view.box)

    @property
    def labels(self) -> list[Label]:
        if not (self._beyond and len(self._line)):
            return []
        spots = [self._line[0, 2:] - back * self._heading for back in (12, 36)]
        return [Label(f"{named(self._beyond)} beyond", self._trials.colour_of(self._beyond[0]), spots)]
