"""Nesterov's momentum."""

from dataclasses import dataclass

import numpy as np

from ballbowl_gui.maths.arrays import Array, Numbers
from ballbowl_gui.maths.engine.optimiser import Direction
from ballbowl_gui.maths.engine.oracle import Oracle
from ballbowl_gui.maths.optimisers import parts
from ballbowl_gui.maths.optimisers.method import (
    ASSIGNMENT,
)
from ballbowl_gui.maths.optimisers.momentum import Momentum, MomentumState
from ballbowl_gui.maths.problem import Curvature
from ballbowl_gui.maths.theory import quadratic, stochastic
from ballbowl_gui.maths.theory.recurrences import Mixture, Recurrence, condition_number

_BISECTIONS = 52
"""One for each bit of a float."""


class _Recurrence(Recurrence):
    """With roots r and s, eₖ/e₀ = rᵏ + (s − β)(rᵏ⁻¹ + rᵏ⁻²s + … + sᵏ⁻¹).

    Since (β − r)(β − s) = β²αλ, s can be the root with |s − β| ≤ β√(αλ).
    """

    edge_text = "2(1 + β)/((1 + 2β)L)"
    growth_text = "(1 + ck)"
    source = "The recurrence's docstring"

    def trace_and_determinant(self, alpha_lambda: Numbers, beta: Numbers) -> tuple[Numbers, Numbers]:
        return (1 + beta) * (1 - alpha_lambda), beta * (1 - alpha_lambda)

    def mixture(self, beta: float) -> Mixture:
        return Mixture(gradient=1 + beta, velocity=beta * beta, beta=beta)

    def envelope(self, k: Array, rho: float, alpha_L: float, beta: float) -> Array:
        return rho**k + k * beta * np.sqrt(alpha_L) * rho ** np.maximum(k - 1, 0)

    def edge(self, beta: float) -> float:
        return 2 * (1 + beta) / (1 + 2 * beta)

    def _best_alpha(self, curvature: Curvature, beta: float) -> float:
        """The rate along λ falls until α = 1/λ and then rises. So the best α is where μ's falling rate meets L's."""
        low, high = 1 / curvature.L, min(1 / curvature.mu, 2 / curvature.L)
        for _ in range(_BISECTIONS):
            middle = (low + high) / 2
            if self.rate(middle, beta, [curvature.mu]) > self.rate(middle, beta, [curvature.L]):
                low = middle
            else:
                high = middle
        return low

    def optimal(self, curvature: Curvature, beta: float | None = None) -> dict[str, float]:
        w = (3 * condition_number(curvature) + 1) ** 0.5
        alpha = 4 / (3 * curvature.L + curvature.mu) if beta is None else self._best_alpha(curvature, beta)
        return {"alpha": alpha, "beta": (w - 2) / (w + 2)}


@dataclass(frozen=True)
class Nesterov(Momentum):
    """Momentum that looks one step ahead.

    v ← βv + g
    θ ← θ − α(g + βv)

    This is the form of PyTorch's `SGD(nesterov=True)` and of optax's.
    """

    name = "nesterov"
    title = "Nesterov"
    latex = r"v \leftarrow βv + g,\quad " + ASSIGNMENT + r"(⟦gradient:g⟧ + ⟦carried:βv⟧)"
    parts = (parts.CLASSICAL_ITERATE, parts.GRADIENT, parts.OVERSHOOT)  # type: ignore[assignment]
    recurrence = _Recurrence()
    theorems = (quadratic.bound(recurrence), stochastic.exact_mean(recurrence), quadratic.local_slope(recurrence))

    def direction(
        self, problem: Oracle, theta: Array, gradient: Array, state: MomentumState
    ) -> tuple[Direction, MomentumState]:
        velocity = self.beta * state.velocity + gradient
        carried = self.beta * velocity
        return Direction(gradient + carried, carried), MomentumState(velocity)
