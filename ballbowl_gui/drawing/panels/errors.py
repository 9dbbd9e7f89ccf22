"""An error panel: measured curves that grow with the balls, between the theory behind and the labels in front."""

from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QPainter

from ballbowl_gui.drawing.axes import Axes, draw_heading, label_room
from ballbowl_gui.drawing.context import Drag, DrawnBall, Layers, Moment, Panel, RenderContext
from ballbowl_gui.drawing.markers import marker, pointer
from ballbowl_gui.drawing.marks import Box, Mark
from ballbowl_gui.drawing.panels.curves import (
    FADING,
    Curve,
    curves_of,
    floor_of,
    horizontal_scale,
    segments_of,
    vertical_scale,
)
from ballbowl_gui.drawing.panels.milestones import milestone_marks
from ballbowl_gui.drawing.panels.target import TimedMark, target_marks
from ballbowl_gui.drawing.panels.theory_lines import TheoryLines, peaks, shown_lines
from ballbowl_gui.drawing.strokes import draw_line, drawing_segments, path_through, pen
from ballbowl_gui.drawing.text import LABEL, plain, rich, tag, tag_box
from ballbowl_gui.drawing.theme import mixed, translucent
from ballbowl_gui.jobs import Work
from ballbowl_gui.maths.analysis.measures import Measure
from ballbowl_gui.maths.arrays import Array, rounded
from ballbowl_gui.maths.engine.search.line_search import Search
from ballbowl_gui.maths.ensembles.bands import BAND_SEEDS, Band
from ballbowl_gui.model import studies
from ballbowl_gui.model.scene import Scene

_HEADINGS = {
    Measure.DISTANCE: ("Distance to the minimum", "‖θ − θ*‖"),
    Measure.GAP: ("Sub-optimality gap", "J(θ) − J*"),
    Measure.GRADIENT: ("Gradient norm", "‖∇J(θ)‖"),
    Measure.LEAST_GRADIENT: ("Least gradient so far", "min ‖∇J(θ)‖"),
    Measure.VALUE: ("Cost", "J(θ)"),
}
_PROXIMAL_HEADINGS = _HEADINGS | {
    Measure.GRADIENT: ("Least subgradient", "dist(0, ∂J(θ))"),
    Measure.LEAST_GRADIENT: ("Least subgradient so far", "min dist(0, ∂J(θ))"),
}
_PROJECTED_HEADINGS = _HEADINGS | {
    Measure.GRADIENT: ("Projected gradient norm", "‖P∇J(θ)‖"),
    Measure.LEAST_GRADIENT: ("Least projected gradient", "min ‖P∇J(θ)‖"),
}
X_TITLE_HEIGHT = 17
_HIGHEST_SHOWN = 1e200
"""The axis makes no room for a target or a bound above this."""


class _CurveGroup(NamedTuple):
    """Curves that are at the same x on every step, drawn whole as one mark."""

    any_curve: Curve
    mark: Mark


class ErrorPanel(Panel):
    """One measure of every ball's error, against steps or evaluations."""

    def __init__(self, context: RenderContext, box: Box, measure: Measure, has_x_title: bool) -> None:
        super().__init__(context, box)
        self.measure, self._has_x_title = measure, has_x_title
        scene, horizon = self.scene, context.simulation.horizon
        self._curves = curves_of(context, context.visible_balls, measure)
        self._ghosts = curves_of(context, context.ghosts, measure)
        self._target = scene.target if measure == Measure.GAP else None
        self._lines = shown_lines(context, measure)

        floor = floor_of(context.visible_balls, measure)
        heights = (self._target, *peaks(self._lines, horizon))
        also = [height for height in heights if height and floor < height < _HIGHEST_SHOWN]
        y = vertical_scale(self._curves + self._ghosts, measure, floor, also, self.landscape)
        plot = box.inset(max(44, label_room(y)), 27, 12, 22 + (X_TITLE_HEIGHT if has_x_title else 0))
        self.axes = Axes(plot, horizontal_scale(self._curves, horizon, scene.loglog), y)
        self._is_at_floor = y.log and y.low <= floor

        has_bands = scene.band and measure in (Measure.DISTANCE, Measure.GAP) and self.problem.minima
        self._banded = [ball for ball in context.visible_balls if has_bands and ball.result.config.sampling]
        self._segments: dict[Curve, Array] = {}
        self._in_step: list[list[Curve]] = []

    def preparing(self) -> Work[None]:
        for curve in self._curves + self._ghosts:
            self._segments[curve] = segments_of(curve, self.axes)
            yield 0.0
        groups: dict[bytes, list[Curve]] = {}
        for curve in self._curves:
            progress = b""
            if curve.by_evaluations:
                progress = curve.x_at(np.arange(self.context.simulation.horizon + 1.0)).tobytes()
                yield 0.0
            groups.setdefault(progress, []).append(curve)
        self._in_step = list(groups.values())

    def _frame(self) -> Mark:
        """The heading, the axes and the rounding floor."""
        notated, theme, box = self.context.notated, self.theme, self.axes.box
        penalty = self.problem.penalty
        headings = _PROXIMAL_HEADINGS if penalty.lasso else _PROJECTED_HEADINGS if penalty.constraint else _HEADINGS
        title, symbol = map(notated, headings[self.measure])
        if self.measure == Measure.GRADIENT and not self.context.has_minimum:
            title = f"No minimum found: {title.lower()}"
        methods = [ball.result.config.method for ball in self.context.visible_balls]
        counts_values = any(each.search is not Search.NONE or not each.is_built_in for each in methods)
        cost = "evaluations" if counts_values else "gradient evaluations"
        x_title = plain(cost if self.scene.evaluations else notated("iteration k"))

        def draw(painter: QPainter) -> None:
            draw_heading(painter, self.box, title, rich(symbol, LABEL), theme)
            self.axes.draw(painter, theme, x_title=x_title if self._has_x_title else None)
            if self._is_at_floor:
                draw_line(painter, box.left, box.bottom, box.right, box.bottom, pen(theme.quiet, 1.4))

        return Mark((self.axes, self.box, title, symbol, x_title, self._is_at_floor), self.box, draw)

    def _curves_mark(self, curves: tuple[Curve, ...], faded: bool = False) -> Mark:
        def draw(painter: QPainter) -> Work[None]:
            for curve in curves:
                colour = curve.style.colour
                if faded or curve.is_secondary:
                    colour = mixed(colour, self.theme.paper, FADING)
                yield from drawing_segments(painter, self._segments[curve], pen(colour, curve.width))

        return Mark((curves, self.axes, faded), self.axes.box.grown(2), draw)

    @cached_property
    def _groups(self) -> list[_CurveGroup]:
        return [_CurveGroup(curves[0], self._curves_mark(tuple(curves))) for curves in self._in_step]

    @cached_property
    def _timed_marks(self) -> list[TimedMark]:
        targets = target_marks(self.context, self._target, self.axes) if self._target else []
        return [
            *targets,
            *milestone_marks(self.context, self._segments, self.axes, [each.mark.box for each in targets]),
        ]

    def _corner_notes(self) -> list[Mark]:
        box, theme, notes = self.axes.box, self.theme, []
        if self._is_at_floor:
            text = plain("rounding floor")
            notes.append(tag(tag_box(text, box.left + 2, box.bottom - 1, (0, 1)), text, theme.quiet, theme))
        if self._banded:
            text = plain(f"shaded: 80% of {BAND_SEEDS} seeds")
            notes.append(tag(tag_box(text, box.right - 1, box.top, (1, 0)), text, theme.quiet, theme))
        return notes

    @cached_property
    def _static(self) -> Layers:
        """The marks that are the same at every step, under the growing curves and over them."""
        theory, notes = TheoryLines(self.context, self._lines, self.axes), self._corner_notes()
        taken = [note.box for note in notes] + [timed.mark.box for timed in self._timed_marks]
        ghosts = [self._curves_mark(self._ghosts, faded=True)] if self._ghosts else []
        labels = theory.labels(taken, list(self._segments.values()))
        return Layers(
            below=[self._frame(), *ghosts, *theory.marks(on_top=False)],
            above=[*theory.marks(on_top=True), *notes, *labels],
        )

    def _draw_band(self, ball: DrawnBall, band: Band, painter: QPainter) -> None:
        there_and_back = np.append(band.steps, band.steps[::-1])
        x = self.axes.across(self.context.x_at(ball, there_and_back))
        low, high = np.clip(band.limits[self.measure], self.axes.y.low, self.axes.y.high)
        corners = np.column_stack([x, self.axes.up(np.append(low, high[::-1]))])
        painter.fillPath(path_through(corners, np.ones(len(x), bool)), translucent(ball.style.colour, 0.2))

    def _bands(self) -> list[Mark]:
        """Where most seeds' curves lie, for each noisy ball whose study is ready."""
        marks = []
        for ball in self._banded:
            study = studies.band(self.context.simulation, ball.number)
            if study.result:
                key = study, ball.result, ball.style, self.axes
                marks.append(Mark(key, self.axes.box, partial(self._draw_band, ball, study.result)))
        return marks

    def _reached(self, curve: Curve, position: float) -> float:
        """The figure's x that a curve has grown to."""
        return float(self.axes.across(max(curve.x_at(position), self.axes.x.low)))

    def _tips(self, position: float) -> list[Mark]:
        """A marker at the end of each curve, or a pointer at the edge that it has left by."""
        k, share, box, paper = int(position), position % 1, self.axes.box, self.theme.paper
        curves = [curve for curve in self._curves if position <= curve.result.outcome.last]
        if not curves:
            return []
        ends = [0, -1] if share else [0, 0]
        before, after = self.axes.up(np.array([curve.heights(slice(k, k + 2))[ends] for curve in curves])).T
        marks = []
        for curve, y in zip(curves, (before + share * (after - before)).tolist(), strict=True):
            x = self._reached(curve, position)
            if box.top <= y <= box.bottom:
                marks.append(marker(x, y, curve.style, 4.3, paper, hollow=curve.measure == Measure.AVERAGE_GAP))
            elif y > box.bottom:
                marks.append(pointer(x, box.bottom - 5, curve.style, 4, paper, 90))
            elif y < box.top:
                marks.append(pointer(x, box.top + 5, curve.style, 4, paper, -90))
        return marks

    def marks(self, moment: Moment) -> list[Mark]:
        static, position = self._static, moment.position
        growing = [
            Mark(mark.key, mark.box, mark.draw, reveal=self._reached(curve, position) + 1)
            for curve, mark in self._groups
        ]
        target = [timed.mark for timed in self._timed_marks if position >= timed.since]
        return [*static.below, *self._bands(), *growing, *static.above, *target, *self._tips(position)]

    def grab(self, x: float, y: float) -> Drag | None:
        def with_target_at(x: float, y: float) -> Scene:
            _, height = self.axes.values_at(x, y, clamp=True)
            return replace(self.scene, target=rounded(height))

        return with_target_at if self._target and self.axes.box.grown(4).holds(x, y) else None
