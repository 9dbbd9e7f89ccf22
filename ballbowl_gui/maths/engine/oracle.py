"""The problem as a method sees it."""

from functools import cached_property

from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.linear_algebra import norm
from ballbowl_gui.maths.problem import Gradient, Problem, Sampling

_SOLVED = 1e-9


class Oracle:
    """It gives the gradient of this step's batch, if there is one, and counts every call.

    A value, a gradient or both at once cost the n rows that are read, and a Hessian costs dn.
    """

    def __init__(self, problem: Problem, sampling: Sampling | None) -> None:
        self._problem = problem
        self._gradient_cost = sampling.batch if sampling else problem.rows
        self.domain, self.prox, self.project = problem.domain, problem.prox, problem.project
        self.constraint = problem.penalty.constraint
        self.step = 0
        """The number of steps that have been taken."""
        self.evaluations = 0
        self.gradient_of_step: Gradient = problem.gradient

    @cached_property
    def has_kinks(self) -> bool:
        return self._problem.has_kinks

    @cached_property
    def is_convex(self) -> bool:
        return self._problem.function_class.convex

    @cached_property
    def value_rounding(self) -> float:
        return self._problem.value_rounding

    def value(self, theta: Array) -> Array:
        self.evaluations += self._problem.rows
        return self._problem.value(theta)

    def gradient(self, theta: Array) -> Array:
        self.evaluations += self._gradient_cost
        return self.gradient_of_step(theta)

    def value_and_gradient(self, theta: Array) -> tuple[Array, Array]:
        """Over all the rows."""
        self.evaluations += self._problem.rows
        return self._problem.value_and_gradient(theta)

    def hessian(self, theta: Array) -> Array:
        self.evaluations += self._problem.dimension * self._problem.rows
        return self._problem.hessian(theta)

    def charge(self, evaluations: int | None) -> None:
        """Counts work that was done elsewhere. None is one gradient's worth."""
        self.evaluations += self._gradient_cost if evaluations is None else evaluations

    def allows(self, theta: Array) -> bool:
        """Whether one point keeps to any constraint."""
        return not self.constraint or bool(self.constraint.holds(theta))

    def is_solved(self, theta: Array) -> bool:
        """Whether one point is on a known minimum, to far closer than can be seen. Asking is free."""
        nearness = _SOLVED * self._problem.domain.scale
        return any(norm(theta - minimum.point) < nearness for minimum in self._problem.minima)
