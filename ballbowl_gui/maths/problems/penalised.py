"""Any problem with a ridge, a lasso or a constraint. The problem underneath is shared, so these are quick to make."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from ballbowl_gui.jobs import Work
from ballbowl_gui.maths.arrays import Array, Numbers
from ballbowl_gui.maths.formula.derive import gradient_of, hessian_of
from ballbowl_gui.maths.formula.tree import ZERO
from ballbowl_gui.maths.intervals.enclosure import Enclosure
from ballbowl_gui.maths.linear_algebra import identity_like
from ballbowl_gui.maths.penalty import Penalty
from ballbowl_gui.maths.plane import Plane
from ballbowl_gui.maths.problem import Domain, Equations, FunctionClass, Gradient, Minimum, Problem, Sampling
from ballbowl_gui.maths.problems import kinks
from ballbowl_gui.maths.problems.formula import FormulaProblem
from ballbowl_gui.maths.problems.quadratic import bowl_class, bowl_minimum
from ballbowl_gui.maths.problems.sought import WithSoughtMinima


class Penalised(WithSoughtMinima):
    """Another problem plus one term, which subclasses give."""

    def __init__(self, inner: Problem, penalty: Penalty, domain: Domain) -> None:
        self._inner, self.penalty, self.domain = inner, penalty, domain
        self.effort, self.rows, self.has_data = inner.effort, inner.rows, inner.has_data

    @abstractmethod
    def _plus_term(self, theta: Array, value: Array) -> Array: ...

    @abstractmethod
    def _plus_slope(self, theta: Array, gradient: Array) -> Array: ...

    @property
    def unpenalised(self) -> Problem:
        return self._inner.unpenalised

    def value(self, theta: Array) -> Array:
        return self._plus_term(theta, self._inner.value(theta))

    def gradient(self, theta: Array) -> Array:
        return self._plus_slope(theta, self._inner.gradient(theta))

    def value_and_gradient(self, theta: Array) -> tuple[Array, Array]:
        value, gradient = self._inner.value_and_gradient(theta)
        return self._plus_term(theta, value), self._plus_slope(theta, gradient)

    def value_on_grid(self, plane: Plane, xs: Array, ys: Array) -> Array:
        return self._plus_term(plane.lift(xs[None, :], ys[:, None]), self._inner.value_on_grid(plane, xs, ys))

    def stochastic_gradients(self, sampling: Sampling, steps: range) -> Iterable[Gradient]:
        """The penalty is known exactly, so it adds no noise."""
        return (partial(self._sampled, each) for each in self._inner.stochastic_gradients(sampling, steps))

    def _sampled(self, gradient: Gradient, theta: Array) -> Array:
        return self._plus_slope(theta, gradient(theta))

    def kink_equations(self, near: Array) -> Work[Iterable[Equations]]:
        """Only where the formula has kinks of its own. The penalty's alone are seen to by `analysis/faces.py`."""
        formula = self.unpenalised
        if not (isinstance(formula, FormulaProblem) and formula.has_kinks):
            return ()
        own = yield from kinks.finding_nearest(formula.derivatives.kinks, near, self.domain.scale)
        nearest = list(dict.fromkeys([*self.penalty.kinks(self.dimension), *own]))
        return kinks.equations_on(nearest, self.penalty.added_to(formula.tree, self.dimension), self.dimension)


class Ridged(Penalised):
    """J + λ‖w‖²/2, which is a problem like any other."""

    def _plus_term(self, theta: Array, value: Array) -> Array:
        return value + self.penalty.ridge / 2 * (self.penalty.weights(theta) ** 2).sum(axis=0)

    def _plus_slope(self, theta: Array, gradient: Array) -> Array:
        return gradient + self.penalty.on_weights(self.penalty.ridge, theta) * theta

    def hessian(self, theta: Array) -> Array:
        return self._inner.hessian(theta) + self.penalty.on_weights(self.penalty.ridge, theta) * identity_like(theta)

    @property
    def has_kinks(self) -> bool:
        return self._inner.has_kinks

    @property
    def is_quadratic(self) -> bool:
        return self._inner.is_quadratic

    @cached_property
    def bowl(self) -> Minimum | None:
        return bowl_minimum(self) if self.is_quadratic else None

    @cached_property
    def function_class(self) -> FunctionClass:
        if self.bowl:
            return bowl_class(self.bowl)
        inner, ridge = self._inner.function_class, self.penalty.ridge
        mu = inner.strong_convexity
        if inner.convex and not self.penalty.has_intercept:  # along an intercept, it adds no curvature
            mu = (mu or 0.0) + ridge
        return FunctionClass(inner.convex, inner.smoothness and inner.smoothness + ridge, mu)

    @cached_property
    def enclosure(self) -> Enclosure | None:
        formula = self._inner
        if not isinstance(formula, FormulaProblem):
            return None
        term = self.penalty.added_to(ZERO, self.dimension)
        entries = zip(formula.derivatives.hessian_trees, hessian_of(gradient_of(term, self.dimension)), strict=True)
        return Enclosure(formula.tree + term, [own + added for own, added in entries])


class Composite(Penalised):
    """A smooth part, which has any ridge, plus λ‖w‖₁ and a constraint. Outside the set, J is still the formula's."""

    has_prox = True

    def _plus_term(self, theta: Array, value: Array) -> Array:
        lasso = self.penalty.lasso
        return value + lasso * abs(self.penalty.weights(theta)).sum(axis=0) if lasso else value

    def _plus_slope(self, theta: Array, gradient: Array) -> Array:
        """At zero the lasso adds nothing, as in the usual subgradient method."""
        lasso = self.penalty.lasso
        return gradient + self.penalty.on_weights(lasso, theta) * np.sign(theta) if lasso else gradient

    def hessian(self, theta: Array) -> Array:
        return self._inner.hessian(theta)

    @property
    def smooth_part(self) -> Problem:
        return self._inner

    def prox(self, theta: Array, size: Numbers) -> Array:
        return self.penalty.prox(theta, size)

    def project(self, theta: Array) -> Array:
        return self.penalty.project(theta)

    @property
    def has_kinks(self) -> bool:
        return bool(self.penalty.lasso) or self._inner.has_kinks

    @cached_property
    def function_class(self) -> FunctionClass:
        inner = self._inner.function_class
        if self.penalty.lasso:
            return FunctionClass(inner.convex, strong_convexity=inner.strong_convexity)
        return replace(inner, gradient_offset=None, newton_squares=False)  # those are about the free minimum


def penalised(problem: Problem, penalty: Penalty, domain: Domain) -> Penalised:
    """The penalty must not be empty."""
    if not penalty.has_prox:
        return Ridged(problem, penalty, domain)
    smooth = Ridged(problem, replace(penalty, lasso=0.0, constraint=None), domain) if penalty.ridge else problem
    return Composite(smooth, penalty, domain)
