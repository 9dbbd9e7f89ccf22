"""One ball's path, computed a slice at a time."""

import math
from array import array
from collections import deque
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from ballbowl_gui.jobs import Job, Work, in_background
from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.engine.averages import Average, RunningAverage
from ballbowl_gui.maths.engine.cycles import Cycle, CycleFinder
from ballbowl_gui.maths.engine.evaluations import EvaluationCounts
from ballbowl_gui.maths.engine.optimiser import Finished, Optimiser, StepInfo, Stuck
from ballbowl_gui.maths.engine.stops import Status, Stop, diagnosis, in_play, reach_of
from ballbowl_gui.maths.engine.update import Update
from ballbowl_gui.maths.engine.walker import Checkpoint, Walker
from ballbowl_gui.maths.linear_algebra import norm
from ballbowl_gui.maths.problem import Problem, Sampling

_FIRST_SLICE, _LONGEST_SLICE = 200, 512
"""In steps of an ordinary formula. The first is the default horizon, so that such a race appears whole."""
_SEQUEL_SLICE = 50
"""Short, as what is being looked for often happens soon."""
_ROWS_IN_A_SLICE = 60_000
_MOST_CHECKPOINTS = 400
"""A long run keeps only so many states, so that 24 of them fit in memory."""
_COSTLY_STEP = 2_000
"""With this much effort to a step, replaying others to take one apart would hold up a frame."""

_CALLS_IN_A_STEP = 3
"""A slice allows for so many. It ends early if a line search makes more."""
_SLOW_STEP = 400_000
"""With this much effort to a step, a line search's trials included, even one could hold up a frame."""

_Taken = tuple[Array, object, int, StepInfo | None]
"""θ, the state, the evaluations so far, and the step's parts. A plain tuple, as one is made for every step."""


def _take_steps(
    walker: Walker, count: int, most_evaluations: int, finder: CycleFinder | None, taken: deque[_Taken]
) -> Cycle | None:
    """It returns early if it finds a cycle, or once the running total of evaluations passes the most."""
    oracle = walker.oracle
    for info in walker.walk(count):
        taken.append((walker.theta, walker.state, oracle.evaluations, info))
        if finder and (cycle := finder.check()):
            return cycle
        if oracle.evaluations > most_evaluations:
            break
    return None


class Run:
    """Row k of each array is the ball after k steps. The arrays grow until `done`."""

    def __init__(
        self,
        problem: Problem,
        optimiser: Optimiser[Any],
        start: Array,
        steps: int,
        sampling: Sampling | None = None,
        average: Average | None = None,
    ) -> None:
        self.problem, self.steps, self.sampling, self.average = problem, steps, sampling, average
        self.stop: Stop | None = None
        self.has_ended = False
        """Whether the method had no more steps to give, short of the horizon."""
        self.last = -1
        self._has_overflowed = False
        self._reach = reach_of(problem, start)
        self.evaluations = EvaluationCounts(sampling.batch if sampling else problem.rows)
        self.optimiser = optimiser
        self._points = np.empty((steps + 1, problem.dimension))
        # What is quick to work out again is not kept, to save memory.
        self._keeps_measures = not problem.effort.is_slight
        self._values, self._gradient_norms = np.empty((2, steps + 1 if self._keeps_measures else 0))
        self._running_average = RunningAverage(problem, average, steps) if average else None

        self._states: list[object] = [None]
        """At each checkpoint."""
        is_costly = problem.step_effort(sampling).total >= _COSTLY_STEP
        self._checkpoint_every = 1 if is_costly else math.ceil(steps / _MOST_CHECKPOINTS)
        effort = problem.step_effort(sampling).total * optimiser.relative_effort
        self._has_slow_steps = optimiser.never_climbs and effort >= _SLOW_STEP
        self._found_sizes = array("d")
        self._infos: list[StepInfo | None] = []
        """Of every step, if they are too slow to replay."""
        self._latest_replay = Checkpoint(0, start)
        self._recent_updates: dict[int, Update] = {}

        self._walker = Walker(problem, optimiser, sampling, Checkpoint(0, start))
        self._taken: deque[_Taken] = deque()
        self._slice: Job[Cycle | None] | None = None
        can_repeat = optimiser.is_time_invariant and not sampling
        self._finder = CycleFinder(self._walker, comes_to_rest=optimiser.never_climbs) if can_repeat else None
        self._cycle: Cycle | None = None
        self._record(start[None])

    @property
    def done(self) -> bool:
        return self.stop is not None or self.has_ended or self.last == self.steps

    @property
    def points(self) -> Array:
        return self._points[: self.last + 1]

    @property
    def points_taken(self) -> Array:
        """`points`, and then the one that overflowed, if one did."""
        return self._points[: self.last + 2] if self._has_overflowed else self.points

    def values(self, steps: slice) -> Array:
        if self._keeps_measures:
            return self._values[: self.last + 1][steps]
        return self.problem.value(self.points[steps].T)

    def gradient_norms(self, steps: slice) -> Array:
        if self._keeps_measures:
            return self._gradient_norms[: self.last + 1][steps]
        return norm(self.problem.least_subgradient(self.points[steps].T))

    @property
    def found_sizes(self) -> Array:
        """The t of each of a line search's steps, until the ball came to rest."""
        return np.array(self._found_sizes[: self.last])

    @property
    def average_points(self) -> Array:
        assert self._running_average
        return self._running_average.points[: self.last + 1]

    @property
    def average_values(self) -> Array:
        assert self._running_average
        return self._running_average.values[: self.last + 1]

    def extend(self) -> None:
        """One short slice of work. It adds no step while a slow method is still thinking."""
        if self._cycle:
            self._go_round(self._cycle, self._slice_length())
            return
        if self._slice is None:
            self._slice = Job(self._taking_steps())
        halt: Stuck | Finished | None = None
        try:
            self._slice.run_until(0)
            if self._slice.done:
                self._cycle = self._slice.result
        except (Stuck, Finished) as raised:
            halt = raised.with_traceback(None)
        self._record_taken()
        if halt and not self.done:
            self.has_ended = isinstance(halt, Finished)
            self.stop = None if self.has_ended else Stop(Status.STUCK, str(halt))
        if self._slice.done or self.done:
            self._slice.cancel()
            self._slice = None

    def _most_evaluations(self, walker: Walker) -> int:
        """The running total at which its next slice must end."""
        cost = max(self.problem.rows, self.sampling.batch if self.sampling else 1)
        return walker.oracle.evaluations + _CALLS_IN_A_STEP * self._affordable_steps() * cost

    def _taking_steps(self) -> Work[Cycle | None]:
        most_evaluations = self._most_evaluations(self._walker)
        call = partial(_take_steps, self._walker, self._slice_length(), most_evaluations, self._finder, self._taken)
        return in_background(call) if self._has_slow_steps else self.optimiser.performing(call)

    def _affordable_steps(self) -> int:
        effort, batch = self.problem.effort, self.sampling.batch if self.sampling else 1
        return max(1, min(_LONGEST_SLICE // effort.formulas, _ROWS_IN_A_SLICE // max(effort.rows, batch)))

    def _slice_length(self) -> int:
        return max(1, min(self._affordable_steps(), _FIRST_SLICE + self.last, self.steps - self.last))

    def _go_round(self, cycle: Cycle, count: int) -> None:
        """The next steps, copied from the cycle."""
        turns, offsets = np.divmod(np.arange(self.last + 1, self.last + 1 + count) - cycle.first, cycle.period)
        before, after = self.evaluations.at(np.array([cycle.first, cycle.first + cycle.period]))
        self.evaluations.add(self.evaluations.at(cycle.first + offsets) + turns * (after - before))
        self._record(self._points[cycle.first + offsets])

    def _record_taken(self) -> None:
        taken = [self._taken.popleft() for _ in range(len(self._taken))]  # more may be arriving from the background
        if not taken:
            return
        points, states, totals, infos = zip(*taken, strict=True)
        if self.optimiser.never_climbs:
            self._found_sizes.extend(float(info.alpha) for info in infos)
        if self._has_slow_steps:
            self._infos += infos
        if self.optimiser.tells_steps:
            every = self._checkpoint_every
            self._states += states[-(self.last + 1) % every :: every]
        self.evaluations.add(np.array(totals))
        self._record(np.concatenate(points).reshape(len(points), -1))

    def _record(self, points: Array) -> None:
        rows = slice(self.last + 1, self.last + 1 + len(points))
        self._points[rows] = points
        if self._keeps_measures:
            self._values[rows], gradients = self.problem.value_and_gradient(points.T)
            self._gradient_norms[rows] = norm(
                self.problem.least_subgradient(points.T) if self.problem.has_prox else gradients
            )
        if self._running_average:
            self._running_average.add(rows.start, points)
        self.last = rows.stop - 1
        is_fine = in_play(points.T, self._reach) & np.isfinite(self.values(rows))
        if not is_fine.all():
            step = rows.start + int(is_fine.argmin())
            self.stop = diagnosis(self.problem, self._points[: step + 1], self.optimiser.why_undefined)
            self._has_overflowed = not np.isfinite(self._points[step]).all()
            self.last = step - 1 if self._has_overflowed else step

    @property
    def repeats_exactly(self) -> bool:
        """Whether the ball has already been round a cycle that it can never leave. A ball at rest may have."""
        return self._cycle is not None

    def sequel(self, count: int) -> Iterator[Array]:
        """The positions past the horizon, as rows, a slice at a time. For a pure method that hasn't stopped."""
        walker = Walker(self.problem, self.optimiser, self.sampling, self._walker.checkpoint)
        while count > 0:
            length = min(count, self._affordable_steps(), _SEQUEL_SLICE)
            taken: deque[_Taken] = deque()
            _take_steps(walker, length, self._most_evaluations(walker), None, taken)
            yield np.array([theta for theta, *_ in taken])
            count -= len(taken)

    def update(self, step: int) -> Update | None:
        """The step from this iterate. A method that tells its steps can be asked even for the one from its last."""
        if not self.optimiser.tells_steps or self.optimiser.why_not_on(self.problem):
            if step >= self.last:
                return None
            point = self._points[step]
            return Update(point, self._points[step + 1], self.problem.gradient(point), None)
        recent = self._recent_updates  # several panels ask for the same two, again and again
        recent[step] = recent.pop(step) if step in recent else self._replayed(step)
        if len(recent) > 2:
            del recent[next(iter(recent))]
        return recent[step]

    def _replayed(self, step: int) -> Update:
        step = self._cycle.equivalent(step) if self._cycle else step
        if step < len(self._infos) and (kept := self._infos[step]):
            return Update(self._points[step], self._points[step + 1], kept.gradient, kept)
        index, since = divmod(step, self._checkpoint_every)
        checkpoint = Checkpoint(step - since, self._points[step - since], self._states[index])
        if checkpoint.step < self._latest_replay.step <= step:
            checkpoint = self._latest_replay
        walker = Walker(self.problem, self.optimiser, self.sampling, checkpoint)
        *_, info = walker.walk(step + 1 - checkpoint.step)
        self._latest_replay = walker.checkpoint
        point = self._points[step]
        assert info
        true_gradient = info.sampled_gradient
        if self.sampling:
            differentiated = self.problem.smooth_part if self.optimiser.is_proximal else self.problem
            true_gradient = differentiated.gradient(point if info.look_ahead is None else info.look_ahead)
        return Update(point, walker.theta, true_gradient, info)
