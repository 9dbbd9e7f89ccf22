"""A method that is a direction composed with a step rule."""

import math
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from ballbowl_gui.maths.arrays import Array, Numbers, least_of
from ballbowl_gui.maths.defaults import Defaults
from ballbowl_gui.maths.engine.optimiser import Direction, State, StepInfo
from ballbowl_gui.maths.engine.oracle import Oracle
from ballbowl_gui.maths.engine.step_rules import Constant, StepRule
from ballbowl_gui.maths.linear_algebra import norm
from ballbowl_gui.maths.optimisers.method import ALPHA, AlphaUnit, Method
from ballbowl_gui.maths.parameter import Parameter, declared_parameters, hyperparameter
from ballbowl_gui.maths.theory import reasons
from ballbowl_gui.maths.theory.theorem import Case, Extra, Theorem

CLIP = Parameter(
    Extra.CLIP.value, "Clip", "c", math.inf, (0.01, 100), log=True, low=0, open_low=True, advanced=True, optional=True
)
WEIGHT_DECAY = Parameter(
    Extra.WEIGHT_DECAY.value, "Weight decay", "λ", 0.0, (1e-3, 10), log=True, low=0, advanced=True, optional=True
)
TRICKS = CLIP, WEIGHT_DECAY
"""They alter the gradient before a method sees it."""
DECOUPLED_DECAY = replace(WEIGHT_DECAY, slider=(0, 2), log=False, advanced=False, optional=False)
"""For a method that declares it in the other's place, and applies it through `with_decay`."""


def with_decay(direction: Direction, decay: Array) -> Direction:
    return direction._replace(vector=direction.vector + decay, decay=decay)


@dataclass(frozen=True)
class DescentMethod(Method[State]):
    """A direction composed with a step rule: θ ← prox(θ − t·direction).

    The gradient that it is made from is first scaled to a length of at most c, and then gains λθ.
    """

    alpha: Numbers = hyperparameter(ALPHA)
    step_rule: StepRule = field(default_factory=Constant)
    clip: Numbers = hyperparameter(CLIP)
    weight_decay: Numbers = hyperparameter(WEIGHT_DECAY)
    alpha_unit: ClassVar[AlphaUnit] = AlphaUnit.INVERSE_CURVATURE
    tells_steps = True
    ignores_step_count = False
    """Set it if the direction never reads `problem.step`. Then the engine can skip a long run's repeats."""
    search_theorems: ClassVar[tuple[Theorem, ...]] = ()
    """Those about its direction with a line search, if it offers `searches`."""

    @abstractmethod
    def direction(self, problem: Oracle, theta: Array, gradient: Array, state: State) -> tuple[Direction, State]: ...

    def downhill_direction(
        self, problem: Oracle, theta: Array, gradient: Array, state: State
    ) -> tuple[Direction, State]:
        """The one for a line search. It may be NaN where the method has none, and then the ball is stuck."""
        return self.direction(problem, theta, gradient, state)

    @abstractmethod
    def default_alpha(self, defaults: Defaults) -> float: ...

    def step(self, problem: Oracle, theta: Array, state: State) -> tuple[Array, State, StepInfo]:
        gradient, raw_gradient, decay = problem.gradient(theta), None, None
        if self._clips:
            gradient, raw_gradient = gradient * least_of(1.0, self.clip / norm(gradient)), gradient
        if self._decays_gradient:
            decay = self.weight_decay * theta
            gradient, raw_gradient = gradient + decay, gradient if raw_gradient is None else raw_gradient
        direction, state = self.direction(problem, theta, gradient, state)
        size = self.step_rule.size(problem, theta, gradient, direction.vector, self.alpha)
        landing = theta - size * direction.vector
        landing = problem.prox(landing, size) if self.is_proximal else problem.project(landing)
        return landing, state, StepInfo(size, gradient, direction, raw_gradient, decay)

    @cached_property
    def _clips(self) -> bool:
        return self.is_on(CLIP)

    @cached_property
    def _decays_gradient(self) -> bool:
        return WEIGHT_DECAY in self.hyperparameters and self.is_on(WEIGHT_DECAY)

    def rate_at_rest(self, hessian: Array, latest: StepInfo) -> float | None:
        if self.recurrence is None or self._decays_gradient:  # a clip does nothing to a tiny gradient
            return None
        beta = self.hyperparameter_values.get("beta", 0.0)
        return float(self.recurrence.rate(latest.alpha, beta, np.linalg.eigvalsh(hessian)))

    def why_no_line(self, case: Case) -> str:
        return reasons.altered_rule(case) or super().why_no_line(case)

    @property
    def is_time_invariant(self) -> bool:
        return self.ignores_step_count and isinstance(self.step_rule, Constant)

    @cached_property
    def hyperparameters(self) -> tuple[Parameter, ...]:
        return declared_parameters(self)

    def tuned(self, values: Mapping[str, Any]) -> Self:
        return replace(self, **values)

    def with_step_rule(self, rule: StepRule) -> Self:
        return replace(self, step_rule=rule)

    def default_of(self, parameter: Parameter, defaults: Defaults) -> float:
        if parameter is ALPHA:
            return defaults.alphas.get(self.name) or self.default_alpha(defaults)
        return super().default_of(parameter, defaults)

    def range_of(self, parameter: Parameter, default: float) -> tuple[float, float]:
        if parameter is not ALPHA:
            return parameter.slider
        if self.alpha_unit is AlphaUnit.FRACTION:
            return 0.02, 2.2  # past 2, even a quadratic diverges
        # Too long a step only makes an adaptive method hop, so its range reaches further.
        return default / 40, default * (20 if self.alpha_unit is AlphaUnit.LENGTH else 8)
