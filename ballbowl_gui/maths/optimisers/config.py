"""All that decides a ball's path on a problem."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ballbowl_gui.maths.engine.averages import Average
from ballbowl_gui.maths.engine.run import Run
from ballbowl_gui.maths.engine.step_rules import Constant
from ballbowl_gui.maths.optimisers.method import Method
from ballbowl_gui.maths.problem import Problem, Sampling


@dataclass(frozen=True)
class RunConfig:
    method: Method[Any]
    start: tuple[float, ...]
    sampling: Sampling | None = None
    average: Average | None = None

    @property
    def is_plain(self) -> bool:
        """With exact gradients, a constant step size, and no extras."""
        return self.sampling is None and isinstance(self.method.step_rule, Constant) and not self.method.extras

    def run(self, problem: Problem, steps: int) -> Run:
        """It has taken no step yet."""
        return Run(problem, self.method, np.array(self.start, dtype=float), steps, self.sampling, self.average)

    def effort(self, problem: Problem) -> int:
        """Roughly how many numbers one ball's step handles."""
        return problem.step_effort(self.sampling).total * self.method.relative_effort
