"""What is minimised. The kinds of problem are in `problems/`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from ballbowl_gui.jobs import Work
from ballbowl_gui.maths import rng
from ballbowl_gui.maths.arrays import Array, Numbers
from ballbowl_gui.maths.intervals.enclosure import Enclosure
from ballbowl_gui.maths.penalty import NO_PENALTY
from ballbowl_gui.maths.plane import Plane

Gradient = Callable[[Array], Array]
Equations = Callable[[Array], tuple[Array, Array]]
"""From θ to d functions that are to be made zero, and their Jacobian."""
_SURVEYED_POINTS = 256


@dataclass(frozen=True)
class FunctionClass:
    """Proved properties. A theorem is drawn only where its hypotheses are listed here."""

    convex: bool = False
    smoothness: float | None = None
    """L, which bounds the curvature above."""
    strong_convexity: float | None = None
    """μ, which bounds it below."""
    lipschitz: float | None = None
    """G, which bounds ‖g‖."""
    gradient_offset: float | None = None
    """‖g‖ ≤ this + μ·distance."""
    newton_squares: bool = False
    """From θ ≥ 0, Newton's error obeys eₖ₊₁ ≤ eₖ²/2."""


class Curvature(NamedTuple):
    """The least and greatest eigenvalues of a positive definite Hessian."""

    mu: float
    L: float


@dataclass(frozen=True, eq=False)
class Minimum:
    point: Array
    value: float
    hessian: Array | None
    curvature: Curvature | None
    """Both are None unless the minimum is regular, with a positive definite Hessian that describes J around it.

    With a lasso or a constraint none counts as regular, as the Hessian doesn't say how a ball is stepped there.
    """
    distance_floor: float
    gap_floor: float
    """Below the floors, errors are rounding."""
    is_isolated: bool = True
    """False for one point of a curve or a patch of equal minima."""


class Survey(NamedTuple):
    """J at points scattered over the domain."""

    low: float
    high: float
    typical_size: float


@dataclass(frozen=True, eq=False)
class Domain:
    """The box in which a problem is of interest. Minima are sought in it; balls are free to leave it."""

    low: Array
    high: Array
    scale: float
    """The length against which a distance counts as near or far."""

    @cached_property
    def centre(self) -> Array:
        return (self.low + self.high) / 2

    @cached_property
    def half_widths(self) -> Array:
        return (self.high - self.low) / 2

    def scattered(self, count: int) -> Array:
        """Points spread at random, as columns. They are the same every time."""
        return (self.low + rng.uniforms(0, range(count), len(self.low)) * (self.high - self.low)).T

    def holds(self, points: Array, widened: float = 1.0) -> Array:
        """For each column. The box is first widened by this factor."""
        return np.all(abs(points - self.centre[:, None]) <= widened * self.half_widths[:, None], axis=0)


class Sampling(NamedTuple):
    """How stochastic gradients are drawn."""

    batch: int
    noise: float
    """σ, where there are no rows to draw."""
    seed: rng.Seeds


class Effort(NamedTuple):
    """How long an evaluation at one point takes, for cutting work into slices."""

    formulas: int = 1
    """How many ordinary formulas' worth of arithmetic it is."""
    rows: int = 1
    """How many rows that is done for."""

    @property
    def total(self) -> int:
        return self.formulas * self.rows

    @property
    def is_slight(self) -> bool:
        return self.total <= 2


class Problem(ABC):
    """A function J of d parameters. θ has shape (d, *batch): one point, or any array of them."""

    domain: Domain
    effort = Effort()
    rows = 1
    """How many evaluations a full gradient counts as."""
    has_data = False
    """Whether J is a mean over rows, of which a batch is a sample."""
    has_prox = False
    """Whether it has a lasso or a constraint."""
    penalty = NO_PENALTY
    """J includes it."""

    @property
    def dimension(self) -> int:
        return len(self.domain.low)

    @abstractmethod
    def value(self, theta: Array) -> Array:
        """Shaped as the batch."""

    @abstractmethod
    def gradient(self, theta: Array) -> Array:
        """Shaped as θ. At a kink it is a subgradient."""

    @abstractmethod
    def hessian(self, theta: Array) -> Array:
        """Shaped (d, d, *batch)."""

    def value_and_gradient(self, theta: Array) -> tuple[Array, Array]:
        return self.value(theta), self.gradient(theta)

    @property
    def smooth_part(self) -> "Problem":
        """J without the part that `prox` sees to."""
        return self

    @property
    def unpenalised(self) -> "Problem":
        """J with no ridge, lasso or constraint."""
        return self

    def least_subgradient(self, theta: Array) -> Array:
        """The gradient, less what a lasso's crease or the constraint's edge holds back, so that it is 0 at a minimum.

        It is NaN outside the constraint.
        """
        return self.penalty.least_subgradient(theta, self.smooth_part.gradient(theta))

    def prox(self, theta: Array, size: Numbers) -> Array:
        """The proximal step, of this size, of what `smooth_part` leaves out. With no such part, θ stays."""
        return theta

    def project(self, theta: Array) -> Array:
        """The nearest point that the constraint allows."""
        return theta

    @property
    @abstractmethod
    def function_class(self) -> FunctionClass: ...

    @property
    def enclosure(self) -> Enclosure | None:
        """For proving more than the function class says, in one place. None if intervals can't evaluate J."""
        return None

    @property
    @abstractmethod
    def minima(self) -> tuple[Minimum, ...]:
        """The isolated minima, lowest first."""

    @property
    def bowl(self) -> Minimum | None:
        """The minimum, if J is a positive definite quadratic."""
        return None

    @property
    def is_quadratic(self) -> bool:
        """Whether J is a polynomial of degree 2 at most."""
        return False

    @property
    def has_kinks(self) -> bool:
        """Whether J may fail to be smooth somewhere."""
        return False

    @cached_property
    def value_rounding(self) -> float:
        """How far out a computed J may be near a minimum, however its terms cancel."""
        return max((each.gap_floor for each in self.minima), default=0.0)

    @cached_property
    def survey(self) -> Survey:
        values = self.value(self.project(self.domain.scattered(_SURVEYED_POINTS)))
        finite = values[np.isfinite(values)]
        if not len(finite):
            return Survey(0.0, 0.0, 0.0)
        return Survey(float(finite.min()), float(finite.max()), float(np.median(abs(finite))))

    def stochastic_gradients(self, sampling: Sampling, steps: range) -> Iterable[Gradient]:
        """The gradient function of each step: g + σξ/√b, with ξ standard normal."""
        noises = sampling.noise / np.sqrt(sampling.batch) * rng.normals(sampling.seed, steps, self.dimension)
        return (partial(self._noisy_gradient, noise) for noise in noises)

    def _noisy_gradient(self, noise: Array, theta: Array) -> Array:
        return self.gradient(theta) + noise

    def step_effort(self, sampling: Sampling | None) -> Effort:
        """That of the gradient which a step takes."""
        return Effort(rows=sampling.batch) if sampling and self.has_data else self.effort

    def value_on_grid(self, plane: Plane, xs: Array, ys: Array) -> Array:
        """J for a picture, with a row for each y. It may be approximate."""
        return self.value(plane.lift(xs[None, :], ys[:, None]))

    def kink_equations(self, near: Array) -> Work[Iterable[Equations]]:
        """What may hold, in place of ∇J = 0, at a minimum on a kink near these points."""
        yield 0.0
        return ()
