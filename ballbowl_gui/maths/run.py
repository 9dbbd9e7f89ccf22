"""One ball's recorded path, computed a slice at a time."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from ballbowl_gui.maths.basics import Array
from ballbowl_gui.maths.engine import AVERAGES, Setup, in_play, updates, work_per_step
from ballbowl_gui.maths.surface import Surface


@dataclass(frozen=True)
class Stop:
    status: str  # "diverged" or "stuck"
    sentence: str


@dataclass(frozen=True)
class Step:
    """One update taken apart. Each array is a vector."""

    point: Array
    landing: Array
    alpha: float
    gradient: Array
    """The one that the rule was given: sampled, if the ball is stochastic."""
    true_gradient: Array
    direction: Array
    carried: Array
    divisor: Array

    @property
    def carried_move(self) -> Array:
        return -self.alpha * self.carried / self.divisor

    @property
    def fresh_move(self) -> Array:
        return -self.alpha * self.direction - self.carried_move


class Run:
    """Row k of each array is the state after k steps. The arrays grow until `done`."""

    def __init__(self, surface: Surface, setup: Setup, steps: int) -> None:
        self.surface, self.setup, self.steps = surface, setup, steps
        self.stop: Stop | None = None
        self._count = 0
        self._states = np.zeros((steps + 1, 2 + 2 * setup.method.memory))
        self._measures = np.empty((steps + 1, 2))
        self._averages = np.empty((steps + 1 if setup.average else 0, 3))
        self._sums = np.zeros(3)
        self._updates = updates(surface, setup, range(steps))
        self._slice = max(1, min(512, 60_000 // max(surface.width, work_per_step(surface, setup))))
        self._states[0, :2] = setup.start
        self._record(1)

    @property
    def last(self) -> int:
        return self._count - 1

    @property
    def done(self) -> bool:
        return self.stop is not None or self.last == self.steps

    @property
    def points(self) -> Array:
        return self._states[: self._count, :2]

    @property
    def values(self) -> Array:
        return self._measures[: self._count, 0]

    @property
    def gradient_norms(self) -> Array:
        return self._measures[: self._count, 1]

    @property
    def average_points(self) -> Array:
        """Row 0 is the start, although an average is defined only after a step."""
        return self._averages[: self._count, :2]

    @property
    def average_values(self) -> Array:
        return self._averages[: self._count, 2]

    def extend(self) -> None:
        flat: list[float] = []
        for x, y, _, _, _, move_x, move_y in islice(self._updates, self._slice):
            flat += (x, y, *move_x[1], *move_y[1])
        rows = np.array(flat).reshape(-1, self._states.shape[1])
        self._states[self._count : self._count + len(rows)] = rows
        self._record(self._count + len(rows))

    def _record(self, end: int) -> None:
        new = slice(self._count, end)
        x, y = self._states[new, 0], self._states[new, 1]
        value, gx, gy = self.surface.value_and_gradient(x, y)
        self._measures[new, 0], self._measures[new, 1] = value, np.hypot(gx, gy)
        if self.setup.average:
            self._record_averages(new)
        self._count = end
        fine = in_play(self.surface, x, y) & np.isfinite(value)
        if not fine.all():
            self._halt(new.start + int(fine.argmin()))

    def _record_averages(self, new: slice) -> None:
        weights = AVERAGES[self.setup.average or ""](np.arange(new.start, new.stop, dtype=float))[:, None]
        terms = weights * np.column_stack([self._states[new, :2], np.ones(len(weights))])
        sums = np.cumsum(np.vstack([self._sums, terms]), axis=0)
        self._sums = sums[-1]
        means = sums[:-1, :2] / sums[:-1, 2:]
        self._averages[new] = np.column_stack([means, self.surface.value(*means.T)])
        self._averages[0, :2] = self.setup.start

    def _halt(self, k: int) -> None:
        point = self._states[k, :2]
        self._count = k + 1 if np.isfinite(point).all() else k
        pole = k == 0 or np.isnan(self._measures[k, 0]) or self._is_tame(k)
        if in_play(self.surface, *point) and pole:
            where = f"left the domain at step {k:,}" if k else "starts where there is no surface"
            self.stop = Stop("stuck", where)
        elif np.isnan(point).any() and self._is_tame(k):
            singular = self.setup.method.second_order and np.isfinite(self.gradient_norms[-1])
            self.stop = Stop("stuck", "Hessian is singular" if singular else f"step {k:,} is undefined")
        else:
            self.stop = Stop("diverged", f"diverged at step {k:,}")

    def _is_tame(self, k: int) -> bool:
        """Whether step k's failure is no overflow: nothing was huge before it, and it went nowhere far."""
        before = np.append(self._states[k - 1], self._measures[k - 1, 0])
        return bool(
            (abs(before) < 1e150).all() and not abs(self._states[k, :2]).max() > self.surface.region.size
        )

    def gliding(self, position: float, averaged: bool = False) -> tuple[list[float], list[float]]:
        """The last iterate at or before a fractional step, and the point that far towards the next."""
        k, share = int(position), position % 1
        tail, *ahead = (self.average_points if averaged else self.points)[min(k, self.last) : k + 2].tolist()
        if not (ahead and share):
            return tail, tail
        return tail, [a + share * (b - a) for a, b in zip(tail, ahead[0], strict=True)]

    def step(self, k: int) -> Step:
        """The update from iterate k, by running the rule again from the memory it had."""
        point, memory = self._states[k, :2], self._states[k, 2:].reshape(2, -1)
        update = next(updates(self.surface, self.setup, range(k, k + 1), (point[0], point[1]), memory))
        x, y, alpha, gx, gy, move_x, move_y = update
        direction, carried, divisor = (np.array([move_x[i], move_y[i]]) for i in (0, 2, 3))
        used = np.array([gx, gy])
        true = np.array(self.surface.gradient(*point)) if self.setup.batch else used
        return Step(point, np.array([x, y]), float(alpha), used, true, direction, carried, divisor)
