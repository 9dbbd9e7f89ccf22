"""AdaGrad."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ballbowl_gui.maths.arrays import Array, Numbers
from ballbowl_gui.maths.defaults import Defaults
from ballbowl_gui.maths.engine.optimiser import Direction, StepInfo
from ballbowl_gui.maths.engine.oracle import Oracle
from ballbowl_gui.maths.optimisers import parts
from ballbowl_gui.maths.optimisers.descent import DescentMethod
from ballbowl_gui.maths.optimisers.method import ASSIGNMENT, EPSILON, AlphaUnit, Family
from ballbowl_gui.maths.parameter import hyperparameter
from ballbowl_gui.maths.theory import adaptive, reasons
from ballbowl_gui.maths.theory.theorem import Case


class AdaGradState(NamedTuple):
    sum_of_squares: Array


@dataclass(frozen=True)
class AdaGrad(DescentMethod[AdaGradState]):
    """Slows each coordinate by the size of all its past gradients.

    s ← s + g²
    θ ← θ − αg/√(s + ε)

    As in Cornell CS 3780, lecture 11, section 2.1. ε is inside the root, as in optax; PyTorch has it outside.
    """

    epsilon: Numbers = hyperparameter(EPSILON)

    name = "adagrad"
    title = "AdaGrad"
    family = Family.ADAPTIVE
    latex = r"⟦divisor:s \leftarrow s + g^2⟧,\quad " + ASSIGNMENT + r"⟦gradient:g⟧\,/\,⟦divisor:\sqrt{s + ε}⟧"
    parts = (parts.GRADIENT, parts.SQUARED_GRADIENTS)
    theorems = (adaptive.adagrad_slope,)
    alpha_unit = AlphaUnit.LENGTH
    ignores_step_count = True

    def init(self, problem: Oracle, theta: Array) -> AdaGradState:
        return AdaGradState(sum_of_squares=np.zeros_like(theta))

    def direction(
        self, problem: Oracle, theta: Array, gradient: Array, state: AdaGradState
    ) -> tuple[Direction, AdaGradState]:
        sum_of_squares = state.sum_of_squares + gradient * gradient
        divisor = np.sqrt(sum_of_squares + self.epsilon)
        return Direction(gradient / divisor, divisor=divisor), AdaGradState(sum_of_squares)

    def rate_at_rest(self, hessian: Array, latest: StepInfo) -> float | None:
        """With the sums as they stand. If that is unstable they grow until it isn't, so nothing is known."""
        if latest.decay is not None:
            return None
        assert latest.direction.divisor is not None
        rate = adaptive.preconditioned_rate(hessian, float(latest.alpha), latest.direction.divisor)
        return rate if rate < 1 else None

    def default_alpha(self, defaults: Defaults) -> float:
        return defaults.step_length

    def why_no_line(self, case: Case) -> str:
        return reasons.no_local_rate(case)
