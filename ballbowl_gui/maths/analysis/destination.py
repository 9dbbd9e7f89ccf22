"""Finds the minimum that a point's slope leads down to, inside the domain or not."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ballbowl_gui.jobs import Work
from ballbowl_gui.maths.analysis.descent import downhill_newton_steps, polishing
from ballbowl_gui.maths.analysis.ground import Ground, ground_at, is_downhill, is_on_a_tail, surroundings
from ballbowl_gui.maths.analysis.minima import (
    SAME_POINT,
    are_sure_minima,
    describing,
    nearest_minimum,
    nudging,
    settling,
    stationary_among,
)
from ballbowl_gui.maths.analysis.regularity import describe_minimum
from ballbowl_gui.maths.arrays import EPS, Array
from ballbowl_gui.maths.linear_algebra import norm
from ballbowl_gui.maths.problem import Minimum, Problem

_MOST_LEGS = 40
_FIRST_LEG, _LONGEST_LEG = 1 / 8, 40
"""As shares of the scale. A slope that still falls when its legs are longer leads nowhere."""
_STATIONS = 2.0 ** np.linspace(-12, 0, 49)
"""Shares of a leg, at which J is read. Newton's own step is one of them."""
_NEWTON_STEPS_IN_A_LEG = 32
"""Many, so that a tail such as that of e⁻ˣ is soon seen to have no end."""
_NEARBY = 0.1
"""As a share of the scale."""
_MOST_SEARCHES = 6
"""For all the balls of a study."""


def in_plain_sight(problem: Problem, minima: Sequence[Minimum], points: Array) -> Array:
    """For each column, the index of the nearest minimum if it is downhill all the way there, and otherwise −1."""
    if not minima:
        return np.full(points.shape[1], -1)
    index, distance = nearest_minimum(minima, points)
    (apart,) = np.nonzero(~(distance < 1e-3 * SAME_POINT * problem.domain.scale))
    if len(apart) and not problem.function_class.convex:
        ends = np.array([each.point for each in minima]).T[:, index[apart]]
        index[apart[~is_downhill(problem, points[:, apart], ends)]] = -1
    return index


def _known(problem: Problem, point: Array) -> Minimum | None:
    (index,) = in_plain_sight(problem, problem.minima, point[:, None])
    return problem.minima[index] if index >= 0 else None


def _leg(problem: Problem, point: Array, longest: float) -> Array:
    """The move to the first dip along a downhill Newton step, so that no ridge is crossed. Zero if there is none."""
    gradient = problem.gradient(point[:, None])
    move = downhill_newton_steps(gradient, problem.hessian(point[:, None]))[:, 0]
    if not np.isfinite(move).all():
        move = -gradient[:, 0] / norm(gradient) * longest
    move = move * min(_NEWTON_STEPS_IN_A_LEG, longest / norm(move))
    values = problem.value(point[:, None] + move[:, None] * np.append(0, _STATIONS))
    falls = np.append(values[1:] < values[:-1], False)
    return move * _STATIONS[falls.argmin() - 1] if falls[0] else np.zeros_like(point)


def _is_bottom(problem: Problem, points: Array) -> Work[bool]:
    """For one column, which is level or else on a kink."""
    if ground_at(problem, points)[0] == Ground.BOTTOM:
        return True
    if not (problem.has_kinks and surroundings(problem, points)[0] == Ground.BOTTOM):
        return False
    stationary = yield from stationary_among(problem, points)
    return bool(stationary.size)


def _describing_regular(problem: Problem, points: Array) -> Work[Minimum | None]:
    """For one column. None unless it is all but on a regular minimum."""
    if not are_sure_minima(problem, points)[0]:
        return None
    if not problem.has_prox:  # with one, it has been settled already
        points = yield from polishing(problem, points)
    found = yield from describing(problem, points, problem.survey.typical_size)
    return (_known(problem, found[0].point) or found[0]) if found else None


def _searching_near(problem: Problem, point: Array, scale: float) -> Work[Minimum | None]:
    """For a point on a kink, or with a singular Hessian."""
    slack = 32 * EPS * max(abs(float(problem.value(point))), problem.survey.typical_size)
    points = yield from settling(problem, point[:, None], slack, scale)
    if found := _known(problem, points[:, 0]) or (yield from _describing_regular(problem, points)):
        return found
    if not (yield from _is_bottom(problem, points)):
        return None
    # J can rise along every straight line and yet fall along a curve, as (y − x²)(y − 2x²) does.
    nudged = yield from nudging(problem, points, slack, scale)
    if nudged.leads_lower[0]:
        return None
    if not nudged.is_isolated[0]:
        nearest = point if problem.value(point) <= problem.value(points[:, 0]) + slack else points[:, 0]
        return replace(describe_minimum(problem, nearest, None), is_isolated=False)
    points = yield from stationary_among(problem, points)
    return next(iter((yield from describing(problem, points, problem.survey.typical_size))), None)


def _describing_bottom(problem: Problem, point: Array) -> Work[Minimum | None]:
    """For a point from which no leg leads down."""
    if is_on_a_tail(problem, point[:, None])[0]:
        return None
    if found := (yield from _describing_regular(problem, point[:, None])):
        return found
    (ground,) = ground_at(problem, point[:, None])
    if ground == Ground.PLATEAU or (ground == Ground.SLOPE and not problem.has_kinks):
        return None
    found = yield from _searching_near(problem, point, _NEARBY * problem.domain.scale)
    if found or not problem.has_kinks:
        return found
    # Legs can't follow a crease, so its lowest point may still be far off.
    return (yield from _searching_near(problem, point, problem.domain.scale))


def _finding_proximal_destination(problem: Problem, point: Array) -> Work[Minimum | None]:
    """Legs can't follow an edge or a crease, so it is searched for from the start."""
    if known := _known(problem, point):
        return known
    if not np.isfinite(problem.value(point)) or ground_at(problem, point[:, None])[0] == Ground.PLATEAU:
        return None
    found = yield from _searching_near(problem, point, _NEARBY * problem.domain.scale)
    return found or (yield from _searching_near(problem, point, problem.domain.scale))


def finding_destination(problem: Problem, point: Array) -> Work[Minimum | None]:
    """None if the slope falls for ever, or gives out on a plateau, at a saddle or at a pole."""
    if problem.has_prox:
        return (yield from _finding_proximal_destination(problem, problem.project(point)))
    scale = problem.domain.scale
    longest = _FIRST_LEG * scale
    for _ in range(_MOST_LEGS):
        if known := _known(problem, point):
            return known
        move = _leg(problem, point, longest)
        point, length = point + move, norm(move)
        if length < 1e-3 * SAME_POINT * scale:
            break
        if length > 0.99 * longest:
            longest *= 2
        if longest > _LONGEST_LEG * scale:
            return None
        yield 0.0
    return (yield from _describing_bottom(problem, point))


def finding_destinations(problem: Problem, points: Array) -> Work[list[Minimum]]:
    """The known minima, and the first few others that these points lead down to."""
    minima = list(problem.minima)
    points = points[:, np.isfinite(points).all(axis=0)]
    for _ in range(_MOST_SEARCHES):
        points = points[:, in_plain_sight(problem, minima, points) < 0]
        if not points.size:
            break
        found = yield from finding_destination(problem, points[:, 0])
        if found and found not in minima:
            minima.append(found)
        points = points[:, 1:]
    return minima
