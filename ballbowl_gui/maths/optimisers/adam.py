"""Adam."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ballbowl_gui.maths.arrays import Array, Numbers
from ballbowl_gui.maths.defaults import Defaults
from ballbowl_gui.maths.engine.optimiser import Direction
from ballbowl_gui.maths.engine.oracle import Oracle
from ballbowl_gui.maths.optimisers import parts
from ballbowl_gui.maths.optimisers.descent import DescentMethod
from ballbowl_gui.maths.optimisers.method import ASSIGNMENT, EPSILON, AlphaUnit, Family
from ballbowl_gui.maths.parameter import Parameter, hyperparameter
from ballbowl_gui.maths.theory import reasons
from ballbowl_gui.maths.theory.theorem import Case

_BETA1 = Parameter("beta1", "Momentum", "β₁", 0.9, slider=(0, 0.99), low=0, high=1, open_high=True)
_BETA2 = Parameter("beta2", "Decay", "β₂", 0.999, slider=(0, 0.9999), low=0, high=1, open_high=True, advanced=True)


class AdamState(NamedTuple):
    mean: Array
    mean_square: Array


@dataclass(frozen=True)
class Adam(DescentMethod[AdamState]):
    """Momentum and RMSProp together, each corrected for starting at zero. At step k, counting from 1:

    m ← β₁m + (1 − β₁)g,   m̂ = m/(1 − β₁ᵏ)
    s ← β₂s + (1 − β₂)g²,  ŝ = s/(1 − β₂ᵏ)
    θ ← θ − αm̂/(√ŝ + ε)

    Kingma and Ba's method, with the rule and the defaults of optax's `adam`.
    """

    beta1: Numbers = hyperparameter(_BETA1)
    beta2: Numbers = hyperparameter(_BETA2)
    epsilon: Numbers = hyperparameter(EPSILON)

    name = "adam"
    title = "Adam"
    family = Family.ADAPTIVE
    latex = (
        r"m \leftarrow ⟦carried:β_1 m⟧ + ⟦gradient:(1 - β_1)g⟧,\quad "
        + ASSIGNMENT
        + r"\hat{m}\,/\,⟦divisor:(\sqrt{\hat{s}} + ε)⟧"
    )
    parts = (parts.GRADIENT, parts.MEAN_GRADIENT, parts.SQUARED_GRADIENTS)
    alpha_unit = AlphaUnit.LENGTH

    def init(self, problem: Oracle, theta: Array) -> AdamState:
        return AdamState(mean=np.zeros_like(theta), mean_square=np.zeros_like(theta))

    def direction(
        self, problem: Oracle, theta: Array, gradient: Array, state: AdamState
    ) -> tuple[Direction, AdamState]:
        k = problem.step + 1
        carried = self.beta1 * state.mean
        mean = carried + (1 - self.beta1) * gradient
        mean_square = self.beta2 * state.mean_square + (1 - self.beta2) * gradient * gradient
        correction = 1 / (1 - self.beta1**k)
        divisor = np.sqrt(mean_square / (1 - self.beta2**k)) + self.epsilon
        return Direction(mean * correction / divisor, carried * correction, divisor), AdamState(mean, mean_square)

    def default_alpha(self, defaults: Defaults) -> float:
        return defaults.step_length / 4

    def why_no_line(self, case: Case) -> str:
        no_rate = f"No rate: {self.title} has none to promise, and can burst out again after settling."
        return reasons.noise_or_schedule(case) or reasons.cycle(case) or no_rate
