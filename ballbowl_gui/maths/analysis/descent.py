"""From rough guesses to minima at full precision, on smooth slopes and in creases. Points are columns."""

import numpy as np

from ballbowl_gui.jobs import Work
from ballbowl_gui.maths.arrays import Array, Numbers
from ballbowl_gui.maths.linear_algebra import extreme_eigenvalues, norm, solve_loosely
from ballbowl_gui.maths.problem import Equations, Problem

_NEWTON_SCALES = np.array([3, 2, 1, 0.5, 0.15])[:, None]
"""The multiples of Newton's step that are tried."""
_TURNS = np.arange(8) * np.pi / 4
"""The angles from downhill that are tried. They shift a little each round, to find a way along any crease."""
_MOST_ROUNDS, _MOST_NEWTON_STEPS = 80, 120
_SHORTEST_REACH, _LONGEST_REACH = 1e-7, 30
"""As shares of the scale. A point whose moves are shorter has arrived, and one whose moves are longer has run away."""
_CLOSE_BY, SOLVED = 0.05, 1e-3
"""As shares of the scale: a solution that is only as low must be this near, and Newton's last step this short."""


def _sideways(unit: Array, round_number: int) -> Array:
    """A quarter turn of `unit`, in a plane of two axes that changes with the round. On a line there is none."""
    turned = np.zeros_like(unit)
    if len(unit) > 1:
        axis = round_number % (len(unit) - 1)
        turned[axis], turned[axis + 1] = -unit[axis + 1], unit[axis]
    return turned


def downhill_newton_steps(gradient: Array, hessian: Array) -> Array:
    """Where J curves downward, the Hessian is first shifted until it curves upward as much."""
    least, greatest = extreme_eigenvalues(hessian)
    shift = 2 * np.maximum(-least, 0) + 1e-14 * abs(greatest)
    return -solve_loosely(hessian + np.eye(len(gradient))[..., None] * shift, gradient)


def ring(gradient: Array, round_number: int) -> Array:
    """Unit moves shaped (d, trial, point): straight downhill, and all around."""
    slope = norm(gradient)
    downhill = -np.where(slope == 0, np.eye(len(gradient), 1), gradient / slope)
    angles = np.append(0, _TURNS + 0.3 * round_number)[:, None]
    return np.cos(angles) * downhill[:, None] + np.sin(angles) * _sideways(downhill, round_number)[:, None]


def _trial_moves(problem: Problem, points: Array, reach: Array, round_number: int) -> Array:
    """Shaped (d, trial, point): multiples of a downhill Newton step, and a ring of short steps."""
    gradient = problem.gradient(points)
    newton = downhill_newton_steps(gradient, problem.hessian(points))
    newton *= np.minimum(1, 4 * reach / norm(newton))
    return np.concatenate([_NEWTON_SCALES * newton[:, None], reach * ring(gradient, round_number)], axis=1)


def descending(problem: Problem, points: Array, scale: Numbers) -> Work[Array]:
    """Takes the lowest of a few trial moves, again and again. Good to about seven digits of `scale`.

    That is the problem's scale around all the points, or around each.
    """
    points, values = points.copy(), problem.value(points)
    reach = np.full(len(values), scale / 64, dtype=float)
    for round_number in range(_MOST_ROUNDS):
        (active,) = np.nonzero((reach > _SHORTEST_REACH * scale) & (reach < _LONGEST_REACH * scale))
        if not len(active):
            break
        here = points[:, active]
        moves = _trial_moves(problem, here, reach[active], round_number)
        trials = np.nan_to_num(problem.value(here[:, None] + moves), nan=np.inf)
        best, each = trials.argmin(axis=0), np.arange(len(active))
        is_lower = trials[best, each] < values[active]
        move = np.where(is_lower, moves[:, best, each], 0)
        points[:, active] = here + move
        values[active] = np.minimum(values[active], trials[best, each])
        reach[active] = np.where(is_lower, 1.3 * norm(move), reach[active] / 8)
        yield 0.0
    return points


def _solving(equations: Equations, points: Array, scale: float) -> Work[Array]:
    """Newton's method, with NaN where it fails. After a few steps, each point stops once its steps no longer shrink."""
    previous = np.full(points.shape[1], np.inf)
    for turn in range(_MOST_NEWTON_STEPS):
        residual, jacobian = equations(points)
        move = solve_loosely(jacobian, residual)
        length = norm(move)
        is_going = (length < scale) & (length > 1e-18 * scale) & ((length < previous) | (turn < 4))
        if not is_going.any():
            break
        points, previous = np.where(is_going, points - move, points), np.where(is_going, length, 0)
        yield 0.0
    return np.where(length < SOLVED * scale, points, np.nan)


def _snapped(problem: Problem, points: Array) -> Array:
    """Prefers a round coordinate that is as good: 0 to 1e-30."""
    scale = problem.domain.scale
    for axis in range(len(points)):
        neat = points.copy()
        neat[axis] = np.round(points[axis], 3 - int(np.log10(scale))) + 0.0  # adding zero turns −0 into 0
        is_exact = (problem.gradient(neat)[axis] == 0) & (problem.value(neat) <= problem.value(points))
        is_same = abs(neat[axis] - points[axis]) < 1e-15 * scale
        if constraint := problem.penalty.constraint:
            is_exact &= constraint.holds(neat)
        points = np.where(is_exact | is_same, neat, points)
    return points


def _no_slope(problem: Problem) -> Equations:
    return lambda at: (problem.gradient(at), problem.hessian(at))


def polishing(problem: Problem, points: Array) -> Work[Array]:
    """Points that are all but on regular minima, at full precision."""
    solutions = yield from _solving(_no_slope(problem), points, problem.domain.scale)
    return _snapped(problem, solutions)


def _optimality_conditions(problem: Problem, near: Array) -> Work[list[Equations]]:
    """∇J = 0, and what may hold instead on the kinks near these points."""
    on_kinks = yield from problem.kink_equations(near)
    return [_no_slope(problem), *on_kinks]


def stationary_among(problem: Problem, points: Array) -> Work[Array]:
    """Those that solve some condition for a minimum, rather than being where a search gave up."""
    is_solution = np.zeros(points.shape[1], dtype=bool)
    for index in range(points.shape[1]):
        point = points[:, [index]]
        for equations in (yield from _optimality_conditions(problem, point)):
            residual, jacobian = equations(point)
            if not residual.any() or norm(solve_loosely(jacobian, residual))[0] < SOLVED * problem.domain.scale:
                is_solution[index] = True
                break
    return points[:, is_solution]


def settling(problem: Problem, points: Array, slack: float, scale: float) -> Work[Array]:
    """Where each point comes to rest. `slack` is the rounding error to allow in J.

    It rolls down, and then takes the nearest solution that is no higher, of ∇J = 0 or of what holds on a kink.
    A lower one further off may lie beyond a ridge. So may any move that is not small beside `scale`.
    """
    rough = yield from descending(problem, points, scale)
    solutions = yield from solving_each(problem, rough, scale)
    return best_solutions(problem, rough, np.stack(solutions, axis=1), slack, scale)


def solving_each(problem: Problem, rough: Array, scale: float) -> Work[list[Array]]:
    """From these points, the solutions of each condition for a minimum. The kinks' come first, to win a tie."""
    solutions = []
    for equations in reversed((yield from _optimality_conditions(problem, rough))):
        solutions.append((yield from _solving(equations, rough, scale)))
        yield 0.0
    return solutions


def best_solutions(problem: Problem, rough: Array, solutions: Array, slack: float, scale: float) -> Array:
    """For each rough point, one of its solutions, which are shaped (d, solution, point); or else itself."""
    gains, distances = problem.value(rough) - problem.value(solutions), norm(solutions - rough[:, None])
    close_by = SOLVED if problem.has_kinks else _CLOSE_BY  # or the edge of a flat floor would draw in all of it
    is_better = (gains > slack) | ((gains >= -slack) & (distances < close_by * scale))
    distances = np.where(is_better, distances, np.inf)
    is_nearest = is_better & (distances <= distances.min(axis=0) + SOLVED * scale)
    gains = np.where(is_nearest, gains, -np.inf)
    chosen = (is_nearest & (gains >= gains.max(axis=0) - slack)).argmax(axis=0)
    return _snapped(problem, np.where(is_nearest.any(axis=0), solutions[:, chosen, np.arange(len(chosen))], rough))
