"""The fit: the data in its own units, with each ball's current line or curve."""

from functools import cached_property, partial

import numpy as np
from PySide6.QtGui import QPainter

from ballbowl_gui.drawing.axes import Axes, Scale, draw_heading, label_room
from ballbowl_gui.drawing.context import DrawnBall, Moment, Panel, RenderContext
from ballbowl_gui.drawing.markers import draw_marker
from ballbowl_gui.drawing.marks import Box, Mark
from ballbowl_gui.drawing.strokes import draw_segments, pen
from ballbowl_gui.drawing.text import LABEL, SMALL, draw_tag, plain, tag_box
from ballbowl_gui.drawing.theme import translucent
from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.model.data import Data, Model

_MOST_HIGHLIGHTED = 64
_FEW_ROWS = 100
"""Fewer rows than this are drawn larger and darker."""
_CELL, _MOST_CELLS = 1.5, 8_192
"""The width within which two rows look like one, and more such widths than a plot has."""


def _parameters_at(ball: DrawnBall, position: float) -> list[float]:
    """Both weights, which between steps are on their way to the next iterate."""
    _, point = ball.result.path.gliding(position)
    return point


class FitPanel(Panel):
    """With two features the rows are drawn in their plane, and a fit as the line where it predicts the middle."""

    def __init__(self, context: RenderContext, box: Box) -> None:
        super().__init__(context, box)
        assert isinstance(self.scene.surface, Data)
        self._choice, self._regression = self.scene.surface, self.scene.surface.landscape.regression
        self._design = design = self._choice.landscape.design
        self._across = design.features[0]
        self._up = design.target.values if design.has_intercept else design.features[1]
        y = Scale.spanning(self._up, 0.08)
        self.axes = Axes(box.inset(max(44, label_room(y)), 45, 12, 39), Scale.spanning(self._across, 0.04), y)

    def _spots(self, rows: Array) -> Array:
        """Where these rows are drawn."""
        return np.column_stack([self.axes.across(self._across[rows]), self.axes.up(self._up[rows])])

    def _draw_rows(self, painter: QPainter, rows: Array, crosses: bool) -> None:
        """As crosses or as small squares. Of rows that fall in one cell, only the first is drawn."""
        spots = self._spots(rows)
        _, firsts = np.unique(np.rint(spots / _CELL) @ (1, _MOST_CELLS), return_index=True)
        spots = spots[firsts]
        few = len(self._across) < _FEW_ROWS
        size = 2.8 if few else 1.5
        colour = translucent(self.theme.ink if crosses else self.theme.quiet, 0.95 if few else 0.55)
        if crosses:
            arms, width = [(size + 1.1, 0), (0, size + 1.1)], 0.7 * size
        else:
            arms, width = [(size, 0)], 2 * size
        for arm in arms:
            draw_segments(painter, np.hstack([spots - arm, spots + arm]), pen(colour, width, flat=True))

    def _draw_data(self, painter: QPainter) -> None:
        design, choice, theme, box = self._design, self._choice, self.theme, self.axes.box
        classes, upward = design.target.classes, choice.target if design.has_intercept else choice.features[1]
        key = f"{classes[1]} = 1" if classes else ""
        if not design.has_intercept:
            key = f"+ {classes[1]}  · {classes[0]}" if classes else f"+ high {choice.target}"
        draw_heading(painter, self.box, f"Fit of {choice.target}", plain(key, LABEL), theme)
        self.axes.draw(painter, theme, x_title=plain(choice.features[0], room=box.width))
        high = (design.target.values > self._middle) & (not design.has_intercept)
        self._draw_rows(painter, ~high, crosses=False)
        self._draw_rows(painter, high, crosses=True)
        if not design.has_intercept:
            name = plain(upward, SMALL, room=box.width / 2)
            draw_tag(painter, tag_box(name, box.left + 3, box.top), name, theme.quiet, theme)

    @cached_property
    def _middle(self) -> float:
        """The target's value that divides high rows from low ones."""
        return 0.5 if self._design.target.classes else float(self._design.target.values.mean())

    def _segments(self, x: float, y: float) -> Array:
        """The fit that these parameters make."""
        axes, design = self.axes, self._design
        first, second = design.in_original_units(x, y)
        across = np.linspace(axes.x.low, axes.x.high, 2 if self._choice.model == Model.LINEAR else 60)
        if design.has_intercept:
            return axes.curve(across, self._regression.predict(first * across + second))
        level = self._middle if self._choice.model == Model.LINEAR else 0.0
        return axes.curve(across, (level - first * across) / np.float64(second or 1e-12 * first))

    def _draw_batch(self, painter: QPainter, ball: DrawnBall, k: int) -> None:
        """Marks the rows that the ball's next step reads."""
        sampling = ball.result.config.sampling
        if not sampling or k >= ball.result.outcome.last:
            return
        highlighted = sampling._replace(batch=min(sampling.batch, _MOST_HIGHLIGHTED))
        (rows,) = self._regression.batch_rows(highlighted, range(k, k + 1))
        for x, y in self._spots(rows).tolist():
            draw_marker(painter, x, y, ball.style, 5.5 if sampling.batch < 4 else 3.6, self.theme.paper)

    def _draw_fits(self, fits: list[tuple[DrawnBall, list[float]]], k: int, painter: QPainter) -> None:
        for ball, point in fits:
            draw_segments(painter, self._segments(*point), pen(ball.style.colour, 2.4))
        for ball, _ in fits:
            self._draw_batch(painter, ball, k)

    @cached_property
    def _data(self) -> Mark:
        return Mark((self.landscape, self.axes, self.box, "rows"), self.box.grown(2), self._draw_data)

    def marks(self, moment: Moment) -> list[Mark]:
        selected, k = self.context.selected, moment.step
        fits = [(ball, _parameters_at(ball, moment.position)) for ball in self.context.visible_balls]
        key = tuple((ball, *point) for ball, point in fits), k, self.axes
        point = _parameters_at(selected, moment.readout_step)
        words = plain(f"{selected.label}: {self._choice.equation(*point)}", SMALL, room=self.box.width)
        return [
            self._data,
            Mark(key, self.axes.box.grown(6), partial(self._draw_fits, fits, k)),
            words.at(self.box.left, self.box.top + 31, selected.style.ink),
        ]
