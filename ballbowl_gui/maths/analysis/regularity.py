"""What J is like at a minimum: whether a Hessian describes it, and where rounding takes over. Points are columns.

Nothing here changes when a parameter and its range are given in other units.
"""

from enum import Enum

import numpy as np

from ballbowl_gui.maths.arrays import EPS, Array
from ballbowl_gui.maths.linear_algebra import compass, eigen, is_positive_definite, like, norm, products
from ballbowl_gui.maths.problem import Curvature, Minimum, Problem

_PROBE = 1e-6
"""How far from a minimum its Hessian is put to the test, as a share of each half-width."""
_BESIDE = 1e-9
"""Where the formula's Hessian is 0/0, as that of cos √(x² + y²) is at the origin, it is read this far off."""
_OFF_AXIS_ANGLES = np.arange(8) * np.pi / 4 + 0.4


class Irregularity(Enum):
    """The values finish the sentence "The minimum…"."""

    KINK = "is a kink"
    SINGULAR = "has a singular Hessian"
    UNEVEN = "has no Hessian"


def _oblique(dimension: int) -> Array:
    direction = np.resize([0.8, 0.6], dimension)
    return direction / norm(direction)


def _describes(problem: Problem, points: Array, hessians: Array) -> Array:
    """Whether each is positive definite, and predicts J's slope a little way along its eigenvectors, on both sides."""
    widths = problem.domain.half_widths
    _, eigenvectors = eigen(hessians * np.outer(widths, widths)[..., None])
    offsets = _PROBE * widths[:, None, None] * np.concatenate([eigenvectors, -eigenvectors], axis=1)
    predicted = (offsets * products(hessians[:, :, None], offsets)).sum(axis=0)
    actual = (offsets * problem.gradient(points[:, None] + offsets)).sum(axis=0)
    return is_positive_definite(hessians) & (abs(actual - predicted) <= predicted / 2).all(axis=0)


def regular_hessians(problem: Problem, points: Array) -> tuple[Array, Array]:
    """J's Hessian at each point, and whether the point is a regular minimum."""
    hessians = problem.hessian(points)
    are_regular = _describes(problem, points, hessians)
    if problem.has_kinks and not are_regular.all():
        beside = problem.hessian(points + like(_BESIDE * problem.domain.half_widths * _oblique(len(points)), points))
        hessians = np.where(are_regular, hessians, beside)
        are_regular = _describes(problem, points, hessians)
    return hessians, are_regular


def distance_floor(problem: Problem, point: Array, hessian: Array | None) -> float:
    """θ's last digit, or more in a slanting valley: the gradient's terms cancel, and H⁻¹ magnifies what is left."""
    reach = max(problem.domain.scale / 4, float(norm(point)))
    if hessian is not None:
        magnified = abs(np.linalg.inv(hessian)) @ abs(hessian) @ abs(point)
        reach = max(reach, float(np.nan_to_num(norm(magnified), posinf=0)) / 4)
    return 4 * EPS * reach


def describe_minimum(problem: Problem, point: Array, hessian: Array | None) -> Minimum:
    """`hessian` is given if the minimum is regular."""
    value, nearest = float(problem.value(point)), distance_floor(problem, point, hessian)
    # Close in, whatever J shows beyond its Taylor model is rounding, however the formula cancels.
    shares = np.geomspace(1e-15 if hessian is None else 3e-8, 1e-16, 32) * np.resize([1, -1], 32)
    offsets = np.outer(problem.domain.half_widths * _oblique(len(point)), shares)
    rise = problem.value(point[:, None] + offsets) - value
    floors, curvature = [8 * EPS * abs(value), 1e-300], None
    if hessian is not None:
        rise = rise - np.einsum("ik,ij,jk->k", offsets, hessian, offsets) / 2
        curvature = Curvature(*np.linalg.eigvalsh(hessian)[[0, -1]].tolist())
        floors.append(curvature.L * distance_floor(problem, point, None) ** 2)
    floors.append(4 * np.nan_to_num(abs(rise), posinf=0).max())
    return Minimum(point, value, hessian, curvature, nearest, float(max(floors)))


def irregularity(problem: Problem, minimum: Minimum) -> Irregularity:
    """From how the gradient dies away towards a minimum that isn't regular."""
    if not problem.has_kinks:
        return Irregularity.SINGULAR
    offsets = _PROBE * problem.domain.half_widths[:, None] * compass(problem.dimension, _OFF_AXIS_ANGLES)
    near, far = (problem.gradient(minimum.point[:, None] + share * offsets) for share in (0.01, 1))
    steepest_near, steepest_far = np.fmax.reduce(norm(near)), np.fmax.reduce(norm(far))
    if steepest_near > 0.9 * steepest_far:
        return Irregularity.KINK
    # With a Hessian, the gradient is odd to first order and falls at least in proportion to the distance.
    is_odd = np.fmax.reduce(norm(far + problem.gradient(minimum.point[:, None] - offsets))) < 0.01 * steepest_far
    falls_faster = steepest_near < 0.005 * steepest_far
    has_hessian = falls_faster or (is_odd and steepest_near < 0.011 * steepest_far)
    return Irregularity.SINGULAR if has_hessian else Irregularity.UNEVEN


def hessian_exponent(problem: Problem, minimum: Minimum) -> float:
    """The γ ≤ 1 with which the Hessian nears a regular minimum's as distance^γ. It is 1 if the Hessian is Lipschitz."""
    assert minimum.hessian is not None
    if not problem.has_kinks:
        return 1.0
    offsets = problem.domain.half_widths[:, None] * compass(problem.dimension, _OFF_AXIS_ANGLES)
    near, far = (
        np.nanmax(abs(problem.hessian(minimum.point[:, None] + share * offsets) - minimum.hessian[..., None]))
        for share in (_PROBE, 100 * _PROBE)
    )
    if not near > 1e-12 * abs(minimum.hessian).max():
        return 1.0
    return min(1.0, round(float(np.log10(far / near)) / 2, 2))
