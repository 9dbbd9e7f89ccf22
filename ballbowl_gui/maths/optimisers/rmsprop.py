"""RMSProp."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ballbowl_gui.maths.analysis.measures import Measure
from ballbowl_gui.maths.arrays import Array, Numbers
from ballbowl_gui.maths.defaults import Defaults
from ballbowl_gui.maths.engine.optimiser import Direction, StepInfo
from ballbowl_gui.maths.engine.oracle import Oracle
from ballbowl_gui.maths.engine.stops import Status
from ballbowl_gui.maths.optimisers import parts
from ballbowl_gui.maths.optimisers.descent import DescentMethod
from ballbowl_gui.maths.optimisers.method import ASSIGNMENT, EPSILON, AlphaUnit, Family
from ballbowl_gui.maths.parameter import Parameter, hyperparameter
from ballbowl_gui.maths.theory import adaptive, reasons
from ballbowl_gui.maths.theory.theorem import Case

_RHO = Parameter("rho", "Decay", "ρ", 0.9, slider=(0, 0.999), low=0, high=1)


class RMSPropState(NamedTuple):
    mean_square: Array


@dataclass(frozen=True)
class RMSProp(DescentMethod[RMSPropState]):
    """Slows each coordinate by the size of its recent gradients.

    s ← ρs + (1 − ρ)g²
    θ ← θ − αg/√(s + ε)

    As in Cornell CS 3780, lecture 11, section 2.2. ε is inside the root, as in optax; PyTorch has it outside.
    """

    rho: Numbers = hyperparameter(_RHO)
    epsilon: Numbers = hyperparameter(EPSILON)

    name = "rmsprop"
    title = "RMSProp"
    family = Family.ADAPTIVE
    latex = r"⟦divisor:s \leftarrow ρs + (1 - ρ)g^2⟧,\quad " + ASSIGNMENT + r"⟦gradient:g⟧\,/\,⟦divisor:\sqrt{s + ε}⟧"
    parts = (parts.GRADIENT, parts.SQUARED_GRADIENTS)
    theorems = (adaptive.rmsprop_cycle,)
    alpha_unit = AlphaUnit.LENGTH
    ignores_step_count = True

    def init(self, problem: Oracle, theta: Array) -> RMSPropState:
        return RMSPropState(mean_square=np.zeros_like(theta))

    def direction(
        self, problem: Oracle, theta: Array, gradient: Array, state: RMSPropState
    ) -> tuple[Direction, RMSPropState]:
        mean_square = self.rho * state.mean_square + (1 - self.rho) * gradient * gradient
        divisor = np.sqrt(mean_square + self.epsilon)
        return Direction(gradient / divisor, divisor=divisor), RMSPropState(mean_square)

    def rate_at_rest(self, hessian: Array, latest: StepInfo) -> float | None:
        """At rest s dies away, which leaves gradient descent with the step size α/√ε."""
        if latest.decay is not None:
            return None
        return adaptive.preconditioned_rate(hessian, float(latest.alpha), np.full(len(hessian), np.sqrt(self.epsilon)))

    def default_alpha(self, defaults: Defaults) -> float:
        return defaults.step_length / 6

    def why_no_line(self, case: Case) -> str:
        if reason := reasons.noise_or_schedule(case) or reasons.cycle(case):
            return reason
        if case.outcome.status is Status.PASSING:
            return "No rate: RMSProp is only passing through the minimum. With more steps it leaves again."
        if case.outcome.status is Status.CONVERGED and case.outcome.error_at(Measure.GRADIENT, case.outcome.last) == 0:
            return "No rate: RMSProp often ends in a cycle, but this ball is parked where the gradient rounds to 0."
        return "No rate: RMSProp has none to promise. It often ends in a cycle, but this run shows none."
