"""A search's trials as numbered dots, which look the same on the plot and in the slice."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from ballbowl_gui.drawing.context import RenderContext
from ballbowl_gui.drawing.markers import draw_marker
from ballbowl_gui.drawing.marks import Box
from ballbowl_gui.drawing.strokes import draw_arrow, draw_line, pen, solid
from ballbowl_gui.drawing.text import SMALL, plain
from ballbowl_gui.maths.analysis.trials import Searched, Tried, Verdict
from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.model.walkthrough import Told

_BADGE_RADIUS, _BADGE_GAP = 9.5, 10
_DOT = 4.2


class Placed(NamedTuple):
    trial: Tried
    x: float
    y: float
    is_above: bool = False
    """Whether its true place is higher than the picture goes."""


def numbers_of(trials: Sequence[Tried]) -> str:
    """As in 4, or 4–9, or 2, 5. Any more gaps than that are left out."""
    numbers = sorted(each.number for each in trials)
    if numbers[-1] - numbers[0] + 1 == len(numbers):
        return "–".join(dict.fromkeys(map(str, (numbers[0], numbers[-1]))))
    return ", ".join(map(str, numbers if len(numbers) <= 3 else [*numbers[:2], "…"]))


def named(trials: Sequence[Tried]) -> str:
    return f"{'trial' if len(trials) == 1 else 'trials'} {numbers_of(trials)}"


class TrialPainter(NamedTuple):
    context: RenderContext
    searched: Searched
    told: Told

    def colour_of(self, trial: Tried) -> str:
        """An exact search rejects nothing: its trials are soundings."""
        if trial.verdict is Verdict.ACCEPTED:
            return self.context.selected.style.ink
        return self.context.theme.quiet if self.searched.c1 is None else self.context.theme.warning

    def _badge_box(self, group: list[Placed], side: Array, room: Box) -> Box:
        half_width = max(_BADGE_RADIUS, plain(numbers_of([each.trial for each in group]), SMALL, True).width / 2 + 5)
        x = sum(each.x for each in group) / len(group) + side[0] * (half_width + _BADGE_GAP)
        y = sum(each.y for each in group) / len(group) + side[1] * (_BADGE_RADIUS + _BADGE_GAP)
        if y - _BADGE_RADIUS < room.top:
            y -= 2 * side[1] * (_BADGE_RADIUS + _BADGE_GAP)
        return Box.around(x, y, half_width, _BADGE_RADIUS).moved_into(room)

    def _grouped(self, placed: list[Placed], side: Array, room: Box) -> list[list[Placed]]:
        """Those whose numbers would overlap share one."""
        groups: list[list[Placed]] = []
        for each in sorted(placed, key=lambda each: each.trial.t):
            if (
                groups and math.hypot(each.x - groups[-1][0].x, each.y - groups[-1][0].y) < _BADGE_RADIUS
            ):  # quick, as there may be hundreds
                groups[-1].append(each)
                continue
            groups.append([each])
        index = 1
        while index < len(groups):
            if self._badge_box(groups[index], side, room).overlap(self._badge_box(groups[index - 1], side, room)):
                groups[index - 1] += groups.pop(index)
                index = max(1, index - 1)
            else:
                index += 1
        return groups

    def _draw_dot(self, painter: QPainter, placed: Placed) -> None:
        """A cross if it is rejected, so that the two kinds differ in greyscale."""
        (trial, x, y, is_above), paper = placed, self.context.theme.paper
        if is_above:
            draw_arrow(painter, (x, y + 3), (x, y - 14), self.colour_of(trial), 2.2)
            return
        if trial.verdict is Verdict.ACCEPTED:
            draw_marker(painter, x, y, self.context.selected.style, 6, paper, hollow=True)
            return
        if self.searched.c1 is None:
            painter.setPen(pen(paper, 1.4))
            painter.setBrush(solid(self.colour_of(trial)))
            painter.drawEllipse(QPointF(x, y), _DOT, _DOT)
            return
        for colour, width in ((paper, 4.6), (self.colour_of(trial), 2.2)):
            for slant in (_DOT, -_DOT):
                draw_line(painter, x - _DOT, y - slant, x + _DOT, y + slant, pen(colour, width))

    def draw_badge(self, painter: QPainter, box: Box, trials: Sequence[Tried]) -> None:
        """It is filled for the step, and for whichever trials the walk-through is speaking of."""
        colour, paper = self.colour_of(trials[0]), self.context.theme.paper
        is_filled = any(each.verdict is Verdict.ACCEPTED or each.number in self.told.trials for each in trials)
        painter.setPen(pen(colour, 1.5))
        painter.setBrush(solid(colour if is_filled else paper))
        painter.drawRoundedRect(box.rect, _BADGE_RADIUS, _BADGE_RADIUS)
        plain(numbers_of(trials), SMALL, True).draw(painter, *box.centre, paper if is_filled else colour, 0.5)

    def draw(self, painter: QPainter, placed: list[Placed], side: Array, room: Box) -> list[Box]:
        """The step's number stands opposite the others', which are on this side. Gives the room that they take."""
        accepted = [each for each in placed if each.trial.verdict is Verdict.ACCEPTED]
        others = [each for each in placed if each.trial.verdict is not Verdict.ACCEPTED]
        for each in {(round(each.x), round(each.y)): each for each in (*others, *accepted)}.values():
            self._draw_dot(painter, each)
        boxes = []
        for some, towards in ((others, side), (accepted, -side)):
            for group in self._grouped(some, towards, room):
                boxes.append(self._badge_box(group, towards, room))
                self.draw_badge(painter, boxes[-1], [each.trial for each in group])
        return boxes
