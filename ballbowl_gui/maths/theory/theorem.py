"""A theorem: hypotheses that are checked in code, the lines and the sentence that follow, and a source."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from ballbowl_gui.maths.analysis.measures import Measure
from ballbowl_gui.maths.analysis.outcome import Outcome
from ballbowl_gui.maths.analysis.rates import Rate
from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.engine.run import Run
from ballbowl_gui.maths.engine.search.line_search import Search
from ballbowl_gui.maths.engine.step_rules import StepRule, planned_factors
from ballbowl_gui.maths.problem import Minimum, Problem
from ballbowl_gui.maths.theory.proof import Proof


class LineKind(StrEnum):
    """The values are the words on labels and in traces."""

    BOUND = "bound"
    """Never exceeded."""
    SLOPE = "slope"
    """The eventual steepness, anchored on the measured tail."""
    MEAN = "mean"
    """The expectation over the noise."""
    FLOOR = "floor"
    """The level at which noise holds the mean."""
    CYCLE = "final cycle"
    """The level at which a ball ends up hopping. It may pass under it first."""
    EXACT = "exact"
    """The error itself, worked out without running the method."""

    @property
    def is_level(self) -> bool:
        return self in (LineKind.FLOOR, LineKind.CYCLE)


@dataclass(frozen=True)
class Line:
    kind: LineKind
    measure: Measure
    at: Callable[[Array], Array]
    """Its height after k steps, for an array of k as floats."""
    text: str
    rate: Rate
    open_ended: bool = True
    """False if it rests on something measured or is tabulated, and so says nothing past the horizon."""

    @property
    def label(self) -> str:
        return f"{self.kind} {self.text}"


def tabulated(heights: Array) -> Callable[[Array], Array]:
    """The `at` of a line that has been worked out step by step from k = 0. It is NaN past the last height."""
    padded = np.append(heights, np.nan)
    return lambda k: padded[np.minimum(k, len(heights)).astype(int)]


class Milestone(NamedTuple):
    """A step that the error panels mark on a ball's curve."""

    step: int
    text: str


class Theory(NamedTuple):
    """Lines to draw, and one sentence on what they promise or why there are none."""

    lines: tuple[Line, ...]
    sentence: str

    def without(self, measure: Measure) -> "Theory":
        return Theory(tuple(line for line in self.lines if line.measure != measure), self.sentence)

    @property
    def has_bound(self) -> bool:
        return any(line.kind is LineKind.BOUND for line in self.lines)

    def first(self, measure: Measure, kind: LineKind | None = None) -> Line | None:
        return next((line for line in self.lines if line.measure == measure and kind in (None, line.kind)), None)


class Extra(StrEnum):
    """What a run may have beyond its method's plain rule. A hyperparameter's is named for it."""

    CLIP = "clip"
    WEIGHT_DECAY = "weight_decay"
    DAMPING = "damping"
    PROX = "prox"
    """The problem has a lasso or a constraint."""


@dataclass(frozen=True)
class Case:
    """What a theorem is applied to: a run, how its method was set, and what has been proved of J where it goes."""

    outcome: Outcome
    hyperparameters: Mapping[str, float]
    step_rule: StepRule | None
    proof: Proof | None = None
    search: Search = Search.NONE
    extras: frozenset[Extra] = frozenset()

    @property
    def minimum(self) -> Minimum:
        """The ball's own. It must have one."""
        assert self.outcome.minimum
        return self.outcome.minimum

    @property
    def run(self) -> Run:
        return self.outcome.run

    @property
    def problem(self) -> Problem:
        return self.outcome.run.problem

    @property
    def alpha(self) -> float:
        return self.hyperparameters["alpha"]

    @property
    def planned_alphas(self) -> Array | None:
        """The size of each step to the horizon. None if that is not known beforehand."""
        factors = planned_factors(self.step_rule, self.run.steps) if self.step_rule else None
        return None if factors is None else self.alpha * factors

    @property
    def beta(self) -> float:
        """The momentum, which is 0 for a method that has none."""
        return self.hyperparameters.get("beta", 0.0)

    @property
    def first_distance(self) -> float:
        """R"""
        return self.outcome.error_at(Measure.DISTANCE, 0)


Hypothesis = Callable[[Case], bool]
Conclusion = Callable[[Case], Theory | None]
"""None if the run turns out to show too little for a line."""


@dataclass(frozen=True)
class Theorem:
    hypotheses: tuple[Hypothesis, ...]
    conclusion: Conclusion
    source: str
    """Where it is proved. "Below" means in the conclusion's docstring."""
    needs_minimum: bool = True
    needs_proof: bool = False
    """Whether its conclusion reads `Case.proof`. One is sought for any run that meets its other hypotheses."""
    allows: frozenset[Extra] = frozenset()
    """It says nothing of a run that has any other."""

    def admits(self, case: Case) -> bool:
        if case.extras - self.allows:
            return False
        if self.needs_minimum and case.outcome.minimum is None:
            return False
        return all(holds(case) for holds in self.hypotheses)

    def applied_to(self, case: Case) -> Theory | None:
        return self.conclusion(case) if self.admits(case) else None


def theorem(
    *hypotheses: Hypothesis,
    source: str,
    needs_minimum: bool = True,
    needs_proof: bool = False,
    allows: Iterable[Extra] = (),
) -> Callable[[Conclusion], Theorem]:
    """Decorates a conclusion."""
    return lambda conclusion: Theorem(hypotheses, conclusion, source, needs_minimum, needs_proof, frozenset(allows))


def combined(theorems: Iterable[Theorem], case: Case) -> Theory | None:
    """The lines of all that apply. The first that does gives the sentence, and the lines that the panels draw."""
    found = [theory for each in theorems if (theory := each.applied_to(case))]
    if not found:
        return None
    return Theory(tuple(line for theory in found for line in theory.lines), found[0].sentence)
