"""Where each of many starts leads."""

from collections import deque
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ballbowl_gui.jobs import Work
from ballbowl_gui.maths.analysis.classification import SETTLED_POINTS
from ballbowl_gui.maths.analysis.destination import finding_destination, in_plain_sight
from ballbowl_gui.maths.analysis.ground import Ground, ground_at, is_stranded, may_curve_away
from ballbowl_gui.maths.analysis.minima import nearest_minimum
from ballbowl_gui.maths.analysis.outcome import tolerance
from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.ensembles.ensemble import Ensemble, groups
from ballbowl_gui.maths.linear_algebra import norm
from ballbowl_gui.maths.optimisers.config import RunConfig
from ballbowl_gui.maths.problem import Problem

_NEAR = 0.2
"""A ball this close to a minimum, as a share of the scale, has reached it, though it may still hop or wander."""
_SURELY_THERE = 0.01
"""Further than this, a ball may be on other ground, or over a ridge."""
_VISIBLE = 1e-3
_LAST_STEPS = 4
"""A ball may be caught in the middle of one wild hop, so its last few positions are all looked at."""
_RING_POINTS = 100
"""About how many values of J it can take to tell what one ball stands on."""


class Fate(IntEnum):
    """Where a ball ends, if not at a known minimum, whose index it otherwise gets."""

    DIVERGED = -1
    """Or stuck."""
    SADDLE = -2
    PLATEAU = -3
    OTHER_MINIMUM = -4
    """One outside the domain, or one of a set."""
    UNSETTLED = -5


class Ends(NamedTuple):
    where: Array
    """A minimum's index, or a `Fate`."""
    steps: Array
    """The last step on which each ball still moved visibly."""


def _minima_reached(problem: Problem, points: Array) -> Array:
    """A known minimum's index, or `Fate.UNSETTLED`."""
    where = np.full(points.shape[1], Fate.UNSETTLED)
    if problem.minima:
        index, distance = nearest_minimum(problem.minima, points)
        shares = distance / problem.domain.scale
        where = np.where(shares < _SURELY_THERE, index, where)
        (near,) = np.nonzero((shares >= _SURELY_THERE) & (shares < _NEAR))
        near = near[in_plain_sight(problem, problem.minima, points[:, near]) >= 0]
        where[near] = index[near]
    return where


def _grounds(problem: Problem, points: Array, is_lost: Array) -> Work[Array]:
    """`Ground.BOTTOM` is left only for unmarked minima, which a lone ball's full search confirms on the likeliest."""
    ground = ground_at(problem, points)
    (low,) = np.nonzero(ground == Ground.BOTTOM)
    ground[low] = Ground.SLOPE
    low = low[in_plain_sight(problem, problem.minima, points[:, low]) < 0]
    if len(low):
        likeliest = low[norm(problem.gradient(points[:, low])).argmin()]
        found = yield from finding_destination(problem, points[:, likeliest])
        within = tolerance(problem) if is_lost[likeliest] else _SURELY_THERE * problem.domain.scale
        if found and norm(found.point - points[:, likeliest]) < within:
            ground[low] = Ground.BOTTOM
        elif not found:
            ground[low[may_curve_away(problem, points[:, low])]] = Ground.SADDLE
    return ground


def _fates(problem: Problem, latest: Array, is_lost: Array, steps: int) -> Work[Array]:
    """`latest` has each ball's last few positions, shaped (step, d, ball). A lost ball's are its last finite one."""
    ends, within = latest[-1], tolerance(problem)
    where = _minima_reached(problem, ends)
    distance = nearest_minimum(problem.minima, ends)[1] if problem.minima else np.full(len(where), np.inf)
    where[is_lost & (distance >= within)] = Fate.DIVERGED

    # As for a lone ball, a saddle or a plateau counts only under one that hardly moves.
    is_resting = norm((latest[-SETTLED_POINTS:] - ends).swapaxes(0, 1)).max(axis=0) < within
    is_slow = is_resting | is_stranded(problem, latest[-SETTLED_POINTS:], steps)
    (apart,) = np.nonzero(distance >= _SURELY_THERE * problem.domain.scale)
    if len(apart):
        ground = np.full(len(where), Ground.SLOPE)
        ground[apart] = yield from _grounds(problem, ends[:, apart], is_lost[apart])
        where[ground == Ground.BOTTOM] = Fate.OTHER_MINIMUM
        where[(ground == Ground.SADDLE) & is_resting & ~is_lost] = Fate.SADDLE
        where[(ground == Ground.PLATEAU) & is_slow & ~is_lost] = Fate.PLATEAU

    for points in latest[-2::-1]:
        (hopping,) = np.nonzero((where == Fate.UNSETTLED) & ~is_slow)
        where[hopping] = _minima_reached(problem, points[:, hopping])
    return where


class _Watcher:
    """Notes one group's last positions, and when each ball last moved."""

    def __init__(self, starts: Array, visible: float) -> None:
        self._latest = deque([starts], maxlen=_LAST_STEPS)
        self.is_lost = np.zeros(starts.shape[1], dtype=bool)
        self._lost_from = starts.copy()
        self.last_moved = np.zeros(starts.shape[1], dtype=int)
        self._seen, self._visible = starts, visible

    @property
    def latest(self) -> Array:
        return np.where(self.is_lost, self._lost_from, np.array(self._latest))

    def visit(self, step: int, theta: Array) -> None:
        is_newly_lost = np.isnan(theta).any(axis=0) > self.is_lost
        if is_newly_lost.any():
            self._lost_from[:, is_newly_lost] = self._latest[-1][:, is_newly_lost]
            self.is_lost |= is_newly_lost
        self._latest.append(theta)
        if step % (1 + step // 24) == 0:  # later steps are told apart less finely, as the shading is logarithmic
            self.last_moved[abs(theta - self._seen).sum(axis=0) > self._visible] = step
            self._seen = theta


def finding_ends(problem: Problem, config: RunConfig, starts: Array, steps: int) -> Work[Ends]:
    count = starts.shape[1]
    ends = Ends(np.full(count, Fate.UNSETTLED), np.zeros(count, dtype=int))
    for group in groups(count, config.effort(problem)):
        progress = group.start / count
        watcher = _Watcher(starts[:, group], _VISIBLE * problem.domain.scale)
        ensemble = Ensemble(problem, config, starts[:, group])
        yield from ensemble.racing(steps, watcher.visit, progress)
        if ensemble.has_hung:
            ends.where[group.start :] = Fate.DIVERGED
            break
        ends.steps[group] = watcher.last_moved
        latest, where = watcher.latest, ends.where[group]
        for some in groups(len(where), _RING_POINTS * problem.effort.formulas):
            where[some] = yield from _fates(problem, latest[..., some], watcher.is_lost[some], steps)
            yield progress
    return ends
