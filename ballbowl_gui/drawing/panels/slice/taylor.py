"""J along the line of the current step, with its Taylor approximations."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QPainter

from ballbowl_gui.drawing.axes import Axes, Scale, draw_heading, label_room
from ballbowl_gui.drawing.context import Drag, Moment, Panel
from ballbowl_gui.drawing.markers import draw_marker
from ballbowl_gui.drawing.marks import Box, Mark
from ballbowl_gui.drawing.strokes import dashed, draw_dashed, draw_line, draw_segments, pen
from ballbowl_gui.drawing.text import LABEL, SMALL, draw_tag, plain, rich, tag_box
from ballbowl_gui.drawing.theme import mixed
from ballbowl_gui.jobs import Work
from ballbowl_gui.maths.analysis.taylor import Slice
from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.wording import number, number_beside

_REACH = Scale(-0.6, 2.2)
"""In steps: the current point is at 0 and the next at 1."""
_FRAMED_REACH = 1.35
"""The vertical axis holds the curve this far, so that a steep rise beyond the step doesn't flatten it."""
_SAMPLES, _FEWEST_SAMPLES, _MANY_ROWS = 57, 8, 20_000
"""Points along the curve, and how many are taken when each reads more than this many rows of data."""
_ROW = 18


class _Model(NamedTuple):
    """One of the Taylor approximations, as it is drawn."""

    order: int
    name: str
    is_on: bool
    change: Callable[[Array], Array]
    colour: str
    dashes: tuple[float, float]


class TaylorSlice(Panel):
    """Follows the selected ball. Its δ can be dragged, and each approximation switched off."""

    @property
    def _plot(self) -> Box:
        return self.box.inset(58, 27, 12, 26 + 3 * _ROW)

    def _row_box(self, row: int) -> Box:
        """The three lines under the plot: the decrease at 0, then a switch for each order."""
        top = self.box.bottom - (3 - row) * _ROW
        return Box(self.box.left, top, self.box.right, top + _ROW)

    def _draw(self, k: int, painter: QPainter) -> Work[None]:
        theme, notated, ball = self.theme, self.context.notated, self.context.selected
        run, delta = ball.result.outcome.run, self.scene.delta
        draw_heading(
            painter, self.box, notated("Change in J along the step"), plain(ball.label, LABEL, room=150), theme
        )
        update = run.update(k) if k < run.last else None
        line = Slice.along(self.problem, update) if update else None
        if line is None:
            plain("There is no step to slice along.").draw(painter, *self.box.centre, theme.quiet, 0.5)
            return
        shares = np.linspace(
            _REACH.low, _REACH.high, _FEWEST_SAMPLES if self.problem.effort.rows > _MANY_ROWS else _SAMPLES
        )
        yield 0.0
        truth = yield from line.changes(shares)
        at_delta = line.change(delta)
        yield 0.0
        near = truth[shares <= _FRAMED_REACH]
        y = Scale.spanning(np.array([*near, 0, line.tangent(1.0) if self.scene.tangent else 0]), 0.1)
        axes = Axes(self._plot.inset(max(0, label_room(y) - 58), 0, 0, 0), _REACH, y)
        axes.draw(painter, theme)
        draw_segments(painter, axes.curve(shares, truth), pen(theme.ink, 2.4))
        scene, inks = self.scene, theme.ball_inks
        for model in (
            _Model(1, "tangent", scene.tangent, line.tangent, inks[1], (8, 4)),
            _Model(2, "parabola", scene.parabola, line.parabola, inks[3], (2.5, 3.5)),
        ):
            miss = abs(at_delta - model.change(np.array([delta]))[0])
            self._draw_switch(painter, model, "0" if miss <= line.rounding else number(miss, 2))
            if model.is_on:
                curve = axes.curve(shares, model.change(shares))
                draw_segments(painter, dashed(curve, *model.dashes), pen(model.colour, 2.4, flat=True))
        self._draw_points(painter, axes, line)

    def _draw_switch(self, painter: QPainter, model: _Model, error: str) -> None:
        """The model's line of the key, which a click turns on or off."""
        box = self._row_box(model.order)
        _, middle = box.centre
        colour = model.colour if model.is_on else mixed(self.theme.quiet, self.theme.paper, 0.35)
        sample = np.array([[box.left, middle, box.left + 22, middle]])
        draw_segments(painter, dashed(sample, *model.dashes), pen(colour, 2.4, flat=True))
        state = f"off by {error} at δ" if model.is_on else "hidden"
        plain(f"order {model.order}, the {model.name}: {state}").draw(painter, box.left + 28, middle, colour)

    def _draw_points(self, painter: QPainter, axes: Axes, line: Slice) -> None:
        """δ, this iterate and the next, and how far the decrease falls short of the tangent's."""
        theme, style, box = self.theme, self.context.selected.style, axes.box
        actual, promised = line.change(1.0), line.tangent(1.0)
        x = float(axes.across(min(max(self.scene.delta, _REACH.low), _REACH.high)))
        draw_dashed(painter, x, box.top, x, box.bottom, theme.accent, 1.5)
        handle = rich(f"δ = {number(self.scene.delta)}", SMALL, bold=True)
        draw_tag(painter, tag_box(handle, x, box.top, (0.5, 0)).moved_into(box), handle, theme.accent, theme)
        next_x, next_y, promised_y = axes.across(1.0), axes.up(actual), axes.up(promised)
        if self.scene.tangent and box.holds(next_x, next_y) and box.holds(next_x, promised_y):
            draw_line(painter, next_x, next_y, next_x, promised_y, pen(theme.ball_inks[1], 3, flat=True))
        for x, y, is_next in ((axes.across(0.0), axes.up(0.0), False), (next_x, next_y, True)):
            if box.holds(x, y):
                draw_marker(painter, x, y, style, 6, theme.paper, hollow=is_next)
        words = f"Decrease: promised {number_beside(-promised, -actual)}, actual {number_beside(-actual, -promised)}"
        plain(words, LABEL, True, self.box.width).draw(painter, self.box.left, self._row_box(0).centre[1], theme.ink)

    def marks(self, moment: Moment) -> list[Mark]:
        scene, ball = self.scene, self.context.selected
        k = max(0, min(moment.readout_step, ball.result.outcome.last - 1))
        key = ball, k, scene.tangent, scene.parabola, scene.delta, self.box, self.context.options.notation
        return [Mark(key, self.box.grown(2), partial(self._draw, k))]

    def grab(self, x: float, y: float) -> Drag | None:
        scene = self.scene
        if self._row_box(1).holds(x, y):
            return lambda x, y: replace(scene, tangent=not scene.tangent)
        if self._row_box(2).holds(x, y):
            return lambda x, y: replace(scene, parabola=not scene.parabola)
        axes = Axes(self._plot, _REACH, _REACH)
        if not axes.box.holds(x, y):
            return None
        return lambda x, y: replace(self.scene, delta=round(axes.values_at(x, y, clamp=True)[0], 2))
