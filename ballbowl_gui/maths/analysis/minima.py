"""Finds a problem's minima and tells them from saddles, troughs and plateaus. Points are columns."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ballbowl_gui.jobs import Work
from ballbowl_gui.maths.analysis import descent, proximal
from ballbowl_gui.maths.analysis.regularity import describe_minimum, distance_floor, regular_hessians
from ballbowl_gui.maths.arrays import EPS, Array
from ballbowl_gui.maths.linear_algebra import compass, eigen, norm
from ballbowl_gui.maths.plane import coordinate_plane
from ballbowl_gui.maths.problem import Domain, Minimum, Problem

_GRID_CELLS, _LINE_CELLS = 72, 1_152
_SCATTERED_GUESSES = 64
"""With more than two parameters a grid is out of reach, and the search starts from random points."""
_OUTLINE_POINTS = 720
_MOST_GUESSES = 400
_MOST_DOUBTFUL = 64
_SET_IN_SIGHT = 6
"""All the minima of a set are kept, in the domain or not, unless its r is over this many times the scale."""
_FURTHEST = 20
"""A guess that has rolled out of the domain, widened this many times, has run away."""
SAME_POINT = 1e-3
"""As a share of the scale."""
_NUDGE_ANGLES = np.array([0.4, 2.0, 3.6, 5.2])
"""Off the axes and the diagonals, along which creases tend to run."""
_NUDGE, _CAME_BACK = 1 / 50, 1 / 400
"""As shares of the scale: how far a doubtful point is nudged, and how near it must end to have come back."""
_MOST_RESTARTS, _MOST_RESTARTED = 3, 8
_MOST_ROUNDING = 0.01
"""A point where rounding is more than this share of J is the foot of a pole, as tan has, and no minimum."""


def settling(problem: Problem, points: Array, slack: float, scale: float) -> Work[Array]:
    settle = proximal.settling if problem.has_prox or problem.has_data else descent.settling
    return settle(problem, points, slack, scale)


def stationary_among(problem: Problem, points: Array) -> Work[Array]:
    return (proximal.stationary_among if problem.has_prox else descent.stationary_among)(problem, points)


def are_sure_minima(problem: Problem, points: Array) -> Array:
    """Whether the derivatives at these level points show them to be isolated minima."""
    return proximal.are_strict_minima(problem, points) if problem.has_prox else regular_hessians(problem, points)[1]


def dips(values: Array) -> tuple[Array, Array]:
    """The rows and columns of a grid's finite values that no neighbour undercuts."""
    finite = np.isfinite(values)
    height, width = values.shape
    padded = np.pad(np.where(finite, values, np.inf), 1, constant_values=np.inf)
    around = [padded[i : i + height, j : j + width] for i in range(3) for j in range(3)]
    rows, columns = np.nonzero(finite & (values <= np.minimum.reduce(around)))
    return rows, columns


def _dips_in(problem: Problem, domain: Domain) -> tuple[Array, float]:
    """Points of this box to roll downhill from, and the typical size of J."""
    low, high = domain.low, domain.high
    if problem.dimension > 2:
        scattered = domain.scattered(_SCATTERED_GUESSES)
        values = problem.value(scattered)
        guesses = scattered[:, np.isfinite(values)]
    else:
        plane = coordinate_plane(problem.dimension)
        xs = np.linspace(low[0], high[0], (_LINE_CELLS if plane.is_line else _GRID_CELLS) + 1)
        ys = np.zeros(1) if plane.is_line else np.linspace(low[1], high[1], _GRID_CELLS + 1)
        values = problem.value_on_grid(plane, xs, ys)
        rows, columns = dips(values)
        lowest = np.argsort(values[rows, columns], kind="stable")[:_MOST_GUESSES]
        guesses = plane.lift(xs[columns[lowest]], ys[rows[lowest]])
    finite = values[np.isfinite(values)]
    typical = float(np.median(abs(finite))) if len(finite) else 0.0
    return guesses, typical


def _dips_along(problem: Problem, path: Array) -> Array:
    """On a level stretch, only the ends."""
    values = np.nan_to_num(problem.value(path), nan=np.inf)
    before, after = np.roll(values, 1), np.roll(values, -1)
    return path[:, (values <= np.minimum(before, after)) & (values < np.maximum(before, after))]


def _penalised_guesses(problem: Problem) -> tuple[Array, float]:
    """A minimum on the edge or a crease may be too slight for a grid to notice, so those are searched along."""
    constraint, domain, dimension = problem.penalty.constraint, problem.domain, problem.dimension
    guesses, typical = [_dips_in(problem, domain)[0], np.zeros((dimension, 1))], problem.survey.typical_size
    if constraint:
        corner = np.full(dimension, constraint.radius)
        guesses.append(_dips_in(problem, Domain(-corner, corner, constraint.radius))[0])
        if dimension <= 2:
            guesses = [each[:, ~constraint.touches(each)] for each in guesses]
            outline = constraint.outline(_OUTLINE_POINTS)
            guesses.append(_dips_along(problem, outline) if dimension == 2 else np.column_stack([-corner, corner]))
    if problem.penalty.lasso and dimension == 2:
        for axis in (0, 1):
            crease = np.outer(np.eye(2)[axis], np.linspace(domain.low[axis], domain.high[axis], _LINE_CELLS))
            guesses.append(_dips_along(problem, problem.project(crease)))
    points = problem.project(np.hstack(guesses))
    values = problem.value(points)
    return points[:, np.argsort(values, kind="stable")[: min(_MOST_GUESSES, np.isfinite(values).sum())]], typical


def _guesses(problem: Problem) -> tuple[Array, float]:
    """Points to roll downhill from, and the typical size of J."""
    if problem.penalty and problem.function_class.convex:
        return problem.project(problem.domain.centre[:, None]), problem.survey.typical_size
    return _penalised_guesses(problem) if problem.has_prox else _dips_in(problem, problem.domain)


def _distinct(problem: Problem, points: Array) -> Array:
    """Lowest first, without repeats and runaways."""
    values = problem.value(points)
    cannot_run_away = bool(problem.penalty.constraint or (problem.penalty and problem.function_class.convex))
    is_kept = np.isfinite(values) & (problem.domain.holds(points, widened=_FURTHEST) | cannot_run_away)
    points = points[:, is_kept][:, np.argsort(values[is_kept], kind="stable")]
    are_same = norm(points[:, None, :] - points[:, :, None]) < SAME_POINT * problem.domain.scale
    return points[:, ~np.tril(are_same, -1).any(axis=1)]


class Nudged(NamedTuple):
    """What becomes of balls that are nudged aside from some points."""

    lower_ends: Array
    """Where those stop that get lower than their point, as columns."""
    leads_lower: Array
    is_isolated: Array
    """For each point: whether any gets lower, and whether all come back or stay higher."""


def _ends_a_trough(problem: Problem, points: Array, slack: float, reach: float) -> Array:
    """Whether each is where a level trough meets the edge. A nudged ball may slide back along that."""
    assert problem.penalty.constraint
    _, ways = eigen(problem.hessian(points))
    beside = problem.project(points[:, None] + reach * np.concatenate([ways, -ways], axis=1))
    is_level = abs(problem.value(beside) - problem.value(points)) <= slack
    return (is_level & (norm(beside - points[:, None]) > reach / 2)).any(axis=0) & problem.penalty.constraint.touches(
        points
    )


def nudging(problem: Problem, points: Array, slack: float, scale: float) -> Work[Nudged]:
    nudged = points[:, None] + compass(len(points), _NUDGE_ANGLES)[..., None] * scale * _NUDGE
    ends = (yield from settling(problem, nudged.reshape(len(points), -1), slack, scale)).reshape(nudged.shape)
    rise = np.nan_to_num(problem.value(ends) - problem.value(points), nan=np.inf)
    is_lower = rise < -slack
    is_level_elsewhere = (norm(ends - points[:, None]) > scale * _CAME_BACK) & (rise <= slack)
    is_isolated = ~(is_lower | is_level_elsewhere).any(axis=0)
    if problem.penalty.constraint:
        is_isolated &= ~_ends_a_trough(problem, points, slack, scale * _NUDGE)
    return Nudged(ends[:, is_lower], is_lower.any(axis=0), is_isolated)


def _finding_isolated(problem: Problem, points: Array, slack: float) -> Work[Array]:
    """The points to which a ball nudged aside comes back. One that gets lower starts over there."""
    isolated = [points[:, :0]]
    for _ in range(_MOST_RESTARTS):
        if not points.size:
            break
        nudged = yield from nudging(problem, points, slack, problem.domain.scale)
        isolated.append(points[:, nudged.is_isolated])
        points = _distinct(problem, nudged.lower_ends)[:, :_MOST_RESTARTED]
    return np.hstack(isolated)


def _described_on_face(problem: Problem, point: Array) -> Minimum:
    """It is given no Hessian, but that along its face says how far rounding can throw it."""
    minimum, column = describe_minimum(problem, point, None), point[:, None]
    if not proximal.are_strict_minima(problem, column)[0]:
        return minimum
    hessian = proximal.face_at(problem, column).hessian[..., 0]
    return replace(minimum, distance_floor=4 * distance_floor(problem, point, hessian))


def describing(problem: Problem, points: Array, typical_value: float) -> Work[tuple[Minimum, ...]]:
    """Isolated minima, given their places. Any that is the foot of a pole is left out."""
    hessians, are_regular = regular_hessians(problem, points)
    found = []
    for index, point in enumerate(points.T):
        if problem.has_prox:
            found.append(_described_on_face(problem, point))
        else:
            found.append(describe_minimum(problem, point, hessians[..., index] if are_regular[index] else None))
        yield 0.0
    return tuple(
        each for each in found if each.gap_floor < _MOST_ROUNDING * max(abs(each.value), typical_value, 1e-200)
    )


def finding_minima(problem: Problem) -> Work[tuple[Minimum, ...]]:
    """Those in the domain; failing that, any just outside it to which its slopes lead."""
    guesses, typical_value = _guesses(problem)
    if not guesses.size:
        return ()
    yield 0.0
    slack = 32 * EPS * typical_value
    points = _distinct(problem, (yield from settling(problem, guesses, slack, problem.domain.scale)))
    are_regular = are_sure_minima(problem, points)
    yield 0.0
    doubtful = yield from _finding_isolated(problem, points[:, ~are_regular][:, :_MOST_DOUBTFUL], slack)
    irregular = yield from stationary_among(problem, doubtful)
    points = _distinct(problem, np.hstack([points[:, are_regular], irregular]))
    are_inside = problem.domain.holds(points, widened=1 + 1e-9)
    if (constraint := problem.penalty.constraint) and points.size:
        are_inside |= constraint.radius < _SET_IN_SIGHT * problem.domain.scale
        are_inside[0] = True  # the best, wherever it is
    return (yield from describing(problem, points[:, are_inside] if are_inside.any() else points, typical_value))


def nearest_minimum(minima: Sequence[Minimum], theta: Array) -> tuple[Array, Array]:
    """Its index and its distance. There must be one."""
    points = np.array([minimum.point for minimum in minima]).T
    distances = norm(theta[..., None] - np.expand_dims(points, tuple(range(1, theta.ndim))))
    return distances.argmin(axis=-1), distances.min(axis=-1)
