"""From rough guesses to minima at full precision, under a lasso or a constraint. Points are columns.

It is an active-set method. Newton's steps find the bottom of a face, and proximal steps help to find the right face.
"""

from typing import NamedTuple

import numpy as np

from ballbowl_gui.jobs import Work
from ballbowl_gui.maths.analysis import descent
from ballbowl_gui.maths.analysis.faces import ALL_HELD, Face
from ballbowl_gui.maths.arrays import EPS, Array
from ballbowl_gui.maths.linear_algebra import extreme_eigenvalues, is_positive_definite, norm
from ballbowl_gui.maths.problem import Problem

_NEWTON_SHARES = np.array([2.5, 1, 0.4, 0.1])[:, None]
_PROXIMAL_SHARES = np.array([1, 0.1])[:, None]
_MOST_ROUNDS, _MORE_ROUNDS_A_PARAMETER, _MOST_POLISHES = 100, 4, 120
_FIRST_REACH = 1 / 400
"""As a share of the scale. It is short, so as not to leap out of a slight dip beside a corner."""
_ARRIVED, _SHORTEST_REACH, _LONGEST_REACH = 1e-7, 1e-8, 30
"""As shares of the scale."""
_FIRM, _CURVED = 1e-10, 1e-5
"""Beside J's usual slope and curvature: what counts as pressing on the edge, and as curving up."""


def _usual_slope(problem: Problem) -> float:
    return (problem.survey.high - problem.survey.low) / problem.domain.scale


def _is_convex_and_smooth(problem: Problem) -> bool:
    return problem.function_class.convex and not problem.smooth_part.has_kinks


def face_at(problem: Problem, points: Array) -> Face:
    """The one along which each point would move."""
    smooth = problem.smooth_part
    return Face(problem.penalty, points, smooth.gradient(points), smooth.hessian(points), _margin(problem))


def _margin(problem: Problem) -> float:
    """On a convex J, a point that is barely held is a minimum all the same."""
    return 0.0 if problem.has_data else _FIRM * _usual_slope(problem)


def _are_strict(problem: Problem, face: Face) -> Array:
    if problem.smooth_part.has_kinks:  # its Hessian may not describe it
        return np.zeros(face.is_corner.shape, dtype=bool)
    if problem.function_class.convex:
        curves_up = is_positive_definite(face.hessian)
    else:
        curves_up = extreme_eigenvalues(face.hessian).least > _CURVED * _usual_slope(problem) / problem.domain.scale
    is_level = (abs(face.newton_move) <= _ARRIVED * problem.domain.half_widths[:, None]).all(axis=0)
    return is_level & (curves_up | face.is_corner)


def are_strict_minima(problem: Problem, points: Array) -> Array:
    """Whether each meets the second-order conditions that suffice. A minimum may fail them."""
    return _are_strict(problem, face_at(problem, points))


class _Trials(NamedTuple):
    points: Array
    """Shaped (d, trial, point)."""
    has_arrived: Array


def _newton_trials(face: Face, reach: Array) -> Array:
    move = face.newton_move * np.minimum(1, 4 * reach / norm(face.newton_move))
    shares = np.vstack([np.broadcast_to(_NEWTON_SHARES, (len(_NEWTON_SHARES), len(reach))), face.share_to_end(move)])
    return face.landings(shares * move[:, None])


def _trials(problem: Problem, points: Array, reach: Array, round_number: int) -> _Trials:
    smooth, penalty = problem.smooth_part, problem.penalty
    slope, hessian = smooth.gradient(points), smooth.hessian(points)
    loose = Face(penalty, points, slope, hessian, _margin(problem))
    has_arrived = _are_strict(problem, loose)
    if has_arrived.all():
        return _Trials(points[:, None], has_arrived)
    steepest = penalty.least_subgradient(points, slope)
    sizes = _PROXIMAL_SHARES * reach / norm(steepest)
    trials = [
        _newton_trials(loose, reach),
        _newton_trials(Face(penalty, points, slope, hessian, ALL_HELD), reach),
        penalty.prox(points[:, None] - sizes * slope[:, None], sizes),
    ]
    if not _is_convex_and_smooth(problem):
        trials.append(penalty.project(points[:, None] + reach * descent.ring(steepest, round_number)))
    return _Trials(np.concatenate(trials, axis=1), has_arrived)


def _descending(problem: Problem, points: Array, scale: float) -> Work[Array]:
    """Takes the lowest of a few trial moves, again and again. On a convex J there is no ridge to be wary of."""
    points = problem.project(points).copy()
    values, is_convex = problem.value(points), problem.function_class.convex
    reach = np.full(len(values), scale if is_convex else _FIRST_REACH * scale)
    longest = np.inf if is_convex or problem.penalty.constraint else _LONGEST_REACH * scale
    shortest = _SHORTEST_REACH * min(scale, 2 * problem.domain.half_widths.min())
    for round_number in range(_MOST_ROUNDS + _MORE_ROUNDS_A_PARAMETER * len(points)):
        (active,) = np.nonzero((reach > shortest) & (reach < longest))
        if not len(active):
            break
        here = points[:, active]
        trials, has_arrived = _trials(problem, here, reach[active], round_number)
        heights = np.nan_to_num(problem.value(trials), nan=np.inf)
        best, each = heights.argmin(axis=0), np.arange(len(active))
        # A gain that is only rounding would let a point wander along a level edge.
        is_lower = (heights[best, each] < values[active] - 8 * EPS * abs(values[active])) & ~has_arrived
        points[:, active] = np.where(is_lower, trials[:, best, each], here)
        values[active] = np.where(is_lower, heights[best, each], values[active])
        # A move that was cut short by a crease or the edge says little of how far there is to go.
        onward = np.maximum(1.3 * norm(points[:, active] - here), reach[active] / 3)
        reach[active] = np.where(has_arrived, 0, np.where(is_lower, onward, reach[active] / 8))
        yield 0.0
    return points


def _polishing(problem: Problem, points: Array, scale: float) -> Work[Array]:
    """Newton's method, with NaN where it fails. After a few steps, each point stops once its steps no longer shrink."""
    previous = np.full(points.shape[1], np.inf)
    for turn in range(_MOST_POLISHES):
        face = face_at(problem, points)
        landings = face.landings(face.newton_move[:, None])[:, 0]
        length = norm(landings - points)
        is_going = (length < scale) & (length > 0) & ((length < previous) | (turn < 3))
        points, previous = np.where(is_going, landings, points), np.where(is_going, length, 0)
        if not (previous > 1e-16 * scale).any():
            break
        yield 0.0
    return np.where(length < descent.SOLVED * scale, points, np.nan)


def settling(problem: Problem, points: Array, slack: float, scale: float) -> Work[Array]:
    """As `descent.settling`, with every point kept in the set."""
    rough = yield from _descending(problem, points, scale)
    solutions = [(yield from _polishing(problem, rough, scale))]
    if problem.smooth_part.has_kinks:
        solutions = [*(yield from descent.solving_each(problem, rough, scale)), *solutions]
    return descent.best_solutions(problem, rough, problem.project(np.stack(solutions, axis=1)), slack, scale)


def stationary_among(problem: Problem, points: Array) -> Work[Array]:
    """As `descent.stationary_among`."""
    is_level = norm(problem.least_subgradient(points)) <= 1e-9 * _usual_slope(problem)
    is_level |= norm(face_at(problem, points).newton_move) < descent.SOLVED * problem.domain.scale
    if not problem.smooth_part.has_kinks:
        return points[:, is_level]
    return np.hstack([points[:, is_level], (yield from descent.stationary_among(problem, points[:, ~is_level]))])
