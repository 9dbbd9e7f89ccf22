"""Puts the surface's picture together: background, swarm, trails, starts, arrows and notes."""

import math
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from ballbowl_gui.drawing.axes import Scale, label_room
from ballbowl_gui.drawing.context import Moment, Panel, RenderContext
from ballbowl_gui.drawing.marks import Box, Mark
from ballbowl_gui.drawing.strokes import draw_line, pen, solid
from ballbowl_gui.drawing.surface.background import Background
from ballbowl_gui.drawing.surface.balls import Balls
from ballbowl_gui.drawing.surface.basins import OTHER_ENDS, Tint, basin_tint, end_colour
from ballbowl_gui.drawing.surface.flat import Flat, fitted
from ballbowl_gui.drawing.surface.proof import ProofPicture, proof_picture
from ballbowl_gui.drawing.surface.relief import Relief, tilted
from ballbowl_gui.drawing.surface.step.arrows import Arrows
from ballbowl_gui.drawing.surface.step.ellipses import Ellipses
from ballbowl_gui.drawing.surface.step.squares import squares_box
from ballbowl_gui.drawing.surface.swarm import swarm_mark
from ballbowl_gui.drawing.text import LABEL, SMALL, plain, tag, tag_box
from ballbowl_gui.drawing.theme import BallStyle
from ballbowl_gui.maths import wording
from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.optimisers.parts import Piece
from ballbowl_gui.maths.region import Point, Region
from ballbowl_gui.model import studies
from ballbowl_gui.model.notation import listed
from ballbowl_gui.model.scene import View
from ballbowl_gui.model.walkthrough import Told, told_by

HANDLE = 10.5
"""The radius of the ring that marks a start."""
_NOTE_HEIGHT = 22
_MOST_COUNTED = 6
"""The minima that can have the swarm's count under them."""


class Start(NamedTuple):
    """A start that is in view, and where it is drawn."""

    owner: int | None
    """The ball whose own start it is; None for the common one."""
    spot: Point


class _Note(NamedTuple):
    """A line in the plot's top left corner."""

    words: str
    swatch: BallStyle | None = None


class _SwarmPicture(NamedTuple):
    """What the swarm adds to the panel."""

    dots: list[Mark]
    counts: list[Mark]
    notes: list[_Note]


class SurfacePanel(Panel):
    """The surface and all that rolls on it."""

    def __init__(self, context: RenderContext, box: Box) -> None:
        super().__init__(context, box)
        scene, options, region = self.scene, context.options, self.scene.region
        # In steps, so that the plot holds still while panning changes its labels.
        gutter = 24 * math.ceil(label_room(Scale(region.bottom, region.top)) / 24 - 0.1)
        plot = box.inset(max(48, min(gutter, 120)), 8, 10, 22)
        self.view = Flat(plot, fitted(region, plot) if scene.has_equal_scales else region)
        tilt = options.tilt
        if tilt is None:
            tilt = 1.0 if View.THREE_D in scene.show else 0.0
        if tilt:
            self.view = tilted(self.view, scene, tilt, options.draft)
        self._background = Background(context, self.view, box)
        self.feasible_set = self._background.feasible_set
        taken = [*self._background.minima.values(), *(start.spot for start in self.starts)]
        self.handle = self.feasible_set and self.feasible_set.handle(taken)
        """That of the constraint, if its edge is in view."""
        self._has_arrows = View.ARROWS in scene.show or options.in_walkthrough
        self._proof = proof_picture(context, self.view) if View.PROOF in scene.show else ProofPicture([], [])
        self._balls = Balls(context, self.view, self._obstacles())

    @property
    def region(self) -> Region:
        return self.view.region

    @cached_property
    def starts(self) -> list[Start]:
        movable = [each for each in self.context.visible_balls if each.result.config.method.fixed_start is None]
        own = [(each.number, self.scene.balls[each.number].start) for each in movable]
        points: list[tuple[int | None, Point]] = [(owner, point) for owner, point in own if point]
        if len(points) < len(own) or not own:
            points.append((None, self.scene.common_start))
        return [Start(owner, spot) for owner, point in points if (spot := self.view.spot_in_view(*point))]

    @property
    def _note_count(self) -> int:
        show = self.scene.show
        return len(self._static_notes) + [self._has_arrows, View.SWARM in show, View.BASINS in show].count(True)

    @cached_property
    def _ellipses(self) -> Ellipses | None:
        result = self.context.selected.result
        if not (self._has_arrows and result.config.method.has_part(Piece.LEARNED_MODEL) and result.outcome.last > 0):
            return None
        return Ellipses(self.context, self.view, self.view.box.top + 10 + _NOTE_HEIGHT * self._note_count)

    @cached_property
    def _notes_width(self) -> float:
        return max([240, *(plain(note.words, SMALL).width + 20 for note in self._static_notes)])

    @cached_property
    def _has_notes_on_right(self) -> bool:
        """A penalty can pull the minimum into the corner where they usually are, as it does for a slope on data."""
        box, best = self.view.box, self._background.minima.get(0)
        if not (self.problem.penalty and best) or self._has_arrows:
            return False
        return best[0] < box.left + box.width / 3 and best[1] < box.top + 30 + _NOTE_HEIGHT * len(self._static_notes)

    def _obstacles(self) -> list[Box]:
        """What the balls' names keep clear of."""
        box, show = self.view.box, self.scene.show
        minima = list(self._background.minima.values())[:_MOST_COUNTED]
        boxes = [Box.around(*start.spot, HANDLE, HANDLE) for start in self.starts]
        boxes += [Box.around(x, y, 20, 20) for x, y in minima]
        if self.handle:
            boxes += [self.handle.knob, self.handle.label]
        if View.SWARM in show:
            boxes += [Box.around(x, y + 26, 56, 11) for x, y in minima]
        if notes := self._note_count:
            left = box.right - self._notes_width if self._has_notes_on_right else box.left
            boxes.append(Box(left, box.top, left + self._notes_width, box.top + 6 + _NOTE_HEIGHT * notes))
        if self._has_arrows and self.context.selected.result.config.method.has_part(Piece.DIVISOR):
            boxes.append(squares_box(box))
        if self._ellipses:
            boxes.append(self._ellipses.box)
        return boxes

    @cached_property
    def _handles(self) -> list[Mark]:
        def handle(start: Start) -> Mark:
            x = y = HANDLE + 1
            theme = self.theme
            colour = theme.ink if start.owner is None else self.context.all_balls[start.owner].style.colour

            def draw(painter: QPainter) -> None:
                painter.setPen(pen(colour, 2))
                painter.setBrush(solid(theme.paper))
                painter.drawEllipse(QPointF(x, y), HANDLE - 1.5, HANDLE - 1.5)
                draw_line(painter, x - 4, y, x + 4, y, pen(colour, 1.3))
                draw_line(painter, x, y - 4, x, y + 4, pen(colour, 1.3))

            return Mark(("start", colour), Box.around(*start.spot, x, y), draw, movable=True)

        return [*(self.handle.marks() if self.handle else ()), *(handle(start) for start in self.starts)]

    def _penalty_notes(self) -> list[str]:
        penalty, notes = self.problem.penalty, []
        strengths = {"ridge": penalty.ridge, "lasso": penalty.lasso}
        if added := [f"{name} λ = {wording.number(value, 4)}" for name, value in strengths.items() if value]:
            notes.append(f"J includes {' and '.join(added)}")
        if penalty.constraint and not self.handle:
            notes.append(f"Kept in the {penalty.constraint.name} r = {wording.number(penalty.constraint.radius, 4)}")
        if free := self._background.free_minima:
            terms = [name for name, value in (strengths | {"constraint": penalty.constraint}).items() if value]
            notes.append(f"○ the {'minima' if len(free) > 1 else 'minimum'} with no {' or '.join(terms)}")
        return notes

    @cached_property
    def _static_notes(self) -> list[_Note]:
        notes, relief = self._penalty_notes(), self.view if isinstance(self.view, Relief) else None
        if relief:
            notes.append("Height: J, compressed as a logarithm" if relief.terrain.is_compressed else "Height: J")
        if not self.scene.has_equal_scales:
            notes.append("Unequal scales: angles are not true")
        if self.landscape.plane.is_line:
            notes.append("One variable: only θ₁ moves" + ("" if relief else "; the curve is J"))
        if self.context.ghosts:
            notes.append("Faint: the pinned run")
        return [_Note(self.context.notated(note)) for note in (*notes, *self._proof.notes)]

    def _other_ends(self, where: Array, counted: bool) -> list[_Note]:
        """A line for each way of not reaching a minimum that occurs."""
        notes = []
        for end, words in OTHER_ENDS.items():
            if count := np.count_nonzero(where == end):
                swatch = BallStyle(end_colour(end, self.theme), "", "square")
                notes.append(_Note(f"{count:,} {words}" if counted else words, swatch))
        return notes

    def _counts(self, where: Array) -> tuple[list[Mark], list[_Note]]:
        """The swarm's count under each of its commonest minima, and lines for the rest."""
        counts, spots = (
            np.bincount(where[where >= 0], minlength=len(self.problem.minima)),
            self._background.minima,
        )
        marks: list[Mark] = []
        for index in sorted(spots, key=lambda index: -counts[index])[:_MOST_COUNTED]:
            text, (x, y) = plain(f"{counts[index]:,} end here", LABEL, bold=True), spots[index]
            box = tag_box(text, x, y + 26, (0.5, 0.5)).moved_into(self.view.box)
            if counts[index] and not any(box.overlap(mark.box) for mark in marks):
                marks.append(tag(box, text, self.theme.ink, self.theme))
                counts[index] = 0
        rest = [_Note(f"{counts.sum():,} at other minima")] if counts.any() else []
        return marks, [*rest, *self._other_ends(where, counted=True)]

    @property
    def _refusal(self) -> str:
        return self.context.simulation.selected_config.method.why_not_on(self.problem)

    def _basins(self) -> tuple[Tint | None, list[_Note]]:
        if View.BASINS not in self.scene.show:
            return None, []
        if not studies.has_other_starts(self.context.simulation):
            return None, [_Note("A recorded path has no basins")]
        if refusal := self._refusal:
            return None, [_Note(f"No basins under {self.context.selected.label}: {refusal}")]
        study = studies.basins(self.context.simulation, self.region)
        notes = [_Note(f"{self.context.selected.label}'s basins; fainter is sooner")]
        if not study.result:
            return None, notes
        if View.SWARM not in self.scene.show:  # or its notes give the same key, with counts
            notes += self._other_ends(study.result.where, counted=False)
        return basin_tint(study, study.stage, self.theme), notes

    def _swarm(self, position: float) -> _SwarmPicture:
        if View.SWARM not in self.scene.show:
            return _SwarmPicture([], [], [])
        simulation, selected = self.context.simulation, self.context.selected
        if not studies.has_other_starts(simulation):
            return _SwarmPicture([], [], [_Note("A recorded path has no swarm")])
        if refusal := self._refusal:
            return _SwarmPicture([], [], [_Note(f"No swarm under {selected.label}: {refusal}")])
        swarm, ends = studies.swarm(simulation)
        behind = "" if swarm.holds(position) else f", at step {swarm.step:,}"
        counts: list[Mark] = []
        lines: list[_Note] = []
        if ends.result:
            key = ends, self.view, self.theme
            counts, lines = simulation.kept("swarm counts", key, partial(self._counts, ends.result.where))
        note = _Note(f"{studies.swarm_size(self.scene):,} starts under {selected.label}{behind}")
        return _SwarmPicture([swarm_mark(swarm, position, self.view, selected.style.ink)], counts, [note, *lines])

    def _arrows(self, moment: Moment, told: Told) -> Arrows | None:
        outcome = self.context.selected.result.outcome
        run = outcome.run
        if not self._has_arrows or moment.step >= run.last or outcome.is_within_rounding(moment.step):
            return None
        return Arrows(self.context, self.view, moment.step, told)

    def marks(self, moment: Moment) -> list[Mark]:
        tint, basin_notes = self._basins()
        told = told_by(self.context.selected.result.beats, moment.step, moment.beat)
        swarm, arrows = self._swarm(moment.position), self._arrows(moment, told)
        arrow_notes = [_Note(self.context.notated(arrows.note))] if arrows else []
        notes = self._note_marks([*self._static_notes, *basin_notes, *swarm.notes, *arrow_notes])
        balls = self._balls.marks(moment, arrows.covered if arrows else [])
        marks = [self._background.mark(tint), *self._proof.marks, *swarm.dots, *balls.below]
        if self._ellipses and told.shows(Piece.LEARNED_MODEL):
            notes.append(self._ellipses.mark(moment.step))
        above = balls.above
        if arrows:  # which no name may hide
            names = [mark for mark in above if mark.box.width > 40]  # a ball is narrower
            above = [mark for mark in above if mark.box.width <= 40]
            of_constraint = [self.handle.knob, self.handle.label] if self.handle else []
            marks += [*names, arrows.mark([*of_constraint, *(mark.box for mark in (*names, *notes))])]
        return [*marks, *notes, *swarm.counts, *self._handles, *above, *self._readout(moment)]

    def _note_marks(self, notes: list[_Note]) -> list[Mark]:
        box, marks = self.view.box, []
        for row, (words, swatch) in enumerate(notes):
            text = plain(words, SMALL, room=box.width - (36 if swatch else 20))
            x, align = (box.right - 6, (1, 0)) if self._has_notes_on_right else (box.left + 6, (0, 0))
            place = tag_box(text, x, box.top + 6 + _NOTE_HEIGHT * row, align, swatch)
            marks.append(tag(place, text, self.theme.ink, self.theme, swatch))
        return marks

    def _readout(self, moment: Moment) -> list[Mark]:
        """The point under the pointer and its J, with more digits the further the view is zoomed in."""
        point = self.view.pick(*moment.hover) if moment.hover else None
        if not point:
            return []
        value = float(self.landscape.value(*point))
        digits = int(np.clip(np.log10(max(map(abs, self.region)) / self.region.size) + 3.5, 3, 12))
        where = wording.number(point[0], digits) if len(self.scene.variables) == 1 else wording.vector(point, digits)
        names = listed(self.scene.variables) or self.context.notated("θ")
        text = plain(f"{names} = {where}   {self.context.notated('J')} = {wording.number(value, 4)}")
        box, (x_name, _) = self.view.box, self._background.names
        place = tag_box(text, box.right - max(32, 14 + x_name.width), box.bottom - 6, (1, 1))
        return [tag(place, text, self.theme.ink, self.theme)]
