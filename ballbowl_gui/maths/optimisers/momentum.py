"""Heavy-ball momentum."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from ballbowl_gui.maths.arrays import Array, Numbers
from ballbowl_gui.maths.defaults import Defaults
from ballbowl_gui.maths.engine.optimiser import Direction
from ballbowl_gui.maths.engine.oracle import Oracle
from ballbowl_gui.maths.optimisers import parts
from ballbowl_gui.maths.optimisers.descent import DescentMethod
from ballbowl_gui.maths.optimisers.method import ASSIGNMENT, Family
from ballbowl_gui.maths.parameter import Parameter, hyperparameter
from ballbowl_gui.maths.problem import Curvature
from ballbowl_gui.maths.theory import quadratic, reasons, stochastic
from ballbowl_gui.maths.theory.recurrences import Mixture, Recurrence, condition_number
from ballbowl_gui.maths.theory.theorem import Case

BETA = Parameter("beta", "Momentum", "β", 0.9, slider=(0, 0.99), low=0)


class MomentumState(NamedTuple):
    velocity: Array


class _Recurrence(Recurrence):
    """The envelope's growing factor is needed: tuned momentum exceeds the bare ρᵏ.

    With roots r and s, eₖ/e₀ = rᵏ + s(1 − r)(rᵏ⁻¹ + rᵏ⁻²s + … + sᵏ⁻¹). Since (1 − r)(1 − s) = αλ, r can be the root
    with |1 − r| ≤ √(αλ).
    """

    edge_text = "2(1 + β)/L"
    growth_text = "(1 + ck)"
    source = "Cornell CS 3780, lecture 11, section 1.2 and appendix B, for the roots; the recurrence's docstring"

    def trace_and_determinant(self, alpha_lambda: Numbers, beta: Numbers) -> tuple[Numbers, Numbers]:
        return 1 + beta - alpha_lambda, beta

    def mixture(self, beta: float) -> Mixture:
        return Mixture(gradient=1, velocity=beta, beta=beta)

    def envelope(self, k: Array, rho: float, alpha_L: float, beta: float) -> Array:
        return (1 + k * np.sqrt(alpha_L)) * rho**k

    def edge(self, beta: float) -> float:
        return 2 * (1 + beta)

    def optimal(self, curvature: Curvature, beta: float | None = None) -> dict[str, float]:
        root = condition_number(curvature) ** 0.5
        best_beta = ((root - 1) / (root + 1)) ** 2
        beta_in_use = best_beta if beta is None else beta
        return {"alpha": 2 * (1 + beta_in_use) / (curvature.mu + curvature.L), "beta": best_beta}

    def plateau(self, beta: Array, curvature: Curvature) -> tuple[Array, Array]:
        return (1 - np.sqrt(beta)) ** 2 / curvature.mu, (1 + np.sqrt(beta)) ** 2 / curvature.L


@dataclass(frozen=True)
class Momentum(DescentMethod[MomentumState]):
    """Polyak's heavy ball: it keeps a share of its last step.

    v ← βv + g
    θ ← θ − αv

    This is the form in optax, in PyTorch, and in Cornell CS 3780, lecture 11, section 1.1.
    """

    beta: Numbers = hyperparameter(BETA)

    name = "momentum"
    title = "Momentum"
    family = Family.MOMENTUM
    latex = r"v \leftarrow ⟦carried:βv⟧ + ⟦gradient:\nabla J⟧,\quad " + ASSIGNMENT + "v"
    parts = (parts.GRADIENT, parts.VELOCITY)
    recurrence: ClassVar[Recurrence] = _Recurrence()
    theorems = (quadratic.bound(recurrence), stochastic.exact_mean(recurrence), quadratic.local_slope(recurrence))
    ignores_step_count = True

    def init(self, problem: Oracle, theta: Array) -> MomentumState:
        return MomentumState(velocity=np.zeros_like(theta))

    def direction(
        self, problem: Oracle, theta: Array, gradient: Array, state: MomentumState
    ) -> tuple[Direction, MomentumState]:
        carried = self.beta * state.velocity
        velocity = carried + gradient
        return Direction(velocity, carried), MomentumState(velocity)

    def default_alpha(self, defaults: Defaults) -> float:
        return defaults.alpha / 2

    def why_no_line(self, case: Case) -> str:
        return reasons.no_local_rate(case, self.recurrence)
