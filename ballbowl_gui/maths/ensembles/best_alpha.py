"""Finds the step size with which a ball does best over a horizon.

The best is the one whose gap ends lowest or, of those that end equally low, gets there soonest. So that luck doesn't
count, a run's end is its worst gap in the last tenth of the horizon, and the worst at step sizes 1% to either side.
"""

import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice, pairwise

import numpy as np

from ballbowl_gui.jobs import Work, part_of
from ballbowl_gui.maths.analysis.classification import classifying
from ballbowl_gui.maths.analysis.destination import finding_destination
from ballbowl_gui.maths.arrays import Array, rounded
from ballbowl_gui.maths.ensembles.trials import Trials
from ballbowl_gui.maths.optimisers.config import RunConfig
from ballbowl_gui.maths.problem import Minimum, Problem

_RUNGS_IN_A_DECADE = 200
"""The step sizes that are tried are rungs of a ladder, each about 1% above the last."""
_BELOW, _ABOVE = 4 * _RUNGS_IN_A_DECADE, 3 * _RUNGS_IN_A_DECADE
"""How far from the method's default the first round reaches."""
_MOST_WIDENINGS = 3
"""By `_ABOVE` each, if the best is at an end."""
_STRIDES = {4: (1,), 80: (8, 1), math.inf: (64, 8, 1)}
"""From each round's rung to its next, for steps of up to this effort. Many balls cost numpy little more than one."""
_LEADS = 3
"""The second of two rounds looks around so many of the first's best, in case one was lucky."""
_SAME_LEVEL = 1e-9
_WORTHWHILE = 0.99
"""A gap must fall under this share of what it was, for a step size to be changed on its account."""
_MOST_CHECKS = 5


def _alpha(rung: int) -> float:
    return rounded(10 ** (rung / _RUNGS_IN_A_DECADE), 3)


def _rung(alpha: float) -> int:
    return round(_RUNGS_IN_A_DECADE * min(max(math.log10(alpha), -200), 200))


class _Ladder:
    """The rungs that have been tried, and how they compare."""

    def __init__(self, trials: Trials, present: float, is_noisy: bool) -> None:
        self._trials, self._present, self._is_noisy = trials, present, is_noisy
        self.gaps: dict[int, Array] = {}
        self.present_gaps: Array | None = None
        self._ends: dict[int, float] = {}

    def trying(self, rungs: Iterable[int]) -> Work[None]:
        """The present step size goes along with the first of them."""
        untried = sorted(set(rungs) - self.gaps.keys())
        alphas = np.unique([*map(_alpha, untried), *([self._present] if self.present_gaps is None else [])])
        if not len(alphas):
            return
        gaps = yield from self._trials.racing(alphas)
        column, ends = {alpha: index for index, alpha in enumerate(alphas.tolist())}, self._end(gaps)
        for rung in untried:
            index = column[_alpha(rung)]
            self.gaps[rung], self._ends[rung] = gaps[:, index], float(ends[index])
        if self.present_gaps is None:
            self.present_gaps = gaps[:, column[self._present]]

    def _end(self, gaps: Array) -> Array:
        """Over many seeds there is no lucky dip, and the mean is the steadier figure."""
        ending = gaps[self._trials.is_in_ending]
        end: Array = ending.mean(axis=0) if self._is_noisy else ending.max(axis=0)
        return end

    def _blurred(self, level: float) -> float:
        """The highest gap that can't be told from this one."""
        return level * (1 + _SAME_LEVEL) + self._trials.rounding

    def _arrival(self, gaps: Array, level: float) -> tuple[int, float]:
        """The reading from which they stay at this level, and the gap just before it."""
        (above,) = np.nonzero(gaps > self._blurred(level))
        return (int(above[-1]) + 1, float(gaps[above[-1]])) if len(above) else (0, 0.0)

    def ranked(self, rungs: Iterable[int]) -> list[int]:
        """The best first, and none that fails. Of equals, the nearest to the present step size comes first."""
        ends = {rung: max(self._ends.get(rung + side, 0.0) for side in (-1, 0, 1)) for rung in rungs}
        level = min(ends.values(), default=math.inf)
        present = _rung(self._present) if self._present > 0 else 0

        def merit(rung: int) -> tuple[float, ...]:
            if ends[rung] > self._blurred(level):
                return ends[rung], abs(rung - present)
            return level, *self._arrival(self.gaps[rung], level), abs(rung - present)

        return sorted((rung for rung, end in ends.items() if end < math.inf), key=merit)

    def is_vetted(self, rung: int) -> bool:
        return rung - 1 in self.gaps and rung + 1 in self.gaps

    def beats_present(self, rung: int) -> bool:
        """Even at the very last step, it must be no worse."""
        gaps, present = self.gaps[rung], self.present_gaps
        assert present is not None
        end, present_end = self._ends[rung], float(self._end(present))
        if not self._is_noisy and gaps[-1] > self._blurred(present[-1]):
            return False
        if present_end > self._blurred(end):
            return end < _WORTHWHILE * present_end or self._has_levelled_off(gaps)
        is_as_low = end <= self._blurred(present_end)
        return is_as_low and self._arrival(gaps, end)[0] < self._arrival(present, end)[0]

    def _has_levelled_off(self, gaps: Array) -> bool:
        """As at a local minimum, whose own gap dwarfs what is left to gain."""
        ending = gaps[self._trials.is_in_ending]
        return len(ending) > 1 and bool(ending.max() <= self._blurred(ending.min()))


def _surveying(ladder: _Ladder, centre: int, stride: int) -> Work[None]:
    low, high = (centre - _BELOW) // stride * stride, (centre + _ABOVE) // stride * stride
    yield from ladder.trying(range(low, high + 1, stride))
    reach = _ABOVE // stride * stride
    for _ in range(_MOST_WIDENINGS):
        best = next(iter(ladder.ranked(ladder.gaps)), low)  # if all fail, they are all too bold
        if best > high - 2 * stride:
            high += reach
        elif best < low + 2 * stride:
            low -= reach
        else:
            return
        yield from ladder.trying(range(low, high + 1, stride))


def _climbing(ladder: _Ladder, centre: int, strides: tuple[int, ...]) -> Work[None]:
    yield from part_of(_surveying(ladder, centre, strides[0]), 0, len(strides))
    for index, (wide, stride) in enumerate(pairwise(strides), 1):
        leads = ladder.ranked(ladder.gaps)[: _LEADS if len(strides) == 2 else 1]
        around = (lead + offset for lead in leads for offset in range(-wide, wide + 1, stride))
        yield from part_of(ladder.trying(around), index, len(strides))


def _ends_well(problem: Problem, config: RunConfig, steps: int) -> Work[bool]:
    """The trials read J only now and then, and know nothing of where a ball is heading."""
    run = config.run(problem, steps)
    while not run.done:
        run.extend()
        yield 0.0
    outcome = yield from classifying(run)
    return not outcome.has_failed and outcome.minimum is not None


def finding_goal(problem: Problem, config: RunConfig) -> Work[Minimum | None]:
    """The lowest of the marked minima, and of any other that the ball's start leads down to."""
    start = np.array(config.start)
    own = (yield from finding_destination(problem, start)) if np.isfinite(problem.value(start)) else None
    return min(filter(None, (*problem.minima[:1], own)), key=lambda each: each.value, default=None)


def finding_best_alpha(
    problem: Problem, config: RunConfig, name: str, default: float, steps: int, goal: Minimum
) -> Work[float | None]:
    """`name` is the step size's. None if nothing does better than the value that it has."""
    trials = Trials(problem, config, name, steps, goal)
    ladder = _Ladder(trials, float(config.method.value_of(name)), is_noisy=config.sampling is not None)
    effort = max(config.effort(problem) * trials.seeds, problem.effort.total)
    strides = next(each for most, each in _STRIDES.items() if effort <= most)
    yield from _climbing(ladder, _rung(default), strides)
    vetted = ladder.ranked(filter(ladder.is_vetted, ladder.gaps))
    for rung in islice(filter(ladder.beats_present, vetted), _MOST_CHECKS):
        retuned = replace(config, method=config.method.tuned({name: np.float64(_alpha(rung))}))
        if (yield from _ends_well(problem, retuned, steps)):
            return _alpha(rung)
    return None
