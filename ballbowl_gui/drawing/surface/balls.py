"""The balls, gliding ahead of their trails."""

import math
from functools import cached_property

from ballbowl_gui.drawing.context import Layers, Moment, RenderContext
from ballbowl_gui.drawing.markers import marker, pointer
from ballbowl_gui.drawing.marks import Box, Mark
from ballbowl_gui.drawing.surface.flat import Flat
from ballbowl_gui.drawing.surface.names import Names
from ballbowl_gui.drawing.surface.tracks import Track, tracks_of
from ballbowl_gui.drawing.surface.trails import Trails, partial_step
from ballbowl_gui.drawing.theme import mixed
from ballbowl_gui.maths.region import Point

RADIUS = 6.4
_COINCIDING = 5
"""A ball this near to another, across and up together, would be hidden by it."""
_NESTING, _MOST_NESTED = 2.3, 7
"""How much larger a ball is drawn for each one on top of it, and for how many."""


class Balls:
    """Every ball on the surface, with its trail and its name."""

    def __init__(self, context: RenderContext, view: Flat, obstacles: list[Box]) -> None:
        self._context, self._view, self._paper = context, view, context.theme.paper
        self._tracks = tracks_of(context.visible_balls)
        self._trails = Trails(self._tracks, view, self._paper)
        self._names = Names(context, view, obstacles)

    def _faded(self, track: Track) -> Track:
        style = track.style._replace(colour=mixed(track.style.colour, self._paper, 0.58))
        return track._replace(style=style, dotted_steps=0)

    @cached_property
    def _ghost_trails(self) -> list[Mark]:
        tracks = tuple(map(self._faded, tracks_of(self._context.ghosts)))
        if not tracks:
            return []
        return [Trails(tracks, self._view, self._paper).mark(max(track.last for track in tracks))]

    def _edge_spot(self, x: float, y: float) -> tuple[Point, float]:
        """Where a ball beyond the view is pointed at from, and in which direction, in degrees."""
        view, (middle_x, middle_y), (zoom_x, zoom_y) = self._view, self._view.region.centre, self._view.zoom
        dx, dy, inner = x - middle_x, y - middle_y, view.box.grown(-12)
        times_too_far = 2 * max(abs(dx) * zoom_x / inner.width, abs(dy) * zoom_y / inner.height) or 1
        dx, dy = dx / times_too_far, dy / times_too_far
        right, down = view.offset(dx, dy)
        return view.spot(middle_x + dx, middle_y + dy), math.degrees(math.atan2(down, right))

    def _ball(self, track: Track, x: float, y: float, in_front: list[Point]) -> tuple[Point, Mark]:
        """Where it is drawn, and its mark."""
        view = self._view
        if not view.region.holds(x, y):
            spot, degrees = self._edge_spot(x, y)
            return spot, pointer(*spot, track.style, RADIUS, self._paper, degrees)
        across, up = spot = view.spot(x, y)
        covering = sum(abs(across - a) + abs(up - b) < _COINCIDING for a, b in in_front)
        radius = RADIUS + _NESTING * min(covering, _MOST_NESTED)
        faint = bool(view.hidden(x, y))
        return spot, marker(across, up, track.style, radius, self._paper, hollow=track.averaged, faint=faint)

    def marks(self, moment: Moment, covered: list[Box]) -> Layers:
        """The trails, which lie on the surface, and the names and balls, which stand above everything else."""
        glides = [(track, track.glide_at(moment.position)) for track in self._tracks]
        trails = [*self._ghost_trails, self._trails.mark(moment.step)]
        trails += filter(None, (partial_step(track, self._view, glide) for track, glide in glides))

        # From front to back, since a ball's size depends on those that cover it.
        spots: list[Point] = []
        balls: list[Mark] = []
        for track, glide in reversed(glides):
            x, y = glide.point
            spot, mark = self._ball(track, x, y, spots)
            spots.insert(0, spot)
            if self._view.box.holds(*spot):
                balls.insert(0, mark)

        named = [spot for spot, track in zip(spots, self._tracks, strict=True) if not track.averaged]
        names = self._names.marks(moment.position, named, [*covered, *(ball.box.grown(-4) for ball in balls)])
        return Layers(below=trails, above=[*names, *balls])
