"""With no clock and no noise, a ball that is back at the very same θ and state goes round again for ever.

There are only so many floats, so most long runs end so, and their later steps need not be computed.
"""

from typing import Any, NamedTuple

import numpy as np

from ballbowl_gui.maths.engine.walker import Walker

_LONGEST_PERIOD = 512


class Cycle(NamedTuple):
    """A ball at rest has period 1."""

    first: int
    period: int

    def equivalent(self, step: int) -> int:
        """The earliest step at which the ball is as it is at this one."""
        return step if step < self.first else self.first + (step - self.first) % self.period


def _are_equal(state: Any, other: Any) -> bool:
    """Each is None, a number, an array, or a named tuple of such things."""
    if isinstance(state, tuple):
        return all(map(_are_equal, state, other))
    return state is other or np.array_equal(state, other)


class CycleFinder:
    """Brent's method: each step is compared with one mark, which is moved up at ever longer intervals."""

    def __init__(self, walker: Walker, comes_to_rest: bool) -> None:
        """For a ball that can rest but not go round, the mark is also moved up whenever it first stands still."""
        self._walker, self._comes_to_rest, self._previous_bytes = walker, comes_to_rest, b""
        self._mark, self._marked_bytes = walker.checkpoint, b""
        self._next_mark = 1

    def check(self) -> Cycle | None:
        """Call it after every step."""
        walker = self._walker
        theta_bytes, step = walker.theta.tobytes(), walker.oracle.step
        if theta_bytes == self._marked_bytes and _are_equal(walker.state, self._mark.state):
            return Cycle(self._mark.step, step - self._mark.step)
        if step == self._next_mark:
            self._mark, self._marked_bytes = walker.checkpoint, theta_bytes
            self._next_mark += min(step, _LONGEST_PERIOD)
        elif self._comes_to_rest and theta_bytes == self._previous_bytes != self._marked_bytes:
            self._mark, self._marked_bytes = walker.checkpoint, theta_bytes
        self._previous_bytes = theta_bytes
        return None
