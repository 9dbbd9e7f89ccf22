"""The start, step sizes, noise and pace that make a good race where a scene doesn't set its own."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from ballbowl_gui.maths.arrays import rounded
from ballbowl_gui.maths.linear_algebra import extreme_eigenvalues, norm
from ballbowl_gui.maths.plane import Plane
from ballbowl_gui.maths.problem import Problem
from ballbowl_gui.maths.region import Point, Region

USUAL_STEPS = 200
_START_CELLS, _STIFFNESS_CELLS = 40, 32
"""Along each side of the grids on which a start is chosen, and the stiffness is felt."""
_MINIMA_AVOIDED = 8
_STIFFNESS_RANK = 0.96
"""Not quite the very stiffest point, since beside a pole or a cone's tip there is no limit."""
_LEAST_STEPS_ACROSS = 8
"""On the steepest slope, gradient descent takes this many steps to cross the domain's scale."""
_STEP_LENGTHS_ACROSS = 12
_KICK = 0.025
"""The share of the domain's scale by which noise moves a default SGD ball in one step."""


@dataclass(frozen=True)
class StatedDefaults:
    """Those that a surface declares. What is None is worked out from the problem."""

    start: Point | None = None
    alpha: float | None = None
    stochastic_alpha: float | None = None
    step_length: float | None = None
    alphas: Mapping[str, float] = field(default_factory=dict)
    steps: int = USUAL_STEPS
    speed: float = 15


@dataclass(frozen=True)
class Defaults:
    start: Point
    alpha: float
    """Safe and lively for gradient descent."""
    stochastic_alpha: float
    """The same, for a batch of one."""
    step_length: float
    """The length of a good first step, which is what α means to the adaptive methods."""
    alphas: Mapping[str, float]
    """By a method's name, where its usual default would not suit."""
    noise: float
    steps: int
    speed: float


def _start(problem: Problem, plane: Plane, region: Region) -> Point:
    """Off the diagonal, well inside the region, on a slope, and some way from a minimum."""
    wanted_x = region.left + 0.1 * region.width
    wanted_y = region.bottom + (0.6 if plane.is_line else 0.7) * region.height
    cells_x, cells_y = region.cells(_START_CELLS)
    x, y = np.append(wanted_x, cells_x), np.append(wanted_y, cells_y)
    theta = plane.lift(x, y)
    value, gradient = problem.value_and_gradient(theta)
    slope = norm(gradient)

    reach = region.size / 5
    has_room = np.ones(len(x), dtype=bool)  # beside the edge of J's domain there is no room to roll
    for dx, dy in ((reach, 0), (-reach, 0), (0, reach), (0, -reach)):
        has_room &= np.isfinite(problem.value(plane.lift(x + dx, y + dy)))
    is_near_minimum = np.zeros(len(x), dtype=bool)
    for minimum in problem.minima[:_MINIMA_AVOIDED]:
        is_near_minimum |= norm(theta - minimum.point[:, None]) < region.size / 2

    is_undefined = ~(np.isfinite(value) & np.isfinite(slope))
    drawbacks = np.where(is_undefined, 0, np.sum([~has_room, slope == 0], axis=0))
    distance = np.hypot(x - wanted_x, y - wanted_y)
    best = np.lexsort((distance, is_near_minimum & ~is_undefined, drawbacks, is_undefined))[0]
    digits = 2 - int(np.floor(np.log10(min(region.width, region.height))))
    return round(float(x[best]), digits), round(float(y[best]), digits)


def _alpha(problem: Problem, plane: Plane, region: Region, start: Point) -> float:
    proved = problem.smooth_part.function_class
    if proved.smoothness:
        return rounded(1.5 / (proved.smoothness + (proved.strong_convexity or 0)))
    cells_x, cells_y = region.cells(_STIFFNESS_CELLS)
    theta = plane.lift(np.append(start[0], cells_x), np.append(start[1], cells_y))
    value, gradient = problem.value_and_gradient(theta)
    curvature = np.abs(extreme_eigenvalues(problem.hessian(theta))).max(axis=0)
    stiffness = np.maximum(curvature, _LEAST_STEPS_ACROSS * norm(gradient) / region.size)
    # A ball goes downhill, so only what lies below the start matters.
    ranked = np.sort(stiffness[(value <= value[0]) & np.isfinite(stiffness)])
    stiffest = ranked[int(_STIFFNESS_RANK * (len(ranked) - 1))] if len(ranked) else 0
    return rounded(1 / stiffest) if 1e-200 < stiffest < 1e200 else 0.1


def defaults_for(problem: Problem, plane: Plane, region: Region, stated: StatedDefaults) -> Defaults:
    start = stated.start or _start(problem, plane, region)
    alpha = stated.alpha or _alpha(problem, plane, region, start)
    stochastic_alpha = stated.stochastic_alpha or alpha / 2
    step_length = stated.step_length or rounded(min(region.width, region.height) / _STEP_LENGTHS_ACROSS)
    calm = min(1, (USUAL_STEPS / stated.steps) ** 0.5)  # a long race would be buried under its own trail
    noise = rounded(_KICK * calm * region.size / stochastic_alpha)
    return Defaults(start, alpha, stochastic_alpha, step_length, stated.alphas, noise, stated.steps, stated.speed)
