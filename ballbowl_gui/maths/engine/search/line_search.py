"""What every line search is: a rule that says, after each trial, what to try next or what to accept.

The rule is arithmetic with no branches, so that it serves one ball and a swarm alike.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, TypeVar

import numpy as np

from ballbowl_gui.maths.arrays import Array, Numbers, Truths
from ballbowl_gui.maths.engine.oracle import Oracle
from ballbowl_gui.maths.engine.search.ray import Ray, Trial
from ballbowl_gui.maths.linear_algebra import dot

MOST_TRIALS = 1_000
"""In one step. A search that needs more has found no step."""


class Search(StrEnum):
    """The values are the names in lessons."""

    NONE = "none"
    EXACT = "exact"
    BACKTRACKING = "backtracking"
    WOLFE = "wolfe"


def steps_to_rest(dimension: int) -> int:
    """A searching ball that has stood still for so many will never move again.

    Conjugate gradient gets a second try by restarting, and coordinate descent gets one along each axis.
    """
    return max(2, dimension)


class Progress(Protocol):
    """A named tuple of all that a search has to remember between trials."""

    @property
    def t(self) -> Numbers:
        """The next to try. Once the search is over it is the step, which is 0 if none was found."""

    @property
    def is_over(self) -> Truths: ...


P = TypeVar("P", bound=Progress)
Record = TypeVar("Record")


class Found(NamedTuple):
    """All but `t` are known only for a lone ball."""

    t: Numbers
    trials: tuple[Trial, ...] = ()
    value: Numbers | None = None
    gradient: Array | None = None
    """Where the step lands, if a trial worked them out, so that the next step need not pay for them again."""


def _of_some(record: Record, balls: Array) -> Record:
    """With only these balls' entries in each of its arrays."""
    if isinstance(record, tuple):
        return type(record)(*(_of_some(each, balls) for each in record))  # type: ignore[arg-type]
    return record.take(balls, axis=-1) if isinstance(record, np.ndarray) else record  # type: ignore[return-value]


@dataclass(frozen=True)
class LineSearch(ABC, Generic[P]):
    """Its fields are its hyperparameters."""

    kind: ClassVar[Search]
    title: ClassVar[str]
    relative_effort = 10
    """Roughly how many trials a step takes, for cutting work into slices."""

    @abstractmethod
    def begin(self, problem: Oracle, ray: Ray, alpha: Numbers) -> P: ...

    @abstractmethod
    def after(self, ray: Ray, progress: P, trial: Trial) -> P: ...

    def evaluate(self, problem: Oracle, ray: Ray, progress: P) -> tuple[Trial, Array | None]:
        """The next trial, and the gradient there if it was worked out."""
        value, gradient = problem.value_and_gradient(ray.point(progress.t))
        return Trial(progress.t, value, -dot(gradient, ray.direction)), gradient

    def conflict(self) -> str:
        """Why its hyperparameters can't go together, if they can't."""
        return ""

    def run(self, problem: Oracle, ray: Ray, alpha: Numbers) -> Found:
        """A ball whose ray doesn't start downhill tries nothing, and stays where it is."""
        is_downhill: Any = (ray.start.slope < 0) & (ray.start.slope > -np.inf) & (ray.start.value < np.inf)
        if ray.theta.ndim > 1:
            return self._run_many(problem, ray, self.begin(problem, ray, alpha), is_downhill)
        return self._run_one(problem, ray, self.begin(problem, ray, alpha)) if is_downhill else Found(0.0)

    def _run_one(self, problem: Oracle, ray: Ray, progress: P) -> Found:
        trials, known = [], {}
        for _ in range(MOST_TRIALS):
            trial, gradient = self.evaluate(problem, ray, progress)
            trials.append(trial)
            known[trial.t] = trial.value, gradient
            progress = self.after(ray, progress, trial)
            if progress.is_over:
                return Found(progress.t, tuple(trials), *known.get(progress.t, ()))
        return Found(0.0, tuple(trials))

    def _run_many(self, problem: Oracle, ray: Ray, progress: P, is_searching: Array) -> Found:
        """Each round drops the balls that have finished, so that one long search doesn't cost the whole swarm."""
        steps, balls = np.zeros(len(is_searching)), np.arange(len(is_searching))
        for _ in range(MOST_TRIALS):
            if not is_searching.all():
                (kept,) = np.nonzero(is_searching)
                if not len(kept):
                    break
                balls, ray, progress = balls[kept], _of_some(ray, kept), _of_some(progress, kept)
            progress = self.after(ray, progress, self.evaluate(problem, ray, progress)[0])
            is_searching = np.logical_not(progress.is_over)
            steps[balls] = np.where(is_searching, 0.0, progress.t)
        return Found(steps)
