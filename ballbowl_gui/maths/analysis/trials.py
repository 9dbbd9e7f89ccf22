"""One step's line search, gone over again: what it made of each trial, and J along its ray."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ballbowl_gui.jobs import Work
from ballbowl_gui.maths.analysis.taylor import in_slices
from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.engine.oracle import Oracle
from ballbowl_gui.maths.engine.search.ray import Ray, Trial
from ballbowl_gui.maths.engine.update import Update
from ballbowl_gui.maths.problem import Problem

_FURTHEST_IN_VIEW = 8.5
"""In multiples of the step. That holds three halvings, and leaves the step itself large enough to see."""
_CLEAR_OF_ROUNDING = 1e4
"""A fall of fewer roundings than this would make a ragged curve, so there the slopes are consulted too."""


class Verdict(Enum):
    """The values are what a trial is called."""

    ACCEPTED = "accepted"
    UNDEFINED = "undefined"
    OVER_THE_LINE = "over the line"
    STEEP = "still too steep"
    RISING_STEEPLY = "rising too steeply"
    TOO_SHORT = "too short to count"
    NO_SLOPE = "without a slope"
    FALLING = "still falling"
    RISING = "rising"
    HIGHER = "past a dip"


class Tried(NamedTuple):
    number: int
    """From 1."""
    t: float
    change: float
    """In J from t = 0, as the search judged it."""
    slope: float
    verdict: Verdict


class Profile(NamedTuple):
    """J along the ray."""

    t: Array
    change: Array
    is_acceptable: Array
    """Whether the search's conditions hold there. It is never so for an exact search, which has none."""


@dataclass(frozen=True)
class Searched:
    problem: Problem
    ray: Ray
    trials: tuple[Trial, ...]
    t: float
    """The step, or 0 if none was found."""
    c1: float | None
    c2: float | None
    """Each is None if the search has no such condition."""

    @classmethod
    def of(cls, problem: Problem, update: Update, hyperparameters: Mapping[str, float]) -> "Searched | None":
        """None if the step had no search."""
        info = update.info
        if not (info and info.trials):
            return None
        start, *trials = info.trials
        ray = Ray.of(Oracle(problem, None), update.point, start.value, info.gradient, info.direction.vector)
        return cls(problem, ray, tuple(trials), float(info.alpha), hyperparameters.get("c1"), hyperparameters.get("c2"))

    @property
    def slope(self) -> float:
        """dJ/dt at t = 0."""
        return float(self.ray.start.slope)

    def _objection(self, trial: Trial, lowest: Trial) -> Verdict:
        """Why a trial is not the step. `lowest` is the furthest before it at which J was still falling."""
        if trial.t <= self.ray.finest:
            return Verdict.TOO_SHORT
        if not np.isfinite(trial.value):
            return Verdict.UNDEFINED
        if self.c1 is not None and not self.ray.meets_armijo(trial, self.c1):
            return Verdict.OVER_THE_LINE
        if np.isnan(trial.slope):
            return Verdict.NO_SLOPE
        if self.c2 is not None:
            return Verdict.STEEP if trial.slope < 0 else Verdict.RISING_STEEPLY
        if trial.slope > 0:
            return Verdict.RISING
        return Verdict.FALLING if self.ray.rise(lowest, trial) <= 0 else Verdict.HIGHER

    @cached_property
    def tried(self) -> tuple[Tried, ...]:
        taken = max((index for index, trial in enumerate(self.trials) if trial.t == self.t > 0), default=None)
        tried, lowest = [], self.ray.start
        for index, trial in enumerate(self.trials):
            verdict = Verdict.ACCEPTED if index == taken else self._objection(trial, lowest)
            lowest = trial if verdict is Verdict.FALLING else lowest
            change = self.ray.rise(self.ray.start, trial)
            tried.append(Tried(index + 1, float(trial.t), float(change), float(trial.slope), verdict))
        return tuple(tried)

    @property
    def accepted(self) -> Tried | None:
        return next((each for each in self.tried if each.verdict is Verdict.ACCEPTED), None)

    @property
    def is_bottomless(self) -> bool:
        """Whether it took its step because J seemed to fall for ever."""
        return bool(self.accepted and self.ray.is_bottomless_at(self.trials[self.accepted.number - 1]))

    @cached_property
    def reach(self) -> float:
        """The furthest trial that one picture can hold along with the step; or the first, if there is no step."""
        if not self.accepted:
            return self.tried[0].t if self.tried else 0.0
        return max(each.t for each in self.tried if each.t <= _FURTHEST_IN_VIEW * self.t)

    def profile(self, ts: Array) -> Work[Profile]:
        """At these t, which rise from 0."""
        ray, problem = self.ray, self.problem
        is_blurred = -self.slope * ts.max() < _CLEAR_OF_ROUNDING * ray.rounding
        needs_slopes = self.c2 is not None or is_blurred
        values, slopes = [], []
        for some in in_slices(ts, problem):
            points = ray.theta[:, None] - some * ray.direction[:, None]
            value, gradient = problem.value_and_gradient(points) if needs_slopes else (problem.value(points), None)
            values.append(value)
            slopes.append(np.full(len(some), np.nan) if gradient is None else -ray.direction @ gradient)
            yield 0.0
        columns = ts, np.concatenate(values), np.concatenate(slopes)
        along = Trial(*columns)
        is_acceptable = np.zeros(len(ts), dtype=bool)
        if self.c1 is not None:
            is_acceptable = ray.meets_armijo(along, self.c1) & np.isfinite(along.value)
        if self.c2 is not None:
            is_acceptable &= np.abs(along.slope / self.slope) <= self.c2
        change = columns[1] - ray.start.value
        if is_blurred and np.isfinite(change).all():  # a little at a time, as the ray may cross a kink
            rises = ray.rise(Trial(*(each[:-1] for each in columns)), Trial(*(each[1:] for each in columns)))
            change = np.append(0.0, np.cumsum(rises))
        return Profile(ts, change, is_acceptable)
