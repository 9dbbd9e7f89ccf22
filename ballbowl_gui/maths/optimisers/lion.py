"""Lion."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ballbowl_gui.maths.arrays import Array, Numbers, rounded
from ballbowl_gui.maths.defaults import Defaults
from ballbowl_gui.maths.engine.optimiser import Direction, StepInfo
from ballbowl_gui.maths.engine.oracle import Oracle
from ballbowl_gui.maths.engine.step_rules import Constant
from ballbowl_gui.maths.engine.stops import Status
from ballbowl_gui.maths.optimisers import parts
from ballbowl_gui.maths.optimisers.descent import DECOUPLED_DECAY, DescentMethod, with_decay
from ballbowl_gui.maths.optimisers.method import ASSIGNMENT, AlphaUnit, Family
from ballbowl_gui.maths.parameter import Parameter, hyperparameter
from ballbowl_gui.maths.theory.hypotheses import shrinking_step
from ballbowl_gui.maths.theory.theorem import Case

_BETA1 = Parameter("beta1", "Momentum", "β₁", 0.9, slider=(0, 0.99), low=0, high=1, open_high=True)
_BETA2 = Parameter("beta2", "Memory", "β₂", 0.99, slider=(0, 0.999), low=0, high=1, open_high=True, advanced=True)


class LionState(NamedTuple):
    mean: Array


@dataclass(frozen=True)
class Lion(DescentMethod[LionState]):
    """Keeps only the sign of its momentum, so that every coordinate moves by α.

    θ ← θ − α(sign(β₁m + (1 − β₁)g) + λθ)
    m ← β₂m + (1 − β₂)g

    Chen and others' method (arXiv:2302.06675), with the rule and the defaults of MLX's `Lion`.
    """

    weight_decay: Numbers = hyperparameter(DECOUPLED_DECAY)
    beta1: Numbers = hyperparameter(_BETA1)
    beta2: Numbers = hyperparameter(_BETA2)

    name = "lion"
    title = "Lion"
    family = Family.ADAPTIVE
    latex = ASSIGNMENT + r"(⟦sign:\mathrm{sign}⟧(⟦sign:β_1 m⟧ + ⟦gradient:(1 - β_1)g⟧) + ⟦pull:λθ⟧)"
    parts = (parts.GRADIENT, parts.SIGN, parts.DECOUPLED_DECAY)
    alpha_unit = AlphaUnit.LENGTH
    ignores_step_count = True

    def init(self, problem: Oracle, theta: Array) -> LionState:
        return LionState(mean=np.zeros_like(theta))

    def direction(
        self, problem: Oracle, theta: Array, gradient: Array, state: LionState
    ) -> tuple[Direction, LionState]:
        blend = self.beta1 * state.mean + (1 - self.beta1) * gradient
        mean = self.beta2 * state.mean + (1 - self.beta2) * gradient
        return with_decay(Direction(np.sign(blend), signed=blend), self.weight_decay * theta), LionState(mean)

    def rate_at_rest(self, hessian: Array, latest: StepInfo) -> float | None:
        """However small the error, the next step is a whole one. Only a decay could cancel it."""
        return math.inf if isinstance(self.step_rule, Constant) and not self.weight_decay else None

    def default_alpha(self, defaults: Defaults) -> float:
        """It overshoots for dozens of steps, so in a short race it has to get there early."""
        return rounded(defaults.step_length / min(max(defaults.steps / 20, 5), 20))

    def why_no_line(self, case: Case) -> str:
        signs = "No rate: Lion steps by ±α along each axis, however small the gradient"
        if shrinking_step(case):
            return f"{signs}, so only its schedule can make it settle."
        # A wall or a decay can cancel a step, a gradient of exactly 0 has no sign, and a tiny hop counts as rest.
        can_rest = case.problem.has_prox or self.weight_decay or case.outcome.status is Status.CONVERGED
        return f"{signs}." if can_rest else f"{signs}, so it hops for ever. A shrinking schedule would settle it."
