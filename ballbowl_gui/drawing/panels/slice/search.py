"""The slice of a ball with a line search: J along its ray, the search's conditions, and its trials."""

from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPolygonF

from ballbowl_gui.drawing.axes import Axes, Scale, draw_heading, label_room
from ballbowl_gui.drawing.context import Moment, Panel
from ballbowl_gui.drawing.markers import draw_marker
from ballbowl_gui.drawing.marks import Box, Mark
from ballbowl_gui.drawing.panels.slice.search_frame import focus_of, heights_for, places_along
from ballbowl_gui.drawing.strokes import dashed, draw_arrow, draw_hatching, draw_segments, pen, within
from ballbowl_gui.drawing.text import LABEL, SMALL, plain
from ballbowl_gui.drawing.theme import translucent
from ballbowl_gui.drawing.trials import Placed, TrialPainter, named, numbers_of
from ballbowl_gui.jobs import Work
from ballbowl_gui.maths.analysis.last_steps import last_clear_step
from ballbowl_gui.maths.analysis.trials import Profile, Searched, Tried, Verdict
from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.optimisers.anatomy import step_of
from ballbowl_gui.maths.optimisers.parts import Piece
from ballbowl_gui.maths.wording import counted, number
from ballbowl_gui.model.walkthrough import Told, told_by

_ROW = 18
_ARMIJO_DASHES, _MODEL_DASHES = (8, 4), (2.5, 3.5)
_WEDGE_LENGTH = 34
_LEAD_IN = 0.03
"""The share of the axis that is left of t = 0, so that the ball stands clear of the labels."""
_UP = np.array([0.0, -1.0])


class _Entry(NamedTuple):
    """One thing in the key."""

    words: str
    colour: str
    dashes: tuple[float, float] | None = None
    """None for a shaded patch."""

    @property
    def width(self) -> float:
        return 26 + plain(self.words).width


def _stretches(ts: Array, holds: Array) -> list[tuple[float, float]]:
    """From the first t to the last, of each run in which something holds."""
    (edges,) = np.nonzero(np.diff(holds, prepend=False, append=False))
    return [(float(ts[first]), float(ts[end - 1])) for first, end in edges.reshape(-1, 2)]


def _status(searched: Searched, told: Told) -> str:
    tried = searched.tried
    if len(told.trials) > 1:
        return f"Trials {told.trials[0]:,} to {told.trials[-1]:,}"
    if told.trials:
        trial = tried[told.trials[0] - 1]
        return f"Trial {trial.number:,}, t = {number(trial.t)}: {trial.verdict.value}"
    if not told.among(tried):
        return f"At t = 0 the slope is {number(searched.slope)}"
    if not searched.accepted:
        return f"No step found in {counted(len(tried), 'trial')}"
    return f"t = {number(searched.t)}, found in {counted(len(tried), 'trial')}"


class SearchSlice(Panel):
    """Follows the selected ball, and its walk-through."""

    @cached_property
    def _has_model(self) -> bool:
        method = self.context.selected.result.config.method
        return method.has_part(Piece.MODEL) or method.has_part(Piece.LEARNED_MODEL)

    @cached_property
    def _key_rows(self) -> list[list[_Entry]]:
        values, theme = self.context.selected.result.config.method.hyperparameter_values, self.theme
        entries = []
        if "c1" in values:
            entries.append(_Entry(f"Armijo's line, c₁ = {number(values['c1'])}", theme.ball_inks[1], _ARMIJO_DASHES))
            entries.append(_Entry(self.context.notated("acceptable t"), theme.ball_inks[3]))
        if "c2" in values:
            entries.append(_Entry(f"slopes allowed, c₂ = {number(values['c2'])}", theme.accent))
        if self._has_model:
            entries.append(_Entry("the model", theme.quiet, _MODEL_DASHES))
        rows: list[list[_Entry]] = []
        for entry in entries:
            if not rows or sum(each.width + 14 for each in rows[-1]) + entry.width > self.box.width:
                rows.append([])
            rows[-1].append(entry)
        return rows

    def _row_middle(self, row: int) -> float:
        """The status is row 0, and the key follows."""
        return self.box.bottom - (len(self._key_rows) - row + 0.5) * _ROW

    def _draw_key(self, painter: QPainter) -> None:
        for row, entries in enumerate(self._key_rows, 1):
            x, y = self.box.left, self._row_middle(row)
            for entry in entries:
                if entry.dashes:
                    sample = dashed(np.array([[x, y, x + 20, y]]), *entry.dashes)
                    draw_segments(painter, sample, pen(entry.colour, 2.4, flat=True))
                else:
                    painter.fillRect(Box(x, y - 6, x + 20, y + 6).rect, translucent(entry.colour, 0.3))
                plain(entry.words).draw(painter, x + 26, y, entry.colour)
                x += entry.width + 14

    def _draw_grounds(self, painter: QPainter, axes: Axes, profile: Profile) -> None:
        """Shades where a trial would be accepted, and hatches where J is undefined."""

        def strip(first: float, last: float) -> Box:
            return axes.box._replace(left=float(axes.across(first)), right=float(axes.across(last))).within(axes.box)

        for stretch in _stretches(profile.t, profile.is_acceptable):
            painter.fillRect(strip(*stretch).rect, translucent(self.theme.ball_inks[3], 0.15))
        for stretch in _stretches(profile.t, ~np.isfinite(profile.change)):
            box, words = strip(*stretch), plain(self.context.notated("J undefined"))
            draw_hatching(painter, box, self.theme.rule)
            if words.width < box.width:
                words.draw(painter, box.centre[0], box.bottom - 12, self.theme.quiet, 0.5)

    def _draw_curves(self, painter: QPainter, axes: Axes, searched: Searched, profile: Profile) -> None:
        theme, ts = self.theme, profile.t
        if self._has_model:  # its bottom is at t = 1
            model = axes.curve(ts, searched.slope * ts * (1 - ts / 2))
            draw_segments(painter, dashed(model, *_MODEL_DASHES), pen(theme.quiet, 2, flat=True))
        if searched.c1 is not None:
            line = axes.curve(ts[[0, -1]], searched.c1 * searched.slope * ts[[0, -1]])
            draw_segments(painter, dashed(line, *_ARMIJO_DASHES), pen(theme.ball_inks[1], 2.4, flat=True))
        change = np.where(np.isfinite(profile.change), profile.change, np.nan)
        draw_segments(painter, axes.curve(ts, change), pen(theme.ink, 2.4))

    def _draw_slopes(self, painter: QPainter, axes: Axes, searched: Searched, trial: Tried) -> None:
        """A wedge each way of the slopes that Wolfe allows, and this trial's tangent, in it or not."""
        assert searched.c2 is not None
        spot = np.array([axes.across(trial.t), axes.up(trial.change)])
        if not (axes.box.holds(*spot) and np.isfinite(trial.slope)):
            return

        def arm(slope: float, length: float) -> Array:
            span = axes.x.high - axes.x.low
            along = np.array([axes.box.width, -axes.box.height * slope * span / (axes.y.high - axes.y.low)])
            return length * along / np.hypot(*along)

        arc = [arm(share * searched.c2 * searched.slope, _WEDGE_LENGTH) for share in np.linspace(-1, 1, 21) ** 3]
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(translucent(self.theme.accent, 0.3))
        for side in (1, -1):
            corners = np.clip([spot, *(spot + side * each for each in arc)], axes.box[:2], axes.box[2:])
            painter.drawPolygon(QPolygonF([QPointF(x, y) for x, y in corners.tolist()]))
        tangent = arm(trial.slope, _WEDGE_LENGTH + 6)
        colour = self.theme.accent if trial.verdict is Verdict.ACCEPTED else self.theme.warning
        draw_segments(painter, within(np.append(spot - tangent, spot + tangent)[None], axes.box), pen(colour, 2.2))

    def _draw_trials(self, painter: QPainter, axes: Axes, trials: TrialPainter, shown: list[Tried]) -> None:
        """One that is too high, or undefined, is at the top, and the first kind has an arrow."""
        box, placed = axes.box, []
        for trial in shown:
            x, y = float(axes.across(trial.t)), float(axes.up(trial.change))
            if np.isfinite(y) and box.holds(x, y):
                placed.append(Placed(trial, x, y))
            elif trial.verdict is Verdict.ACCEPTED or -np.inf < trial.change < 0:
                placed.append(Placed(trial, x, box.bottom))
            else:
                placed.append(Placed(trial, x, box.top + 14, is_above=np.isfinite(y)))
        trials.draw(painter, placed, _UP, box.inset(0, -8, -8, 0))

    def _draw_beyond(self, painter: QPainter, trials: TrialPainter, beyond: list[Tried], room: float) -> None:
        """A note of those that are past the right edge."""
        furthest = f"{'at' if len(beyond) == 1 else 'out to'} t = {number(max(each.t for each in beyond))}"
        for words in (f"{named(beyond)} {furthest}", f"{numbers_of(beyond)} {furthest}", numbers_of(beyond)):
            text = plain(self.context.notated(words), SMALL, True)
            if text.width + 26 <= room:
                break
        colour = trials.colour_of(beyond[0])
        right, y = self.box.right, self._row_middle(0)
        text.draw(painter, right - 22, y, colour, 1)
        draw_arrow(painter, (right - 17, y), (right - 1, y), colour, 2)

    def _draw_search(self, painter: QPainter, searched: Searched, told: Told) -> Work[None]:
        context, theme = self.context, self.theme
        profile = yield from searched.profile(places_along(searched, told))
        x, y = Scale(-_LEAD_IN * float(profile.t[-1]), float(profile.t[-1])), heights_for(searched, told, profile)
        plot = self.box.inset(max(58, label_room(y)), 30, 26, 26 + _ROW * (1 + len(self._key_rows)))
        axes = Axes(plot, x, y)
        axes.draw(painter, theme)
        plain(context.notated("t"), LABEL).draw(painter, plot.right + 16, plot.bottom, theme.ink, 0.5)
        self._draw_grounds(painter, axes, profile)
        self._draw_curves(painter, axes, searched, profile)
        focus = focus_of(searched, told)
        if searched.c2 is not None and focus and focus.verdict is not Verdict.OVER_THE_LINE:
            self._draw_slopes(painter, axes, searched, focus)
        trials, shown = TrialPainter(context, searched, told), told.among(searched.tried)
        self._draw_trials(painter, axes, trials, [each for each in shown if each.t <= x.high])
        draw_marker(painter, float(axes.across(0.0)), float(axes.up(0.0)), context.selected.style, 6, theme.paper)
        status = plain(context.notated(_status(searched, told)), LABEL, True, self.box.width)
        status.draw(painter, self.box.left, self._row_middle(0), theme.ink)
        if beyond := [each for each in shown if each.t > x.high]:
            self._draw_beyond(painter, trials, beyond, self.box.width - status.width - 10)
        self._draw_key(painter)

    def _draw(self, k: int, told: Told, painter: QPainter) -> Work[None]:
        context, ball = self.context, self.context.selected
        outcome, method = ball.result.outcome, ball.result.config.method
        title = context.notated(f"Change in J along the ray, step {k:,}")
        draw_heading(painter, self.box, title, plain(ball.label, LABEL, room=150), self.theme)
        step = step_of(method, outcome.run, k) if k < outcome.last else None
        if outcome.is_within_rounding(k):
            words = "The ball is at the minimum, to within rounding."
        elif not (step and step.searched):
            words = f"No search: {outcome.sentence}." if outcome.has_failed else "There is no step to search for."
        elif not step.searched.tried:
            words = "The ray doesn't slope downhill, so nothing is tried."
        else:
            yield 0.0
            yield from self._draw_search(painter, step.searched, told)
            return
        plain(context.notated(words), room=self.box.width).draw(painter, *self.box.centre, self.theme.quiet, 0.5)

    @cached_property
    def _last_step(self) -> int:
        return last_clear_step(self.context.selected.result.outcome)

    def marks(self, moment: Moment) -> list[Mark]:
        """A ball that has arrived keeps the picture of its last search, unless a later one is being told."""
        ball = self.context.selected
        told = told_by(ball.result.beats, moment.step, moment.beat)
        k = min(moment.readout_step, self._last_step) if told.pieces is None else moment.step
        key = ball, k, told, self.box, self.context.options.notation
        return [Mark(key, self.box.grown(2), partial(self._draw, k, told))]
