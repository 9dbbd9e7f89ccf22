"""What a ball stands on. A lone ball and a whole swarm are judged by these same tests. Points are columns."""

from enum import IntEnum

import numpy as np

from ballbowl_gui.maths.arrays import EPS, Array
from ballbowl_gui.maths.linear_algebra import compass, eigen, extreme_eigenvalues, like, norm, products
from ballbowl_gui.maths.problem import Problem

# Lengths are shares of each of the domain's half-widths, so that the units of θ don't matter.
_LEVEL = 1e-5
"""A point is level if the gradient would vanish this near it."""
_RING_RADII = (1e-2, 1e-3, 1e-4)
"""Where a level point's surroundings are felt. The smaller ones suit a narrow valley, or fine ripples."""
_RING_ANGLES = np.arange(16) * np.pi / 16
"""Half a turn. Each is tried both ways."""
_FLAT = 1e-3
"""On a plateau, going on as here across the whole domain would lose less than this share of the height to lose."""
_STRANDED = 0.01
"""A stranded ball would go less far than this, in ten times as many steps."""
_MOST_SPEEDING_UP = 1e6
"""What is allowed for a ball that is gathering speed, as RMSProp does while it forgets a steep slope."""
_FAR_OUT = 10
_NO_CURVATURE = 1e-9
"""As a share of the greatest."""
_TAIL_STATIONS = np.array([1e-3, 0.03, 0.3, 1])
"""Shares of the way back to the domain and across it."""
_WAY_STATIONS = np.concatenate([[0], np.geomspace(1e-4, 0.05, 12), np.linspace(1 / 16, 1, 16)])[:, None]
"""Shares of a straight way. They crowd at its start, to notice a little well that the ball is in."""


class Ground(IntEnum):
    SLOPE = 0
    BOTTOM = 1
    """A minimum, alone or one of a set."""
    SADDLE = 2
    """Or a maximum: level, with a way down."""
    PLATEAU = 3


def is_downhill(problem: Problem, starts: Array, ends: Array) -> Array:
    """Whether J never rises from each start to its end: on the straight way, or round the edge that both are on."""
    ways = starts[:, None] + _WAY_STATIONS * (ends - starts)[:, None]
    falls, constraint = _never_rises(problem.value(ways)), problem.penalty.constraint
    if constraint:
        are_on_edge = ~falls & constraint.touches(starts) & constraint.touches(ends)
        falls[are_on_edge] = _never_rises(problem.value(constraint.onto_edge(ways[..., are_on_edge])))
    return falls


def _never_rises(values: Array) -> Array:
    rounding = 32 * EPS * (abs(values[0]) + abs(values[-1]))
    return (np.diff(values, axis=0) <= rounding).all(axis=0)


def _scaled_derivatives(problem: Problem, points: Array) -> tuple[Array, Array]:
    """The gradient and the Hessian, with each half-width as its parameter's unit."""
    widths = problem.domain.half_widths
    gradients = problem.least_subgradient(points) * widths[:, None]
    return gradients, problem.hessian(points) * np.outer(widths, widths)[..., None]


def _is_level(gradients: Array, hessians: Array) -> Array:
    """Along every axis, which a tail such as that of x² + e⁻ʸ fails; and along every eigenvector, for a valley."""
    is_level = (abs(gradients) <= _LEVEL * abs(hessians).sum(axis=1)).all(axis=0)
    curvatures, eigenvectors = eigen(hessians[..., is_level])
    slopes = abs(products(eigenvectors.swapaxes(0, 1), gradients[:, is_level]))
    felt = np.maximum(abs(curvatures), _NO_CURVATURE * abs(curvatures).max(axis=0))
    is_level[is_level] = (slopes <= _LEVEL * felt).all(axis=0)
    return is_level


def is_on_a_tail(problem: Problem, points: Array) -> Array:
    """Whether J is level only because it has run out of digits, as e⁻ˣ has far to the right.

    A smooth formula that was really constant along a ray would be so along the whole line. A tail rises behind.
    """
    if problem.has_kinks or problem.has_prox:
        return np.zeros(points.shape[1], dtype=bool)
    _, eigenvectors = eigen(problem.hessian(points))
    far = norm(points - problem.domain.centre[:, None]) + problem.domain.scale
    ways = (far * eigenvectors[:, 0])[:, None] * np.append(_TAIL_STATIONS, -_TAIL_STATIONS)[:, None]
    values = problem.value(points)
    rounding = 32 * EPS * np.maximum(abs(values), problem.survey.typical_size)
    sides = (problem.value(points[:, None] + ways) - values).reshape(2, len(_TAIL_STATIONS), -1)
    is_level, rises = (abs(sides) <= rounding).all(axis=1), (sides > 1e6 * rounding).any(axis=1)
    return (is_level & rises[::-1]).any(axis=0)


def surroundings(problem: Problem, points: Array) -> Array:
    """The `Ground` of points that are level or on a kink, from J on rings around them."""
    gradients, hessians = _scaled_derivatives(problem, points)
    _, eigenvectors = eigen(hessians)
    spokes = np.einsum("ijn,jm->imn", eigenvectors, compass(len(points), _RING_ANGLES))
    spokes = np.concatenate([spokes, -spokes], axis=1) * like(problem.domain.half_widths, spokes)
    values = problem.value(points)
    rounding = 32 * EPS * np.maximum(abs(values), problem.survey.typical_size)
    allowance = rounding + _LEVEL * abs(gradients).sum(axis=0)  # the point may be that far from the very bottom

    has_way_down, has_walls = np.zeros((2, len(values)), dtype=bool)
    for radius in _RING_RADII:
        ring = points[:, None] + radius * spokes
        allowed = problem.project(ring)
        rises = np.nan_to_num(problem.value(allowed) - values, nan=np.inf)
        one_side, other_side = np.split(np.where((allowed != ring).any(axis=0), np.inf, rises), 2)  # the edge is a wall
        has_walls |= (np.minimum(one_side, other_side) > rounding).any(axis=0)
        (some,) = np.nonzero((rises.min(axis=0) < -allowance) & ~has_way_down)
        if len(some):
            lowest = rises[:, some].argmin(axis=0)
            # Clear of any rise that comes of being not quite level.
            first = problem.project(points[:, some] + radius * spokes[:, lowest, some] / 10)
            is_no_higher = problem.value(first) <= values[some] + allowance[some]
            has_way_down[some] = is_no_higher & is_downhill(problem, first, allowed[:, lowest, some])
    # Only a kink can make a floor that is truly flat. Without one, J has merely run out of digits.
    is_floor = problem.has_kinks & (values <= problem.survey.low + allowance)
    is_bottom = (has_walls & ~is_on_a_tail(problem, points)) | is_floor
    return np.select([has_way_down, is_bottom], [Ground.SADDLE, Ground.BOTTOM], Ground.PLATEAU)


def _is_far_out(problem: Problem, points: Array) -> Array:
    """There, what seems level may be the floor of an ever narrower valley that has no end, as Beale's has."""
    return ~problem.domain.holds(points, widened=_FAR_OUT)


def ground_at(problem: Problem, points: Array) -> Array:
    """The `Ground` at each point."""
    if problem.function_class.convex and problem.minima:  # then it all slopes down to the minimum
        return np.full(points.shape[1], Ground.SLOPE)
    gradients, hessians = _scaled_derivatives(problem, points)
    low, high, _ = problem.survey
    height = abs(problem.value(points) - problem.minima[0].value) if problem.minima else high - low
    change = abs(gradients).sum(axis=0) + abs(hessians).sum(axis=(0, 1)) / 20
    is_level = _is_level(gradients, hessians)
    if problem.has_prox:  # a slope that is held back is no plateau, and is level if next to nothing of it is left
        whole = abs(problem.smooth_part.gradient(points) * problem.domain.half_widths[:, None]).sum(axis=0)
        is_level |= abs(gradients).sum(axis=0) < _LEVEL * whole
        change = change + whole
    ground = np.where(change <= _FLAT * height, Ground.PLATEAU, Ground.SLOPE)
    if is_level.any():
        found = surroundings(problem, points[:, is_level])
        least, greatest = extreme_eigenvalues(hessians[..., is_level])
        is_doubtful = _is_far_out(problem, points[:, is_level]) & (least > -_NO_CURVATURE * greatest)
        found[(found == Ground.SADDLE) & is_doubtful] = Ground.SLOPE
        ground[is_level] = np.where(found == Ground.PLATEAU, ground[is_level], found)
    return ground


def may_curve_away(problem: Problem, points: Array) -> Array:
    """For bottoms from which the search for a minimum got away: whether they are saddles with a curved way down."""
    return ~_is_far_out(problem, points) & (not problem.has_kinks)


def is_peak(problem: Problem, point: Array) -> bool:
    """For a level point: whether J falls on every side."""
    if not problem.has_prox and extreme_eigenvalues(problem.hessian(point)).greatest < 0:
        return True
    spokes = compass(len(point), _RING_ANGLES)
    ways = _RING_RADII[0] * problem.domain.half_widths[:, None] * spokes / norm(spokes)
    return bool(
        (problem.value(problem.project(point[:, None] + np.hstack([ways, -ways]))) < problem.value(point)).all()
    )


def is_stranded(problem: Problem, latest: Array, steps: int) -> Array:
    """Whether a ball hardly moves. `latest` has its last few positions, shaped (step, d, ball)."""
    paces = abs(np.diff(latest, axis=0) / problem.domain.half_widths[:, None]).sum(axis=1)
    growth = np.nan_to_num(paces[-1] / paces[0], nan=1.0) ** (10 * steps)
    return 10 * steps * paces.max(axis=0) * np.clip(growth, 1, _MOST_SPEEDING_UP) < _STRANDED
