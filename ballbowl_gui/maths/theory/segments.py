"""The segments on which a theorem needs its hypotheses, and boxes that cover them."""

from typing import NamedTuple

import numpy as np

from ballbowl_gui.jobs import Work
from ballbowl_gui.maths.arrays import EPS, Array
from ballbowl_gui.maths.intervals.arithmetic import Interval
from ballbowl_gui.maths.linear_algebra import norm

_BUNDLES_BY_LENGTH, _BUNDLES_BY_COUNT = 160, 48
"""A path is divided evenly by its length, and also geometrically by its steps, as it ends in a small place."""
_SINGLES = 200
"""The first segments are not bundled at all, so that a run of the usual length gets the tightest bounds."""


class Segments(NamedTuple):
    """Straight lines between points of shape (d, count)."""

    starts: Array
    ends: Array
    steps: Array
    """The step that each belongs to, in order. A step may have several, as a line search has."""

    @classmethod
    def along(cls, points: Array) -> "Segments":
        """From each row to the next."""
        return cls(points[:-1].T, points[1:].T, np.arange(len(points) - 1))

    @classmethod
    def towards(cls, points: Array, target: Array) -> "Segments":
        """From each row to the one target."""
        return cls(points.T, np.broadcast_to(target, points.shape).T, np.arange(len(points)))

    def joined(self, others: "Segments") -> "Segments":
        order = np.argsort(np.append(self.steps, others.steps), kind="stable")
        return Segments(*(np.concatenate(both, axis=-1)[..., order] for both in zip(self, others, strict=True)))

    def between(self, first_step: int, last_step: int) -> "Segments":
        some = slice(*self.steps.searchsorted([first_step, last_step + 1]))
        return Segments(self.starts[:, some], self.ends[:, some], self.steps[some])

    def since(self, step: int) -> "Segments":
        return self.between(step, self.steps[-1])


class Bundles(NamedTuple):
    """Runs of segments that lie so close together that they can share boxes. However long the run, they are few."""

    starts: Interval
    ends: Interval
    """The boxes that hold each bundle's starts, and its ends."""
    first: Segments
    """The first segment of each."""
    last_steps: Array

    def boxes(self, bundles: Array, near: Array, far: Array) -> Interval:
        """Each holds every segment of its bundle, between these two shares of the way along."""
        starts, ends = (np.array(each)[..., bundles] for each in (self.starts, self.ends))
        corners = np.concatenate([(1 - share) * starts + share * ends for share in (near, far)])
        rounding = 4 * EPS * ((1 - near) * abs(starts).max(axis=0) + far * abs(ends).max(axis=0))
        return Interval(corners.min(axis=0) - rounding, corners.max(axis=0) + rounding)

    def points(self, bundles: Array, shares: Array) -> Array:
        """On a segment of each bundle, this share of the way along."""
        return (1 - shares) * self.first.starts[:, bundles] + shares * self.first.ends[:, bundles]

    @property
    def lengths(self) -> Array:
        return norm(self.first.ends - self.first.starts)

    def widths(self, bundles: Array, shares: Array) -> Array:
        """How far apart a bundle's segments may be, this share of the way along."""
        at_start, at_end = (norm(each.high - each.low)[bundles] for each in (self.starts, self.ends))
        return (1 - shares) * at_start + shares * at_end


def _breaks(points: Array) -> Array:
    """The indices that divide a path into stretches of about equal length."""
    travelled = np.cumsum(norm(np.diff(points)))
    return 1 + travelled.searchsorted(np.linspace(0, travelled.max(initial=0), _BUNDLES_BY_LENGTH)[1:])


def bundling(segments: Segments) -> Work[Bundles]:
    starts, ends, steps = segments
    count = len(steps)
    breaks = [np.arange(_SINGLES), np.geomspace(1, count, _BUNDLES_BY_COUNT).astype(int)]
    for points in (starts, ends):
        breaks.append(_breaks(points))
        yield 0.0
    firsts = np.unique(np.minimum(np.concatenate(breaks), count - 1))

    def boxes(points: Array) -> Interval:
        return Interval(np.minimum.reduceat(points, firsts, axis=1), np.maximum.reduceat(points, firsts, axis=1))

    first = Segments(starts[:, firsts], ends[:, firsts], steps[firsts])
    return Bundles(boxes(starts), boxes(ends), first, steps[np.append(firsts[1:], count) - 1])
