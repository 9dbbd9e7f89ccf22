"""How far a descent method goes along its direction."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ballbowl_gui.maths.arrays import Array, Numbers
from ballbowl_gui.maths.engine.oracle import Oracle

_MOST_HALVINGS = 1_100
"""No float outlasts so many."""


class StepRule(ABC):
    @abstractmethod
    def size(self, problem: Oracle, theta: Array, gradient: Array, direction: Array, alpha: Numbers) -> Numbers:
        """The t of θ ← θ − t·direction."""


@dataclass(frozen=True)
class Constant(StepRule):
    """t = α"""

    def size(self, problem: Oracle, theta: Array, gradient: Array, direction: Array, alpha: Numbers) -> Numbers:
        return alpha


class Decay(StrEnum):
    """The values are the names in lessons."""

    CONSTANT = "constant"
    INVERSE_ROOT = "1/sqrt(k)"
    INVERSE = "1/k"
    COSINE = "cosine"
    STEP = "step"

    def factor(self, time: float) -> float:
        """What α is multiplied by at step k, where the time is k/delay."""
        return _FACTORS[self](time)


_FACTORS: dict[Decay, Callable[[float], float]] = {
    Decay.CONSTANT: lambda time: 1.0,
    Decay.INVERSE_ROOT: lambda time: 1 / math.sqrt(1 + time),
    Decay.INVERSE: lambda time: 1 / (1 + time),
    Decay.COSINE: lambda time: (1 + math.cos(math.pi * min(time, 1))) / 2,
    Decay.STEP: lambda time: 0.5 ** math.floor(min(time, _MOST_HALVINGS)),
}


@dataclass(frozen=True)
class Schedule(StepRule):
    """t is α, times the decay's factor, times the warm-up's min(1, (k + 1)/warmup)."""

    decay: Decay
    delay: float
    warmup: int = 1

    def factor(self, step: int) -> float:
        factor = self.decay.factor(step / self.delay)
        return factor * (step + 1) / self.warmup if self.is_warming_up(step) else factor

    def is_warming_up(self, step: int) -> bool:
        """Whether the warm-up shortens this step."""
        return step + 1 < self.warmup

    @property
    def has_finite_sum(self) -> bool:
        """Then a ball can go only so far, however many steps it takes."""
        return self.decay in (Decay.COSINE, Decay.STEP)

    def size(self, problem: Oracle, theta: Array, gradient: Array, direction: Array, alpha: Numbers) -> Numbers:
        return alpha * self.factor(problem.step)


def scheduled(decay: Decay, delay: float, warmup: float = 0) -> StepRule:
    """A warm-up of one step, or of none, does nothing."""
    if decay is Decay.CONSTANT:
        return Schedule(decay, 1.0, int(warmup)) if warmup > 1 else Constant()
    return Schedule(decay, float(delay), max(1, int(warmup)))


def planned_factors(rule: StepRule, steps: int) -> Array | None:
    """What α is multiplied by at each step. None if that is not known beforehand, as for a line search."""
    if isinstance(rule, Schedule):
        return np.fromiter(map(rule.factor, range(steps)), float, steps)
    return np.ones(steps) if isinstance(rule, Constant) else None
