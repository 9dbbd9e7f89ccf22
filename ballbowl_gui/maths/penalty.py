"""What can be added to any surface: a ridge, a lasso and a constraint."""

from dataclasses import dataclass

import numpy as np

from ballbowl_gui.maths.arrays import Array, Numbers
from ballbowl_gui.maths.constraints import Constraint, soft_threshold
from ballbowl_gui.maths.formula.tree import ZERO, Node, apply, variables
from ballbowl_gui.maths.linear_algebra import like
from ballbowl_gui.maths.parameter import Parameter

RIDGE = Parameter("ridge", "Ridge", "λ", 0.0, log=True, low=0, high=1e30)
LASSO = Parameter("lasso", "Lasso", "λ", 0.0, log=True, low=0, high=1e30)
RADIUS = Parameter("radius", "Size", "r", low=0, open_low=True, high=1e30)


@dataclass(frozen=True)
class Penalty:
    """J gains ridge·‖w‖²/2 + lasso·‖w‖₁, where w is θ without any intercept. The constraint is on all of θ."""

    ridge: float = 0.0
    lasso: float = 0.0
    constraint: Constraint | None = None
    has_intercept: bool = False
    """Whether θ's last coordinate is one. A problem's own penalty knows, and a scene's leaves it to the surface."""

    def __bool__(self) -> bool:
        return bool(self.ridge or self.has_prox)

    @property
    def has_prox(self) -> bool:
        return bool(self.lasso or self.constraint)

    def weights(self, theta: Array) -> Array:
        """w"""
        return theta[:-1] if self.has_intercept else theta

    def on_weights(self, strength: Numbers, theta: Array) -> Numbers:
        """This for each weight and 0 for an intercept, shaped to combine with θ."""
        if not self.has_intercept:
            return strength
        return strength * like(np.arange(len(theta)) < len(theta) - 1, theta)

    def project(self, theta: Array) -> Array:
        return self.constraint.project(theta) if self.constraint else theta

    def prox(self, theta: Array, size: Numbers) -> Array:
        """That of the lasso and the constraint together. For these three sets it is one's and then the other's."""
        return self.project(soft_threshold(theta, self.on_weights(size * self.lasso, theta)) if self.lasso else theta)

    def with_lasso(self, theta: Array, slope: Array) -> Array:
        """From the smooth part's gradient, the least subgradient of that part plus the lasso."""
        if not self.lasso:
            return slope
        lasso = self.on_weights(self.lasso, theta)
        return np.where(theta == 0, soft_threshold(slope, lasso), slope + lasso * np.sign(theta))

    def least_subgradient(self, theta: Array, slope: Array) -> Array:
        """From the smooth part's gradient. It is minus the steepest way down, and NaN outside the set."""
        least = self.with_lasso(theta, slope)
        if not self.constraint:
            return least
        return np.where(self.constraint.holds(theta), self.constraint.resisted(theta, least), np.nan)

    def added_to(self, tree: Node, dimension: int) -> Node:
        """A formula for J, followed by the ridge's term and the lasso's."""
        weights = variables(dimension - self.has_intercept)
        squares, sizes = sum((each**2 for each in weights), ZERO), sum((apply("abs", each) for each in weights), ZERO)
        return tree + squares * (self.ridge / 2) + sizes * self.lasso

    def kinks(self, dimension: int) -> list[Node]:
        """Formulas that are zero on the lasso's creases, and on the constraint's edge and creases."""
        constraint = self.constraint
        if constraint and constraint.has_creases_on_axes:
            return [*variables(dimension), *constraint.edges(dimension)]
        creases = variables(dimension - self.has_intercept) if self.lasso else []
        return [*creases, *(constraint.edges(dimension) if constraint else ())]


NO_PENALTY = Penalty()
