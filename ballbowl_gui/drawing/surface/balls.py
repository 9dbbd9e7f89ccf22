"""The balls, their trails and their names."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ballbowl_gui.drawing import placing
from ballbowl_gui.drawing.marks import Box, Mark
from ballbowl_gui.drawing.setting import Moment, Racer, Sitting
from ballbowl_gui.drawing.strokes import joined, marker, pointer
from ballbowl_gui.drawing.surface.flat import Flat
from ballbowl_gui.drawing.surface.trails import Track, Trails, head
from ballbowl_gui.drawing.text import LABEL, Text, plain, tag, tag_size
from ballbowl_gui.drawing.theme import mixed
from ballbowl_gui.maths.basics import Array, Point

RADIUS = 6.4
_NESTING = 2.3
"""How much larger a ball is drawn for each one on top of it."""


class _Parking(NamedTuple):
    """A name follows its ball until this step, and then stays beside the trail."""

    step: float
    box: Box


def _tracks(racers: tuple[Racer, ...]) -> list[Track]:
    tracks = []
    for racer in racers:
        run = racer.result.outcome.run
        thin = run.setup.average or run.setup.batch
        tracks.append(Track(run, racer.look, 1.5 if thin else 2.2, dotted=30 if thin else np.inf))
        tracks += [Track(run, racer.look, 2.8, averaged=True, dotted=0)] if run.setup.average else []
    return tracks


class Balls:
    def __init__(self, sitting: Sitting, view: Flat, obstacles: list[Box]) -> None:
        self._sitting, self._view, self._obstacles = sitting, view, obstacles
        self._paper = sitting.theme.paper
        self._tracks = _tracks(sitting.racers)
        self._trails = Trails(tuple(self._tracks), view, self._paper)
        self._names: list[Text] = [plain(each.label, LABEL, bold=True, room=170) for each in sitting.racers]
        self._sizes = [
            tag_size(name, each.look) for name, each in zip(self._names, sitting.racers, strict=True)
        ]

    @cached_property
    def _ghosts(self) -> list[Mark]:
        faded = tuple(
            track._replace(
                look=track.look._replace(colour=mixed(track.look.colour, self._paper, 0.58)), dotted=0
            )
            for track in _tracks(self._sitting.ghosts)
        )
        return [Trails(faded, self._view, self._paper).mark(max(t.run.last for t in faded))] if faded else []

    def _outline_of(self, racer: Racer) -> tuple[Array, Array]:
        """Some of the trail's segments as drawn, and the step at which each ends."""
        points = racer.result.outcome.points
        steps = np.arange(len(points))
        if len(points) > 90:
            steps = np.append(steps[:40], np.geomspace(40, len(points) - 1, 50).astype(int))
        pieces, owners, _ = self._view.lay(joined(*points[steps].T))
        return pieces, steps[owners + 1]

    @cached_property
    def _parkings(self) -> list[_Parking | None]:
        """Each name stops where its trail is furthest from the others."""
        outlines = [self._outline_of(racer) for racer in self._sitting.racers]
        inks = [placing.spread_along(pieces, 300 // max(4, len(outlines))) for pieces, _ in outlines]
        corners = [np.array([box.centre]) for box in self._obstacles]
        ink, taken, parkings = np.vstack([np.empty((0, 2)), *inks]), list(self._obstacles), []
        for index, (pieces, steps) in enumerate(outlines):
            if not len(pieces):
                parkings.append(None)
                continue
            others = np.vstack([[[-1e4, -1e4]], *inks[:index], *inks[index + 1 :], *corners]) @ (1, 1j)
            own = inks[index]
            lonely = np.minimum(abs((own @ (1, 1j))[:, None] - others).min(axis=1), 60) - np.linspace(
                0, 6, len(own)
            )
            spots = own[np.argsort(-lonely, kind="stable")[[0, len(own) // 12, len(own) // 5]]].tolist()
            options = [box for x, y in spots for box in placing.beside(x, y, self._sizes[index], 8)]
            # A name that stands nearer to another trail than to its own would mislead.
            reach = (placing.distances(options, points) for points in (own @ (1, 1j), others))
            clear = [box for box, mine, theirs in zip(options, *reach, strict=True) if mine < theirs]
            options = clear or options
            box = placing.clearest(options, self._view.box.grown(-3), taken, ink)
            along = abs(own @ (1, 1j) - complex(*box.centre)).argmin() + 0.5
            lengths = np.cumsum(np.hypot(*(pieces[:, 2:] - pieces[:, :2]).T))
            step = np.interp(
                along / len(own) * lengths[-1], np.append(0, lengths), np.append(steps[0] - 1, steps)
            )
            taken.append(box)
            corners.append(np.array([box.centre]))
            parkings.append(_Parking(float(step), box))
        return parkings

    def _edge_spot(self, x: float, y: float) -> tuple[float, float, float]:
        """Where a ball beyond the view is pointed at from, and in which direction."""
        view, (middle_x, middle_y) = self._view, self._view.region.centre
        dx, dy = x - middle_x, y - middle_y
        beyond = (
            max(
                abs(dx) * view.zoom[0] / (view.box.width / 2 - 12 or 1),
                abs(dy) * view.zoom[1] / (view.box.height / 2 - 12 or 1),
            )
            or 1
        )
        across, up = view.project(middle_x + dx / beyond, middle_y + dy / beyond)
        return (
            float(across),
            float(up),
            math.degrees(math.atan2(*view.offset(dx / beyond, dy / beyond)[::-1])),
        )

    def marks(self, moment: Moment) -> tuple[list[Mark], list[Mark]]:
        """What lies on the ground, and what stands above everything else."""
        view, paper = self._view, self._paper
        spots = [track.run.gliding(moment.position, track.averaged) for track in self._tracks]
        heads = (head(track, view, *spot) for track, spot in zip(self._tracks, spots, strict=True))
        below = [*self._ghosts, self._trails.mark(moment.step), *filter(None, heads)]
        above: list[Mark] = []
        drawn: list[Point] = []
        for track, (_, (x, y)) in zip(self._tracks[::-1], spots[::-1], strict=True):
            if view.region.holds(x, y):
                across, up = map(float, view.project(x, y))
                covering = sum(abs(across - a) + abs(up - b) < 5 for a, b in drawn)
                radius = RADIUS + _NESTING * min(covering, 7)
                mark = marker(
                    across, up, track.look, radius, paper, track.averaged, faint=bool(view.hidden(x, y))
                )
            else:
                across, up, degrees = self._edge_spot(x, y)
                mark = pointer(across, up, track.look, RADIUS, paper, degrees)
            drawn.append((across, up))
            above += [mark] if view.box.holds(across, up) else []
        own = [spot for spot, track in zip(drawn[::-1], self._tracks, strict=True) if not track.averaged]
        return below, [*self._name_marks(moment, own), *above[::-1]]

    def _name_marks(self, moment: Moment, spots: list[Point]) -> list[Mark]:
        boxes = [each.box if each and moment.position >= each.step else None for each in self._parkings]
        if not all(boxes):
            taken = [*filter(None, boxes), *self._obstacles, *(Box.around(x, y, 7, 7) for x, y in spots)]
            for index, (x, y) in enumerate(spots):
                if not boxes[index] and (
                    box := placing.first_free(x, y, self._sizes[index], self._view.box, taken)
                ):
                    boxes[index] = box
                    taken.append(box)
        rows = zip(boxes, self._names, self._sitting.racers, strict=True)
        return [
            tag(box, name, racer.look.ink, self._sitting.theme, racer.look)
            for box, name, racer in rows
            if box
        ]
