"""Puts the surface's picture together: ground, minima, crowds, trails, starts, arrows and notes."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from ballbowl_gui.drawing import placing
from ballbowl_gui.drawing.axes import Scale, label_room
from ballbowl_gui.drawing.marks import Box, Mark
from ballbowl_gui.drawing.setting import Moment, Panel, Sitting
from ballbowl_gui.drawing.strokes import draw_line, draw_segments, pen, solid
from ballbowl_gui.drawing.surface import crowds
from ballbowl_gui.drawing.surface.arrows import Arrows
from ballbowl_gui.drawing.surface.balls import Balls
from ballbowl_gui.drawing.surface.contours import contours_of
from ballbowl_gui.drawing.surface.flat import Flat, fitted
from ballbowl_gui.drawing.surface.relief import Relief, relief_of
from ballbowl_gui.drawing.text import HEADING, LABEL, SMALL, plain, rich, tag, tag_box, tag_size
from ballbowl_gui.drawing.theme import Look, translucent
from ballbowl_gui.maths import wording
from ballbowl_gui.maths.basics import Point, Region
from ballbowl_gui.model import studies
from ballbowl_gui.model.walkthrough import beats_of

HANDLE = 10.5


class Start(NamedTuple):
    owner: int | None
    """The ball whose own start it is; None for the common one."""
    spot: Point


class SurfacePanel(Panel):
    def __init__(self, sitting: Sitting, box: Box) -> None:
        super().__init__(sitting, box)
        scene, setting = self.scene, sitting.setting
        # In steps, so that the plot holds still while panning changes its labels.
        gutter = 24 * np.ceil(label_room(Scale(*scene.region[2:])) / 24 - 0.1).item()
        plot = box.inset(max(48, min(gutter, 120)), 8, 10, 22)
        self.view = Flat(plot, fitted(scene.region, plot) if scene.has_equal_scales else scene.region)
        tilt = float("3d" in scene.show) if setting.tilt is None else setting.tilt
        if tilt:
            turn = (scene.azimuth + 180) % 360 - 180
            angles = turn * tilt, 90 + (scene.elevation - 90) * tilt, 1 + (scene.zoom - 1) * tilt
            self.view = relief_of(self.surface, self.view, angles, setting.draft)
        self._balls = Balls(sitting, self.view, self._obstacles())

    @property
    def region(self) -> Region:
        return self.view.region

    @cached_property
    def starts(self) -> list[Start]:
        own = [(each.number, self.scene.balls[each.number].start) for each in self.sitting.racers]
        points: list[tuple[int | None, Point]] = [(owner, point) for owner, point in own if point]
        if len(points) < len(own) or not own:
            points.append((None, self.scene.common_start))
        spots = ((owner, self.view.project(*point)) for owner, point in points if self.region.holds(*point))
        return [Start(owner, (float(x), float(y))) for owner, (x, y) in spots if self.view.box.holds(x, y)]

    def _minimum_spots(self) -> list[tuple[int, Point]]:
        level = self.region.centre[1] if self.surface.is_one_dimensional else None
        points = [(x, y if level is None else level) for x, y in (each.point for each in self.surface.minima)]
        shown = ((index, self.view.project(*p)) for index, p in enumerate(points) if self.region.holds(*p))
        return [(index, (float(x), float(y))) for index, (x, y) in shown if self.view.box.holds(x, y)]

    def _obstacles(self) -> list[Box]:
        """What the balls' names keep clear of."""
        box = self.view.box
        handles = [Box.around(*start.spot, HANDLE, HANDLE) for start in self.starts]
        best = [Box.around(*spot, 20, 20) for _, spot in self._minimum_spots()[:4]]
        notes = len({"3d", "arrows", "swarm", "basins"}.intersection(self.scene.show))
        corner = [Box(box.left, box.top, box.left + 240, box.top + 6 + 24 * notes)] if notes else []
        return [*handles, *best, *corner]

    def _ground(self, tint: crowds.Tint | None) -> Mark:
        view, theme, draft = self.view, self.theme, self.sitting.setting.draft
        names = [rich(self.sitting.said(name), HEADING + 1) for name in ("θ_{1}", "θ_{2}")]

        def draw(painter: QPainter) -> None:
            contours = contours_of(self.surface, view.region, draft)
            if isinstance(view, Relief):
                view.draw_ground(painter, theme, tint, draft)
                spots = [Box.around(*spot, 10, 10).moved_into(self.box).centre for spot in view.axis_ends()]
            else:
                view.axes.draw(painter, theme, grid=False)
                tint.draw(painter, view) if tint else contours.draw_bands(painter, view, theme)
                spots = [(view.box.right - 15, view.box.bottom - 15), (self.box.left + 9, self._between_ticks())]
            for name, (x, y) in zip(names, spots, strict=True):
                name.draw(painter, x, y, theme.ink, 0.5)
            painter.setClipRect(view.box.rect)  # last, as an SVG file never widens a clip again
            if isinstance(view, Relief):
                view.draw_rim(painter, theme)
            contours.draw_lines(painter, view, theme.contour, draft)
            self._draw_minima(painter)

        return Mark((self.surface, view, self.box, draft, tint, names[0]), self.box, draw)

    def _between_ticks(self) -> float:
        axes = self.view.axes
        rows = np.array([axes.up(value) for value, _ in axes.y.ticks(axes.box.height / 56)])
        gaps = (rows[1:] + rows[:-1]) / 2
        return float(gaps[abs(gaps - axes.box.centre[1]).argmin()]) if len(gaps) else axes.box.centre[1]

    def _draw_minima(self, painter: QPainter) -> None:
        minima, (_, _, bottom, top) = self.surface.minima, self.region
        for index, (x, y) in self._minimum_spots():
            is_best = minima[index].value - minima[0].value <= 1e-9 * (1 + abs(minima[0].value))
            opacity = 0.3 if self.view.hidden(*minima[index].point) else 1
            line = pen(translucent(self.theme.ink if is_best else self.theme.quiet, opacity), 1.7)
            arm = 4.5 if is_best else 3
            if self.surface.is_one_dimensional:
                at = minima[index].point[0]
                draw_segments(painter, self.view.lay(np.array([[at, bottom, at, top]]))[0], pen(line.color(), 1))
            else:
                draw_line(painter, x - arm, y - arm, x + arm, y + arm, line)
                draw_line(painter, x - arm, y + arm, x + arm, y - arm, line)

    @cached_property
    def _handles(self) -> list[Mark]:
        def handle(start: Start) -> Mark:
            x = y = HANDLE + 1
            theme = self.theme
            colour = theme.ink if start.owner is None else self.sitting.everyone[start.owner].look.colour

            def draw(painter: QPainter) -> None:
                painter.setPen(pen(colour, 2))
                painter.setBrush(solid(theme.paper))
                painter.drawEllipse(QPointF(x, y), HANDLE - 1.5, HANDLE - 1.5)
                draw_line(painter, x - 4, y, x + 4, y, pen(colour, 1.3))
                draw_line(painter, x, y - 4, x, y + 4, pen(colour, 1.3))

            return Mark(("start", colour), Box.around(*start.spot, x, y), draw, movable=True)

        return [handle(start) for start in self.starts]

    @cached_property
    def _standing_notes(self) -> list[str]:
        notes = []
        if isinstance(self.view, Relief):
            notes.append("Height: J, compressed as a logarithm" if self.view.terrain.is_compressed else "Height: J")
        if not self.scene.has_equal_scales:
            notes.append("Unequal scales: angles are not true")
        if self.surface.is_one_dimensional:
            notes.append("One variable: θ₂ stays fixed")
        if self.sitting.ghosts:
            notes.append("Faint: the pinned run")
        return [self.sitting.said(note) for note in notes]

    def _fates(self, where: np.ndarray, counted: bool) -> list[tuple[str, Look | None]]:
        """A line for each way of not reaching a minimum that occurs."""
        counts = {fate: int((where == fate).sum()) for fate in crowds.FATES}
        return [
            (f"{count:,} {words}" if counted else words, Look(crowds.fate_colour(fate, self.theme), "", "square"))
            for (fate, words), count in zip(crowds.FATES.items(), counts.values(), strict=True)
            if count
        ]

    def _tallies(self, where: np.ndarray) -> tuple[list[Mark], list[tuple[str, Look | None]]]:
        """The swarm's count beside each of its commonest minima, and lines for the rest."""
        counts = np.bincount(where[where >= 0], minlength=len(self.surface.minima))
        spots = sorted(self._minimum_spots(), key=lambda each: -counts[each[0]])[:6]
        marks, taken = [], [Box.around(*spot, 14, 14) for _, spot in spots]
        for index, (x, y) in spots:
            text = plain(f"{counts[index]:,} end here", LABEL, bold=True)
            if counts[index] and (box := placing.first_free(x, y, tag_size(text), self.view.box, taken)):
                marks.append(tag(box, text, self.theme.ink, self.theme))
                taken.append(box)
                counts[index] = 0
        rest = [(f"{counts.sum():,} at other minima", None)] if counts.any() else []
        return marks, [*rest, *self._fates(where, counted=True)]

    def marks(self, moment: Moment) -> list[Mark]:
        simulation, selected, show = self.sitting.simulation, self.sitting.selected, self.scene.show
        notes: list[tuple[str, Look | None]] = [(note, None) for note in self._standing_notes]
        tint, crowd, over = None, [], []
        if "basins" in show:
            study = studies.basins(simulation, self.region)
            notes.append((f"Where {selected.label} ends; fainter is sooner", None))
            if study.stage:
                tint = crowds.basin_tint(study, study.stage, self.theme)
                notes += [] if "swarm" in show else self._fates(study.result.where, counted=False)
        if "swarm" in show:
            swarm, ends = studies.swarm(simulation)
            crowd.append(crowds.swarm_mark(swarm, moment.position, self.view, selected.look.ink))
            behind = "" if swarm.holds(moment.position) else f", at step {swarm.step:,}"
            notes.append((f"{self.scene.swarm:,} starts under {selected.label}{behind}", None))
            if ends.stage:
                tallies, lines = simulation.kept(
                    "tallies", (ends, self.view, self.theme), lambda: self._tallies(ends.result.where)
                )
                over, notes = list(tallies), notes + lines
        below, above = self._balls.marks(moment)
        run = selected.result.outcome.run
        if ("arrows" in show or moment.beat is not None) and moment.step < run.last:
            told = (
                None
                if moment.beat is None
                else tuple(each.piece for each in beats_of(run, moment.step)[: moment.beat + 1])
            )
            arrows = Arrows(self.sitting, self.view, moment.step, told)
            notes.append((self.sitting.said(arrows.note), None))
            below.append(arrows.mark([mark.box for mark in above if mark.box.width > 40]))
        ground = self._ground(tint) if tint else self._bare_ground
        return [ground, *crowd, *below, *self._handles, *above, *over, *self._notes(notes), *self._readout(moment)]

    @cached_property
    def _bare_ground(self) -> Mark:
        return self._ground(None)

    def _notes(self, notes: list[tuple[str, Look | None]]) -> list[Mark]:
        box, marks = self.view.box, []
        for row, (words, look) in enumerate(notes):
            text = plain(words, SMALL, room=box.width - 40)
            spot = tag_box(text, box.left + 6, box.top + 6 + 22 * row, look=look)
            marks.append(tag(spot, text, self.theme.ink, self.theme, look))
        return marks

    def _readout(self, moment: Moment) -> list[Mark]:
        point = moment.hover and self.view.pick(*moment.hover)
        if not point:
            return []
        value = float(self.surface.value(*np.array(point)))
        digits = int(np.clip(np.log10(max(map(abs, self.region)) / self.region.size) + 3.5, 3, 12))
        text = plain(self.sitting.said("θ = {}   J = {}").format(wording.pair(point, digits), wording.number(value, 4)))
        box = self.view.box
        return [tag(tag_box(text, box.right - 32, box.bottom - 6, (1, 1)), text, self.theme.ink, self.theme)]
