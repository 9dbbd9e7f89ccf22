"""Races one ball at many step sizes, and keeps how far J is from its minimum along the way."""

from functools import cached_property

import numpy as np

from ballbowl_gui.jobs import Work, part_of
from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.engine.averages import Average
from ballbowl_gui.maths.ensembles.ensemble import Ensemble, groups
from ballbowl_gui.maths.optimisers.config import RunConfig
from ballbowl_gui.maths.optimisers.method import AlphaUnit
from ballbowl_gui.maths.problem import Minimum, Problem

SEEDS = 16
"""A noisy ball's gap is the mean over so many, from the scene's own on."""
ENDING = 0.1
"""The last share of the horizon, by all of which a run's end is judged."""
_READINGS, _NOISY_READINGS = (400, 64), (12, 12)
"""The most steps at which J is read, before the ending and in it. Beside a batch's step, J over all rows is dear."""
_ABOVE_FLOOR, _LOST_DIGITS = 30, 1e-20
"""A gap is rounding within this many floors, or at this share of the first gap, where a slow ball may stall."""
_UNDERSHOOT = 1e-9
"""A singular minimum is found only roughly, so a ball may get under it by this share of the first gap."""
_NEIGHBOURS = 3
"""The race is over once so many step sizes in a row have arrived, as then it is no fluke."""


class Trials:
    """`name` is that of the hyperparameter that is varied."""

    def __init__(self, problem: Problem, config: RunConfig, name: str, steps: int, minimum: Minimum) -> None:
        self._problem, self._config, self._name, self._steps, self._minimum = problem, config, name, steps, minimum
        self._start = np.array(config.start)[:, None]
        self.seeds = SEEDS if config.sampling else 1
        before, within = _NOISY_READINGS if config.sampling else _READINGS
        first = max(1, steps - int(ENDING * steps))
        ending = np.unique(np.linspace(first, steps, within).round())
        self.read_at = np.union1d(np.geomspace(1, first, before).round(), ending).astype(int)
        """The steps that the rows of a result stand for."""
        self.is_in_ending = self.read_at >= first

    @cached_property
    def first_gap(self) -> float:
        return abs(float(self._problem.value(self._start)[0]) - self._minimum.value)

    @cached_property
    def rounding(self) -> float:
        """A gap under this is as good as 0."""
        floor = _ABOVE_FLOOR * max(self._minimum.gap_floor, self._problem.value_rounding)
        return max(floor, _LOST_DIGITS * self.first_gap) if np.isfinite(self.first_gap) else floor

    @property
    def _stays_once_there(self) -> bool:
        """An adaptive method's steps grow again as it forgets its gradients, and a warm-up's grow anyway."""
        method = self._config.method
        is_steady = method.is_time_invariant and method.alpha_unit is not AlphaUnit.LENGTH
        return is_steady and not (self._config.sampling or self._config.average)

    def racing(self, alphas: Array) -> Work[Array]:
        """The gaps, with a column for each of the step sizes, which are in order. One that fails has ∞ from then on."""
        some = list(groups(len(alphas), self._config.effort(self._problem) * self.seeds))
        columns = []
        for index, group in enumerate(some):
            columns.append((yield from part_of(self._racing_together(alphas[group]), index, len(some))))
        return np.hstack(columns)

    def _ensemble(self, alphas: Array) -> Ensemble:
        sampling, count = self._config.sampling, len(alphas) * self.seeds
        seeds = sampling.seed + np.arange(count) % self.seeds if sampling else None
        values = {self._name: alphas.repeat(self.seeds)}
        return Ensemble(self._problem, self._config, self._start.repeat(count, axis=1), seeds, values)

    def _reading(self, points: Array, before: Array, progress: float) -> Work[Array]:
        """A rule that has no step to take from the minimum itself has still arrived."""
        values = []
        for group in groups(points.shape[1], self._problem.effort.total):
            values.append(self._problem.value(points[:, group]))
            if not self._problem.effort.is_slight:
                yield progress
        excess = np.concatenate(values) - self._minimum.value
        # Far under the minimum, a ball is falling off a surface that has no bottom.
        gaps = np.maximum(np.maximum(excess, -excess - _UNDERSHOOT * self.first_gap), 0)
        gaps = gaps.reshape(-1, self.seeds).mean(axis=1)
        is_lost = ~np.isfinite(gaps) | (before == np.inf)
        return np.where(is_lost, np.where(before <= self.rounding, before, np.inf), gaps)

    def _is_decided(self, gaps: Array) -> bool:
        """From the rows so far: whether no more steps could change which is best."""
        if (gaps[-1] == np.inf).all():
            return True
        if not self._stays_once_there:
            return False
        halfway = np.searchsorted(self.read_at, self.read_at[len(gaps) - 1] // 2)
        have_arrived = np.maximum(gaps[halfway], gaps[-1]) <= self.rounding
        return bool(np.convolve(have_arrived, np.ones(_NEIGHBOURS)).max() == _NEIGHBOURS)

    def _racing_together(self, alphas: Array) -> Work[Array]:
        ensemble, average = self._ensemble(alphas), self._config.average
        gaps, latest = np.empty((len(self.read_at), len(alphas))), np.full(len(alphas), np.finfo(float).max)
        previous, weighted_sum, total_weight = self._start.repeat(len(alphas) * self.seeds, axis=1), 0.0, 0
        step = row = 0
        while step < self._steps:
            for points in (yield from ensemble.advancing(self._steps - step)):
                step += 1
                if average:  # which is over the iterates before this one
                    weight = step if average is Average.WEIGHTED else 1
                    weighted_sum, total_weight = weighted_sum + weight * previous, total_weight + weight
                    previous = points
                if step == self.read_at[row]:
                    judged = np.divide(weighted_sum, total_weight) if average else points
                    latest = gaps[row] = yield from self._reading(judged, latest, step / self._steps)
                    row += 1
            if row and self._is_decided(gaps[:row]):
                gaps[row:] = latest
                break
            yield step / self._steps
        return gaps
