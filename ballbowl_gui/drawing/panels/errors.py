"""An error panel: measured curves that grow with the balls, and theory lines drawn ahead of them."""

from collections.abc import Hashable
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QPainter

from ballbowl_gui.drawing import placing
from ballbowl_gui.drawing.axes import Axes, Scale, draw_heading, label_room
from ballbowl_gui.drawing.marks import Box, Mark
from ballbowl_gui.drawing.panels.curves import (
    Curve,
    curves_of,
    lines_of,
    segments_of,
    segments_of_line,
    vertical_scale,
)
from ballbowl_gui.drawing.setting import Drag, Moment, Panel, Racer, Sitting
from ballbowl_gui.drawing.strokes import (
    dashed,
    draw_dashed,
    draw_line,
    draw_segments,
    marker,
    path_through,
    pen,
    pointer,
    solid,
)
from ballbowl_gui.drawing.text import LABEL, Text, draw_tag, plain, rich, tag, tag_box, tag_size
from ballbowl_gui.drawing.theme import mixed, translucent
from ballbowl_gui.maths import wording
from ballbowl_gui.maths.basics import Array, rounded
from ballbowl_gui.maths.crowds import BAND_SEEDS, Band
from ballbowl_gui.maths.theory.lines import Line
from ballbowl_gui.model import studies

HEADINGS = {
    "distance": ("Distance to the minimum", "‖θ − θ*‖"),
    "gap": ("Sub-optimality gap", "J(θ) − J*"),
    "gradient": ("Gradient norm", "‖∇J(θ)‖"),
    "value": ("Cost", "J(θ)"),
}
_DASHES = {"bound": (7, 4.5), "slope": (2.6, 3.6), "mean": (12, 4), "floor": (4, 4)}
_MOST_LABELLED = 3
_LABEL_PLACES = [(spot, side) for side in (2, 6, 3, 5, 7, 4) for spot in (4, 5, 3, 2, 6, 1)]
"""In order of preference: above the line, and past its middle."""


class _Shown(NamedTuple):
    racer: Racer
    line: Line
    labelled: bool


class ErrorPanel(Panel):
    def __init__(self, sitting: Sitting, box: Box, measure: str, names_x: bool) -> None:
        super().__init__(sitting, box)
        self.measure, self._names_x = measure, names_x
        scene = self.scene
        self._curves = curves_of(sitting.racers, measure, scene.evaluations)
        self._ghosts = curves_of(sitting.ghosts, measure, scene.evaluations)
        self._floor = max((curve.result.outcome.floor(measure) for curve in self._curves), default=0)
        self._target = scene.target if measure == "gap" else None
        self._lines = self._theory()
        y = vertical_scale(self._curves + self._ghosts, measure, self._floor, self._must_show())
        costs = [curve.cost for curve in self._curves] or [1]
        end = max(costs) * sitting.simulation.horizon
        x = (
            Scale(min(costs), max(end, 2 * min(costs)), True, True)
            if scene.loglog
            else Scale(0, end, whole=True)
        )
        self.axes = Axes(box.inset(max(44, label_room(y)), 27, 12, 39 if names_x else 22), x, y)

    def _theory(self) -> tuple[_Shown, ...]:
        racers = [
            each for each in self.sitting.racers if each.is_selected or not self.scene.selected_theory_only
        ]
        few = len(racers) <= _MOST_LABELLED
        shown = (
            _Shown(each, line, few or each.is_selected)
            for each in racers
            for line in lines_of(each.result, self.measure)
        )
        return tuple(sorted(shown, key=lambda each: each.labelled))

    def _must_show(self) -> list[float]:
        """The target, and the top of each labelled bound that comes down again."""
        steps = np.rint(np.geomspace(1, self.sitting.simulation.horizon, 12))
        bounds = (each.line.at(steps) for each in self._lines if each.line.kind == "bound" and each.labelled)
        tops = (float(heights.max()) for heights in bounds if heights[-1] < heights.max())
        return [height for height in (self._target, *tops) if height and self._floor < height < 1e200]

    def _cost(self, racer: Racer) -> int:
        return racer.result.cost if self.scene.evaluations else 1

    @cached_property
    def _segments(self) -> dict[Curve, Array]:
        return {curve: segments_of(curve, self.axes) for curve in self._curves}

    @cached_property
    def _line_segments(self) -> list[Array]:
        horizon = self.sitting.simulation.horizon
        return [
            segments_of_line(each.line, self._cost(each.racer), horizon, self.axes) for each in self._lines
        ]

    def _draw_frame(self, painter: QPainter) -> None:
        said, theme, box = self.sitting.said, self.theme, self.axes.box
        title, symbol = HEADINGS[self.measure]
        if self.measure == "gradient" and not self.surface.minima:
            title = "No isolated minimum: gradient norm"
        draw_heading(painter, self.box, title, rich(said(symbol), LABEL), theme)
        x_title = plain("gradient evaluations" if self.scene.evaluations else said("iteration k"))
        self.axes.draw(painter, theme, x_title=x_title if self._names_x else None)
        if self._is_at_floor:
            draw_line(painter, box.left, box.bottom, box.right, box.bottom, pen(theme.quiet, 1.4))

    @property
    def _is_at_floor(self) -> bool:
        return self.axes.y.log and self.axes.y.low <= self._floor

    def _draw_ahead(self, painter: QPainter) -> None:
        for ghost in self._ghosts:
            faded = mixed(ghost.look.colour, self.theme.paper, 0.62)
            draw_segments(painter, segments_of(ghost, self.axes), pen(faded, ghost.width))
        self._draw_lines(False, painter)

    def _draw_lines(self, over: bool, painter: QPainter) -> None:
        """A noisy curve would bury its lines, so those go over it, in a darker ink."""
        for (racer, line, labelled), segments in zip(self._lines, self._line_segments, strict=True):
            if over != bool(labelled and racer.result.setup.batch):
                continue
            colour = racer.look.colour if labelled else mixed(racer.look.colour, self.theme.paper, 0.3)
            colour = mixed(colour, self.theme.ink, 0.45) if over else colour
            draw_segments(
                painter, dashed(segments, *_DASHES[line.kind]), pen(colour, 2 if labelled else 1.3, flat=True)
            )

    @cached_property
    def _standing(self) -> tuple[list[Mark], list[Mark]]:
        """The marks under the growing curves, and the labels over them."""
        axes, notation = self.axes, self.sitting.setting.notation
        style = self.measure, self._names_x, self._is_at_floor, self.scene.evaluations, notation
        frame = Mark((axes, self.box, style, not self.surface.minima), self.box, self._draw_frame)
        lines = tuple((each.racer.look, each.line, each.labelled) for each in self._lines)
        ahead = Mark((axes, lines, self._ghosts), axes.box.grown(2), self._draw_ahead)
        noisy = any(each.labelled and each.racer.result.setup.batch for each in self._lines)
        over = [Mark((axes, lines), ahead.box, partial(self._draw_lines, True))] if noisy else []
        return [frame, ahead], [*over, *self._line_labels()]

    def _line_labels(self) -> list[Mark]:
        box, marks = self.axes.box, []
        taken = [mark.box for _, mark in self._target_marks]
        if self._is_at_floor:
            name = plain("rounding floor")
            taken.append(tag_box(name, box.left + 2, box.bottom - 1, (0, 1)))
            marks.append(tag(taken[-1], name, self.theme.quiet, self.theme))
        if self._banded:
            note = plain(f"shaded: 80% of {BAND_SEEDS} seeds")
            taken.append(tag_box(note, box.right - 1, box.top, (1, 0)))
            marks.append(tag(taken[-1], note, self.theme.quiet, self.theme))
        for (racer, line, labelled), segments in zip(self._lines, self._line_segments, strict=True):
            if labelled and len(segments):
                text = rich(self.sitting.said(line.label), LABEL)
                taken.append(self._place((self.measure, racer.number, line.kind), text, segments, taken))
                marks.append(tag(taken[-1], text, racer.look.ink, self.theme))
        return marks

    @cached_property
    def _ink(self) -> Array:
        chains = [*self._segments.values(), *self._line_segments]
        return np.vstack([placing.spread_along(chain, 40) for chain in chains[:16]])

    def _place(self, key: Hashable, text: Text, segments: Array, taken: list[Box]) -> Box:
        spots, places = placing.spread_along(segments, 7).tolist(), self.sitting.places
        if not (self.sitting.setting.hurried and key in places):
            options = [placing.beside(*spots[spot], tag_size(text), 5, side) for spot, side in _LABEL_PLACES]
            places[key] = _LABEL_PLACES[placing.clearest(options, self.axes.box, taken, self._ink)]
        spot, side = places[key]
        return placing.beside(*spots[spot], tag_size(text), 5, side).moved_into(self.axes.box)

    @cached_property
    def _target_marks(self) -> list[tuple[int, Mark]]:
        """Each with the step from which it shows."""
        if not self._target:
            return []
        theme, racer, box = self.theme, self.sitting.selected, self.axes.box
        y = min(max(float(self.axes.up(self._target)), box.top), box.bottom)
        text = rich(f"ε = {wording.number(self._target)}", LABEL, bold=True)
        line = Mark(
            ("ε", box, y),
            Box(box.left, y - 2, box.right, y + 2),
            lambda p: draw_line(p, box.left, y, box.right, y, pen(theme.ink, 1.4)),
        )
        marks = [
            (0, line),
            (0, tag(tag_box(text, box.left + 3, y - 2, (0, 1)).moved_into(box), text, theme.ink, theme)),
        ]
        promised, reached = (
            racer.result.step_promising(self._target),
            racer.result.step_reaching(self._target),
        )
        if promised is not None:
            marks.append(
                (0, self._flag(promised, y, rich(f"promised by {promised:,}", LABEL), theme.ink, above=True))
            )
        if reached is not None:
            marks.append(
                (
                    reached,
                    self._flag(
                        reached, y, rich(f"reached at {reached:,}", LABEL), racer.look.ink, above=False
                    ),
                )
            )
        return marks

    def _flag(self, step: int, y: float, text: Text, colour: str, above: bool) -> Mark:
        box = self.axes.box
        x = float(self.axes.across(max(step * self._cost(self.sitting.selected), self.axes.x.low)))
        beyond = x > box.right + 1
        text = rich(text.runs[0].text + " →", LABEL) if beyond else text
        x, end = min(x, box.right), max(box.top + 20, y - 26) if above else min(box.bottom - 20, y + 12)
        label = tag_box(text, x, end, (0.5, 1 if above else 0)).moved_into(box)

        def draw(painter: QPainter) -> None:
            if not beyond:
                draw_dashed(painter, x, min(end, y), x, y if above else box.bottom, colour, 1.5)
                painter.setBrush(solid(colour))
                painter.drawEllipse(Box.around(x, y, 2.6, 2.6).rect)
            draw_tag(painter, label, text, colour, self.theme)

        bottom = max(y + 5, label.bottom) if above else box.bottom
        area = Box(min(label.left, x - 5), min(label.top, y - 5), max(label.right, x + 5), bottom)
        return Mark(("flag", area, text, colour, x, y), area, draw)

    @cached_property
    def _banded(self) -> list[Racer]:
        wanted = self.scene.band and self.measure in ("distance", "gap") and self.surface.minima
        return [each for each in self.sitting.racers if wanted and each.result.setup.batch]

    def _bands(self) -> list[Mark]:
        found = [(each, studies.band(self.sitting.simulation, each.number)) for each in self._banded]
        box = self.axes.box

        def mark(racer: Racer, band: Band) -> Mark:
            def draw(painter: QPainter) -> None:
                x = self.axes.across(np.append(band.steps, band.steps[::-1]) * self._cost(racer))
                low, high = np.clip(band.limits[self.measure], self.axes.y.low, self.axes.y.high)
                corners = np.column_stack([x, self.axes.up(np.append(low, high[::-1]))])
                painter.fillPath(
                    path_through(corners, np.ones(len(x), bool)), translucent(racer.look.colour, 0.2)
                )

            return Mark(("band", racer.result, racer.look, self.axes, self.measure), box, draw)

        return [mark(racer, study.result) for racer, study in found if study.stage]

    @cached_property
    def _layers(self) -> list[tuple[int, Mark]]:
        """Whole curves, uncovered from the left as the balls roll. Those that advance together share a layer."""

        def layer(curves: tuple[Curve, ...]) -> Mark:
            def draw(painter: QPainter) -> None:
                for curve in curves:
                    colour = mixed(curve.look.colour, self.theme.paper, 0.66 * curve.is_backdrop)
                    draw_segments(painter, self._segments[curve], pen(colour, curve.width))

            return Mark((curves, self.axes), self.axes.box.grown(2), draw)

        costs = dict.fromkeys(curve.cost for curve in self._curves)
        return [(cost, layer(tuple(each for each in self._curves if each.cost == cost))) for cost in costs]

    def _across(self, position: float, cost: int) -> float:
        return float(self.axes.across(max(position * cost, self.axes.x.low)))

    def _tips(self, position: float) -> list[Mark]:
        k, share, box, paper = int(position), position % 1, self.axes.box, self.theme.paper
        curves = [each for each in self._curves if position <= each.result.outcome.last]
        if not curves:
            return []
        pairs = np.array([each.heights(slice(k, k + 2))[[0, -1 if share else 0]] for each in curves])
        rows = self.axes.up(pairs)
        marks = []
        for curve, y in zip(curves, (rows[:, 0] + share * (rows[:, 1] - rows[:, 0])).tolist(), strict=True):
            x = self._across(position, curve.cost)
            if box.top <= y <= box.bottom:
                marks.append(marker(x, y, curve.look, 4.3, paper, hollow=curve.measure == "average_gap"))
            elif y == y:
                below = y > box.bottom
                marks.append(
                    pointer(
                        x,
                        box.bottom - 5 if below else box.top + 5,
                        curve.look,
                        4,
                        paper,
                        90 if below else -90,
                    )
                )
        return marks

    def marks(self, moment: Moment) -> list[Mark]:
        under, labels = self._standing
        position = moment.position
        growing = [
            Mark(m.key, m.box, m.draw, reveal=self._across(position, cost) + 1) for cost, m in self._layers
        ]
        target = [mark for since, mark in self._target_marks if position >= since]
        return [*under, *self._bands(), *growing, *target, *labels, *self._tips(position)]

    def grab(self, x: float, y: float) -> Drag | None:
        if not (self._target and self.axes.box.grown(4).holds(x, y)):
            return None
        return lambda x, y: replace(self.scene, target=rounded(self.axes.values_at(x, y, clamp=True)[1]))
