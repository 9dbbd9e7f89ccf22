"""Finds the step size with which a ball does best over a horizon.

The best is the one whose gap ends lowest or, of those that end equally low, gets there soonest. So that luck doesn't
count, a run's end is its worst gap in the last tenth of the horizon, and the worst at step sizes 1% to either side.
"""

import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice, pairwise, takewhile
from typing import NamedTuple

import numpy as np

from ballbowl_gui.jobs import Work, part_of
from ballbowl_gui.maths.analysis.classification import classifying
from ballbowl_gui.maths.analysis.destination import finding_destination
from ballbowl_gui.maths.analysis.measures import Measure
from ballbowl_gui.maths.analysis.outcome import Outcome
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
_PROMISING = 0.5
"""They are worth it if the gap there is under this share of that a decade in, or over this share of the first gap."""
_LONG_HORIZON = 2_000
"""Past it, a step's effort counts for more."""
_STRIDES = {4: (1,), 80: (8, 1), math.inf: (64, 8, 1)}
"""From each round's rung to its next, for steps of up to this effort. Many balls cost numpy little more than one."""
_LEADS = 3
"""The second of two rounds looks around so many of the first's best, in case one was lucky."""
_SAME_LEVEL = 1e-9
_LOWER, _SOONER = 0.99, 0.95
"""A change must bring the gap, or else the steps to reach it, under these shares of what they were."""
_MOST_CHECKS = 5


class StepSize(NamedTuple):
    """The hyperparameter to tune."""

    name: str
    default: float
    ceiling: float = math.inf
    """No larger value is tried."""


def _alpha(rung: int) -> float:
    return rounded(10 ** (rung / _RUNGS_IN_A_DECADE), 3)


def _rung(alpha: float) -> int:
    return round(_RUNGS_IN_A_DECADE * min(max(math.log10(alpha), -200), 200))


class _Ladder:
    """The rungs that have been tried, and how they compare."""

    def __init__(self, trials: Trials, present: float, is_noisy: bool, ceiling: float) -> None:
        self._top = _rung(ceiling)
        self._trials, self._present, self._is_noisy = trials, present, is_noisy
        self.gaps: dict[int, Array] = {}
        self.present_gaps: Array | None = None
        self._ends: dict[int, float] = {}

    def trying(self, rungs: Iterable[int]) -> Work[None]:
        """The present step size goes along with the first of them."""
        untried = sorted({rung for rung in rungs if rung <= self._top + 1} - self.gaps.keys())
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
        """The last step at which they are seen above this level, and the gap there."""
        (above,) = np.nonzero(gaps > self._blurred(level))
        return (int(self._trials.read_at[above[-1]]), float(gaps[above[-1]])) if len(above) else (0, 0.0)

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

    def is_promising(self, rung: int, inner: int) -> bool:
        """Whether there may be much to gain beyond this rung, which is better than one further in."""
        end = self._ends[rung]
        is_too_timid = rung > inner and end > _PROMISING * self._trials.first_gap
        return is_too_timid or end < _PROMISING * self._ends.get(inner, math.inf)

    def improvements(self) -> Iterable[int]:
        """The best first. Each has had both neighbours tried, and ranks above the present step size."""
        vetted = self.ranked(rung for rung in self.gaps if rung - 1 in self.gaps and rung + 1 in self.gaps)
        return filter(self._beats_present, takewhile(lambda rung: _alpha(rung) != self._present, vetted))

    def _beats_present(self, rung: int) -> bool:
        """Even at the very last step, it must be no worse."""
        gaps, present = self.gaps[rung], self.present_gaps
        assert present is not None
        end, present_end = self._ends[rung], float(self._end(present))
        if end >= _LOWER * self._trials.first_gap:  # for a ball that only climbs, standing still would be best
            return False
        if not self._is_noisy and gaps[-1] > self._blurred(present[-1]):
            return False
        if present_end > self._blurred(end):
            return end < _LOWER * present_end or self._has_levelled_off(gaps)
        is_as_low = end <= self._blurred(present_end)
        return is_as_low and self._arrival(gaps, end)[0] < _SOONER * self._arrival(present, end)[0]

    def _has_levelled_off(self, gaps: Array) -> bool:
        """As at a local minimum, whose own gap dwarfs what is left to gain."""
        ending = gaps[self._trials.is_in_ending]
        return len(ending) > 1 and bool(ending.max() <= self._blurred(ending.min()))


def _surveying(ladder: _Ladder, centre: int, stride: int) -> Work[None]:
    low, high = (centre - _BELOW) // stride * stride, (centre + _ABOVE) // stride * stride
    yield from ladder.trying(range(low, high + 1, stride))
    reach, decade = _ABOVE // stride * stride, _RUNGS_IN_A_DECADE // stride * stride
    for _ in range(_MOST_WIDENINGS):
        best = next(iter(ladder.ranked(ladder.gaps)), None)
        if best is None or (best <= low + stride and ladder.is_promising(best, best + decade)):
            low -= reach
        elif best >= high - stride and ladder.is_promising(best, best - decade):
            high += reach
        else:
            return
        yield from ladder.trying(range(low, high + 1, stride))


def _climbing(ladder: _Ladder, centre: int, strides: tuple[int, ...]) -> Work[None]:
    yield from part_of(_surveying(ladder, centre, strides[0]), 0, len(strides))
    for index, (wide, stride) in enumerate(pairwise(strides), 1):
        leads = ladder.ranked(ladder.gaps)[: _LEADS if len(strides) == 2 else 1]
        around = (lead + offset for lead in leads for offset in range(-wide, wide + 1, stride))
        yield from part_of(ladder.trying(around), index, len(strides))


def _running(problem: Problem, config: RunConfig, steps: int) -> Work[Outcome]:
    run = config.run(problem, steps)
    while not run.done:
        run.extend()
        yield 0.0
    return (yield from classifying(run))


def _is_no_worse(outcome: Outcome, before: Outcome) -> bool:
    """The trials read only J, now and then. A ball must also head for a minimum, and end no further from it."""
    if outcome.has_failed or outcome.minimum is None:
        return False
    if before.has_failed or before.minimum is not outcome.minimum or outcome.run.sampling or outcome.run.average:
        return True
    distance, was = (each.error_at(Measure.DISTANCE, each.last) for each in (outcome, before))
    return bool(distance <= max(was, outcome.tolerance))


def finding_goal(problem: Problem, config: RunConfig) -> Work[Minimum | None]:
    """The lowest of the marked minima, and of any other that the ball's start leads down to."""
    start = np.array(config.start)
    own = (yield from finding_destination(problem, start)) if np.isfinite(problem.value(start)) else None
    return min(filter(None, (*problem.minima[:1], own)), key=lambda each: each.value, default=None)


def finding_best_alpha(
    problem: Problem, config: RunConfig, step_size: StepSize, steps: int, goal: Minimum
) -> Work[float | None]:
    """None if nothing does better than the value that it has."""
    name, default, ceiling = step_size
    trials = Trials(problem, config, name, steps, goal)
    ladder = _Ladder(trials, float(config.method.value_of(name)), is_noisy=config.sampling is not None, ceiling=ceiling)
    effort = max(config.effort(problem) * trials.seeds, problem.effort.total) * max(1, steps / _LONG_HORIZON)
    strides = next(each for most, each in _STRIDES.items() if effort <= most)
    yield from _climbing(ladder, _rung(default), strides)
    finalists = list(islice(ladder.improvements(), _MOST_CHECKS))
    if not finalists:
        return None
    before = yield from _running(problem, config, steps)
    for rung in finalists:
        retuned = replace(config, method=config.method.tuned({name: np.float64(_alpha(rung))}))
        if _is_no_worse((yield from _running(problem, retuned, steps)), before):
            return _alpha(rung)
    return None
