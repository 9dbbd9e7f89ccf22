"""The loop itself."""

from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.engine.optimiser import Optimiser, StepInfo, Stuck
from ballbowl_gui.maths.engine.oracle import Oracle
from ballbowl_gui.maths.problem import Gradient, Problem, Sampling


class Checkpoint(NamedTuple):
    """All that a pure method needs to go on from a step."""

    step: int
    theta: Array
    state: object = None
    """Unused at step 0, where the method makes its own."""


class Walker:
    """One ball or many, as they stand. With many, a seed may be an array that has one for each."""

    def __init__(self, problem: Problem, optimiser: Optimiser[Any], sampling: Sampling | None, at: Checkpoint) -> None:
        self._optimiser, self._sampling = optimiser, sampling
        self._differentiated = problem.smooth_part if optimiser.is_proximal else problem
        self._refusal = optimiser.why_not_on(problem)
        self.theta, self.state = at.theta, at.state
        self.oracle = Oracle(problem, sampling)
        self.oracle.step = at.step

    @property
    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self.oracle.step, self.theta, self.state)

    def _gradients(self, count: int) -> Iterable[Gradient]:
        if self._sampling is None:
            return repeat(self._differentiated.gradient, count)
        seed = np.array(self._sampling.seed, ndmin=self.theta.ndim - 1)  # so that a shared draw spreads over the balls
        steps = range(self.oracle.step, self.oracle.step + count)
        return self._differentiated.stochastic_gradients(self._sampling._replace(seed=seed), steps)

    def walk(self, count: int) -> Iterator[StepInfo | None]:
        """Takes this many steps, and yields after each. The method may raise `Stuck` or `Finished`."""
        oracle, step = self.oracle, self._optimiser.step
        if self._refusal:
            raise Stuck(self._refusal)
        if oracle.step == 0:
            self.state = self._optimiser.init(oracle, self.theta)
        for gradient in self._gradients(count):
            oracle.gradient_of_step = gradient
            self.theta, self.state, info = step(oracle, self.theta, self.state)
            oracle.step += 1
            yield info
