"""A convex quadratic in any number of dimensions."""

from functools import cached_property

import numpy as np

from ballbowl_gui.maths.analysis.regularity import describe_minimum
from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.linear_algebra import is_positive_definite, like, product
from ballbowl_gui.maths.problem import Domain, Effort, FunctionClass, Minimum, Problem

_NEWTON_ROUNDS = 3
"""One reaches the minimum, and the others mend its rounding."""


def bowl_minimum(problem: Problem) -> Minimum | None:
    """For a problem whose Hessian is constant. None unless that is positive definite beyond rounding."""
    point = np.zeros(problem.dimension)
    hessian = problem.hessian(point)
    if not (hessian.diagonal().min() > 1e-150 and is_positive_definite(hessian)):
        return None
    for _ in range(_NEWTON_ROUNDS):
        point = point - np.linalg.solve(hessian, problem.gradient(point))
    if not np.isfinite(problem.value(point)):
        return None
    return describe_minimum(problem, point + 0.0, hessian)  # adding zero turns −0 into 0


def bowl_class(bowl: Minimum) -> FunctionClass:
    """A quadratic has the same curvature everywhere."""
    assert bowl.curvature
    return FunctionClass(convex=True, smoothness=bowl.curvature.L, strong_convexity=bowl.curvature.mu)


class Quadratic(Problem):
    """J(θ) = J* + (θ − θ*)ᵀH(θ − θ*)/2. If H is singular, θ* is one of a line of minima, and it is no bowl."""

    def __init__(self, hessian: Array, best_point: Array, best_value: float, domain: Domain) -> None:
        self._hessian, self._best_point, self._best_value = hessian, best_point, best_value
        self.domain = domain
        self.effort = Effort(rows=len(hessian))

    def value(self, theta: Array) -> Array:
        return self.value_and_gradient(theta)[0]

    def gradient(self, theta: Array) -> Array:
        return product(self._hessian, theta - like(self._best_point, theta))

    def hessian(self, theta: Array) -> Array:
        return np.broadcast_to(self._hessian, (*theta.shape[:0:-1], *self._hessian.shape)).T

    def value_and_gradient(self, theta: Array) -> tuple[Array, Array]:
        gradient = self.gradient(theta)
        return self._best_value + ((theta - like(self._best_point, theta)) * gradient).sum(axis=0) / 2, gradient

    @property
    def is_quadratic(self) -> bool:
        return True

    @cached_property
    def bowl(self) -> Minimum | None:
        if not is_positive_definite(self._hessian):
            return None
        return describe_minimum(self, self._best_point + 0.0, self._hessian)

    @property
    def minima(self) -> tuple[Minimum, ...]:
        return (self.bowl,) if self.bowl else ()

    @property
    def function_class(self) -> FunctionClass:
        if self.bowl:
            return bowl_class(self.bowl)
        return FunctionClass(convex=True, smoothness=float(np.linalg.eigvalsh(self._hessian)[-1]))
