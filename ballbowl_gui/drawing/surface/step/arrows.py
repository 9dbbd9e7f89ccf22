"""Puts a step's picture together: its model, its ray, its arrows and their labels."""

from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from ballbowl_gui.drawing import placing
from ballbowl_gui.drawing.context import RenderContext
from ballbowl_gui.drawing.markers import draw_marker
from ballbowl_gui.drawing.marks import Box, Mark
from ballbowl_gui.drawing.strokes import dashed, draw_arrow, draw_segments, joined, lengths_of, pen, solid, within
from ballbowl_gui.drawing.surface.flat import Flat
from ballbowl_gui.drawing.surface.step.labels import Label, draw_labels
from ballbowl_gui.drawing.surface.step.lens import Lens
from ballbowl_gui.drawing.surface.step.models import draw_hessian_model, draw_learned_model
from ballbowl_gui.drawing.surface.step.ray import RayPicture
from ballbowl_gui.drawing.surface.step.squares import draw_squares, squares_box
from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.optimisers.anatomy import step_of
from ballbowl_gui.maths.optimisers.parts import Piece
from ballbowl_gui.maths.wording import number
from ballbowl_gui.model.step_shapes import Arrow, Ring, Role, Shapes, shapes_of
from ballbowl_gui.model.walkthrough import Told

_UNSCALED_LENGTH = 70
_MOST_OVERHANG = 4
"""A gradient that its clip shortens by more than this is left to run off the plot."""
_TURN = np.linspace(0, 2 * np.pi, 97)
_CIRCLE = np.array([np.cos(_TURN), np.sin(_TURN)])


class Arrows:
    def __init__(self, context: RenderContext, view: Flat, k: int, told: Told) -> None:
        """The selected ball must take a step from iterate k."""
        self._context, self._view, self._style, self._told = context, view, context.selected.style, told
        result = context.selected.result
        path = result.path
        self._key = path, k, view, told, self._style, context.options.notation
        update = path.run.update(k)
        assert update
        self._step = step_of(result.config.method, path.run, k)
        self._searched = self._step.searched if self._step else None
        self._shapes = shapes_of(update, self._step, knows_size=told.shows(Piece.STEP))
        (x, y), self._landing = path.points(slice(k, k + 2)).tolist()
        lens = Lens(view, path.plane, (x, y))
        # Whatever the walk-through has reached, so that the scale holds still.
        whole = self._shapes if told.shows(Piece.STEP) else shapes_of(update, self._step)
        self._lens = lens.fitting(self._extent(lens, whole), whole)

    def _extent(self, lens: Lens, shapes: Shapes) -> float:
        """The longest thing that is drawn to scale, on the screen."""
        lengths = {each: lens.length(each.vector) for each in shapes.arrows if each.to_scale}
        longest = max(length for each, length in lengths.items() if not each.is_aside)
        longest = max([longest, *(lens.length(each.offset) for each in shapes.spots)])
        if self._searched and self._searched.tried:
            longest = max(longest, lens.length(self._searched.reach * self._searched.ray.direction))
        is_clipped = self._step and self._step.has(Piece.CLIP)
        return max(longest, *(each for each in lengths.values() if not is_clipped or each <= _MOST_OVERHANG * longest))

    @property
    def note(self) -> str:
        magnification, subject = self._lens.magnification, "Arrows"
        if self._searched and magnification != 1:
            has_model = self._step and (self._step.has(Piece.MODEL) or self._step.has(Piece.LEARNED_MODEL))
            subject = "Arrows, model and trials" if has_model else "Arrows and trials"
        scale = f"{subject} to scale" if magnification == 1 else f"{subject} ×{number(magnification)}"
        unscaled = {each.piece for each in self._shapes.arrows if not each.to_scale}
        if unscaled & {Piece.DECAY, Piece.CARRIED}:
            return f"{scale}; {'∇J and decay' if Piece.DECAY in unscaled else '∇J and p'} have their own scale"
        return scale + ("; ∇J shows direction only" if unscaled else "")

    def mark(self, taken: list[Box]) -> Mark:
        return Mark((self._key, tuple(taken)), self._view.box, lambda painter: self._draw(painter, list(taken)))

    def _lens_of(self, arrow: Arrow) -> Lens:
        if arrow.unit is None:
            return self._lens
        unmagnified = self._lens._replace(magnification=1.0)
        return unmagnified._replace(magnification=np.divide(_UNSCALED_LENGTH, unmagnified.length(arrow.unit)))

    @cached_property
    def _shafts(self) -> dict[Arrow, Array]:
        """From tail to tip on the screen, for each arrow that is long enough to see."""
        shafts = {}
        for arrow in (each for each in self._shapes.arrows if self._told.shows(each.piece)):
            lens = self._lens_of(arrow)
            shaft = np.append(lens.at(arrow.tail), lens.at(arrow.tail) + lens.along(arrow.vector))[None]
            if arrow.is_aside:
                shaft = within(shaft, self._view.box)
            if len(shaft) and 2 < lengths_of(shaft)[0] < 1e5:
                shafts[arrow] = shaft[0]
        return shafts

    @property
    def _segments(self) -> Array:
        return np.array(list(self._shafts.values())).reshape(-1, 4)

    @property
    def covered(self) -> list[Box]:
        """What the ball's name should keep off."""
        if not self._view.region.holds(*self._lens.point):
            return []
        shafts = within(self._segments, Box.around(*self._view.spot(*self._lens.point), 130, 80))
        return [Box.around(x, y, 4, 4) for x, y in placing.spread_along(shafts, 8 * len(shafts)).tolist()]

    @property
    def _colours(self) -> dict[Role, str]:
        theme = self._context.theme
        return {
            Role.PUSH: theme.ink,
            Role.METHOD: theme.accent,
            Role.RESTRAINT: theme.warning,
            Role.ASIDE: theme.quiet,
            Role.WHOLE: self._style.colour,
        }

    def _colour(self, arrow: Arrow) -> str:
        is_not_yet_clipped = arrow.piece is Piece.GRADIENT and not self._told.shows(Piece.CLIP)
        return self._colours[Role.PUSH if is_not_yet_clipped else arrow.role]

    def _draw_underlay(self, painter: QPainter, taken: list[Box]) -> None:
        """The divisor's squares and the Hessian's model, which don't need the ball to be in view."""
        step = self._step
        if step and step.has(Piece.DIVISOR) and self._told.shows(Piece.DIVISOR):
            sides = step.info.direction.divisor
            if sides is not None and np.isfinite(sides).all():
                taken.append(squares_box(self._view.box))
                draw_squares(painter, self._context, taken[-1], sides[:2])
        if step and step.has(Piece.MODEL) and self._told.shows(Piece.MODEL):
            draw_hessian_model(painter, self._context, self._lens, step)

    def _draw_ring(self, painter: QPainter, ring: Ring) -> list[Label]:
        lens, quiet = self._lens_of(ring.arrow), self._context.theme.quiet
        round_it = np.transpose([self._view.offset(1, 0), self._view.offset(0, 1)]) @ _CIRCLE
        circle = lens.at(ring.arrow.tail)[:, None] + lens.magnification * ring.radius * round_it
        if not np.isfinite(circle).all():
            return []
        segments = within(joined(*circle), self._view.box)
        draw_segments(painter, dashed(segments, 5, 4), pen(quiet, 1.8, flat=True))
        return [Label(ring.label, quiet, list(placing.spread_along(segments, 8)))] if len(segments) else []

    def _draw_asides(self, painter: QPainter) -> list[Label]:
        """The rings and the guides, which lie under the arrows."""
        shapes, lens, shows = self._shapes, self._lens, self._told.shows
        labels = [label for ring in shapes.rings if shows(ring.piece) for label in self._draw_ring(painter, ring)]
        for guide in (each for each in shapes.guides if shows(each.piece)):
            if guide.is_on_plot and lens.magnification == 1:
                continue
            line, colour = lens.curve(guide.offsets), self._colours[guide.role]
            draw_segments(painter, dashed(line, 5, 4), pen(colour, 1.8, flat=True))
            if guide.label and len(line):
                labels.append(Label(guide.label, colour, [line[0, :2], line[-1, 2:]]))
        return labels

    def _draw_spots(self, painter: QPainter, taken: list[Box]) -> list[Label]:
        theme, labels = self._context.theme, []
        for spot in (each for each in self._shapes.spots if self._told.shows(each.piece)):
            x, y = place = self._lens.at(spot.offset)
            if self._view.box.holds(x, y):
                painter.setPen(pen(theme.paper, 1.4))
                painter.setBrush(solid(theme.ink))
                painter.drawEllipse(QPointF(x, y), 4.8, 4.8)
                taken.append(Box.around(x, y, 5, 5))
                labels.append(Label(spot.label, theme.ink, [place]))
        return labels

    def _draw_arrows(self, painter: QPainter) -> list[Label]:
        for arrow, shaft in reversed(self._shafts.items()):
            width = 4.6 if arrow.piece is Piece.STEP else 2.4
            draw_arrow(painter, tuple(shaft[:2]), tuple(shaft[2:]), self._colour(arrow), width)
        return [
            Label(
                arrow.label,
                self._style.ink if arrow.piece is Piece.STEP else self._colour(arrow),
                [shaft[:2] + (shaft[2:] - shaft[:2]) * share for share in (0.55, 0.8, 1)],
            )
            for arrow, shaft in self._shafts.items()
            if not (self._searched and arrow.piece is Piece.STEP)  # whose trial's number marks it
        ]

    def _draw(self, painter: QPainter, taken: list[Box]) -> None:
        context, view, lens, step = self._context, self._view, self._lens, self._step
        self._draw_underlay(painter, taken)
        if not view.region.holds(*lens.point):
            return
        if step and step.has(Piece.LEARNED_MODEL) and self._told.shows(Piece.LEARNED_MODEL):
            draw_learned_model(painter, context, lens, step)
        ray = None
        if self._searched and self._searched.tried and self._told.shows(Piece.SEARCH):
            ray = RayPicture(context, lens, self._searched, self._told)
            ray.draw_line(painter)
        of_asides = self._draw_asides(painter)
        of_arrows = self._draw_arrows(painter)
        labels = [*self._draw_spots(painter, taken), *of_arrows, *of_asides]
        if self._told.shows(Piece.LANDING) and view.region.holds(*self._landing):
            x, y = view.spot(*self._landing)
            draw_marker(painter, x, y, self._style, 6, context.theme.paper, hollow=True)
            taken.append(Box.around(x, y, 8, 8))
        if ray:
            taken += ray.draw_trials(painter, self._segments)
            labels += ray.labels
        taken.append(Box.around(*view.spot(*lens.point), 9, 9))
        draw_labels(painter, context, labels, view.box, taken, self._segments)
