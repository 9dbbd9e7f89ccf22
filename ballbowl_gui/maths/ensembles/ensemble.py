"""Steps many balls together, keeping no history."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from ballbowl_gui.jobs import Work, in_background
from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.engine.optimiser import Finished, Stuck
from ballbowl_gui.maths.engine.search.line_search import steps_to_rest
from ballbowl_gui.maths.engine.stops import in_play, reach_of
from ballbowl_gui.maths.engine.walker import Checkpoint, Walker
from ballbowl_gui.maths.optimisers.config import RunConfig
from ballbowl_gui.maths.optimisers.method import Method
from ballbowl_gui.maths.problem import Problem

_SLICE_EFFORT = 100_000
"""So many numbers fit in the processor's cache, and take about a millisecond."""
_LARGEST_GROUP = 10_000
_LEAST_BALLS = 1_000
"""A step takes numpy about as long for fewer balls as for this many."""
_MOST_STEPS_IN_A_SLICE = 32
_SLOW_SEARCH = 500
"""With this much effort to one ball's step, no group is small enough, and its steps go to the background."""
_TURN_SECONDS = 0.02
"""A user's code makes one call at a time, and its ball in the race must not wait long for a turn."""


def groups(count: int, effort: int, largest: int = _LARGEST_GROUP) -> Iterator[slice]:
    """Cuts the balls into groups that are each small enough for one step to be a short slice."""
    size = max(1, min(largest, _SLICE_EFFORT // effort))
    return (slice(first, min(first + size, count)) for first in range(0, count, size))


class _Together:
    """All the balls of a pure method, as one batch."""

    def __init__(self, reach: float, walker: Walker) -> None:
        self._reach, self._walker = reach, walker

    def advancing(self, method: Method[Any], count: int) -> Work[list[Array]]:
        return method.performing(partial(self._advance, count))

    def _advance(self, count: int) -> list[Array]:
        positions = []
        for _ in self._walker.walk(count):
            theta = self._walker.theta
            has_diverged = abs(theta) > self._reach
            if has_diverged.any():
                theta[:, has_diverged.any(axis=0)] = np.nan  # which no later step can undo
            positions.append(theta)
        return positions


class _Searching(_Together):
    """A search's step takes many trials, so it is worth noticing when all have come to rest."""

    def __init__(self, reach: float, walker: Walker, is_slow: bool) -> None:
        super().__init__(reach, walker)
        self._is_slow, self._steps_at_rest = is_slow, 0

    def advancing(self, method: Method[Any], count: int) -> Work[list[Array]]:
        latest = self._walker.theta
        if self._steps_at_rest >= steps_to_rest(len(latest)):
            return [latest] * count
        positions = (
            yield from in_background(partial(self._advance, count))
            if self._is_slow
            else super().advancing(method, count)
        )
        for theta in positions:
            self._steps_at_rest = self._steps_at_rest + 1 if np.array_equal(theta, latest, equal_nan=True) else 0
            latest = theta
        return positions


class _OneAtATime:
    """A ball whose method has finished stays where it is."""

    def __init__(self, reach: float, walker_for: Callable[[int], Walker], starts: Array) -> None:
        self._reach, self._walker_for, self._theta = reach, walker_for, starts
        self._walkers: dict[int, Walker] = {}
        self._is_rolling = np.ones(starts.shape[1], dtype=bool)

    def _walk(self, ball: int, positions: Array) -> None:
        if ball not in self._walkers:
            self._walkers[ball] = self._walker_for(ball)
        walker, step = self._walkers[ball], 0
        try:
            for _ in walker.walk(len(positions)):
                positions[step, :, ball] = walker.theta
                step += 1
        except (Stuck, Finished) as halt:
            positions[step:, :, ball] = walker.theta if isinstance(halt, Finished) else np.nan
            self._is_rolling[ball] = False

    def _walk_some(self, waiting: list[int], positions: Array) -> None:
        deadline = time.perf_counter() + _TURN_SECONDS
        while waiting and time.perf_counter() < deadline:
            self._walk(waiting.pop(), positions)

    def advancing(self, method: Method[Any], count: int) -> Work[list[Array]]:
        positions = np.repeat(self._theta[None], count, axis=0)
        waiting = np.flatnonzero(self._is_rolling).tolist()
        while waiting:
            yield from method.performing(partial(self._walk_some, waiting, positions))
            yield 0.0
        is_alive = np.logical_and.accumulate(in_play(positions.swapaxes(0, 1), self._reach), axis=0)
        self._is_rolling &= is_alive[-1]
        positions = np.where(is_alive[:, None], positions, np.nan)
        self._theta = positions[-1]
        return list(positions)


class Ensemble:
    """Balls that are alike but for their starts, seeds or hyperparameters, each of which has an entry for every ball.

    Positions have a column for each ball. One that has diverged or stuck has a NaN from then on.
    """

    def __init__(
        self,
        problem: Problem,
        config: RunConfig,
        starts: Array,
        seeds: Array | None = None,
        values: Mapping[str, Array] | None = None,
    ) -> None:
        self._method, self._shape = config.method, starts.shape
        varied = values or {}

        def walker(balls: int | slice) -> Walker:
            method = config.method.tuned({name: each[balls] for name, each in varied.items()})
            sampling = config.sampling
            if sampling and seeds is not None:
                sampling = sampling._replace(seed=seeds[balls])
            return Walker(problem, method, sampling, Checkpoint(0, starts[:, balls]))

        count, reach = starts.shape[1], reach_of(problem, starts)
        self._balls: _Together | _OneAtATime
        if config.method.is_pure:
            together = reach, walker(slice(None))
            is_slow = config.effort(problem) >= _SLOW_SEARCH
            self._balls = _Searching(*together, is_slow) if config.method.never_climbs else _Together(*together)
            affordable = _SLICE_EFFORT // (max(count, _LEAST_BALLS) * config.effort(problem))
        else:
            self._balls = _OneAtATime(reach, walker, starts)
            affordable = _MOST_STEPS_IN_A_SLICE  # it cuts a slice into turns of its own
        self._steps_in_a_slice = max(1, min(_MOST_STEPS_IN_A_SLICE, affordable))
        self.has_hung = False
        """Whether one ball's step never ended. Then all are given up, since each might take as long."""

    def advancing(self, most: int) -> Work[list[Array]]:
        """The positions after each of the next few steps: at least one, and no more than `most`."""
        count = min(most, self._steps_in_a_slice)
        if not self.has_hung:
            with suppress(Stuck):
                return (yield from self._balls.advancing(self._method, count))
        self.has_hung = True
        return [np.full(self._shape, np.nan)] * count

    def racing(self, steps: int, visit: Callable[[int, Array], None], progress: float) -> Work[None]:
        """Calls `visit(step, positions)` after every step."""
        step = 0
        while step < steps:
            for positions in (yield from self.advancing(steps - step)):
                step += 1
                visit(step, positions)
            yield progress
