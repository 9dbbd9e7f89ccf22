"""What is known of one ball's run."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ballbowl_gui.jobs import Work
from ballbowl_gui.maths.analysis.classification import confirming
from ballbowl_gui.maths.analysis.last_steps import last_clear_step
from ballbowl_gui.maths.analysis.measures import Measure
from ballbowl_gui.maths.analysis.outcome import Outcome
from ballbowl_gui.maths.arrays import FloatOrArray
from ballbowl_gui.maths.engine.stops import Status
from ballbowl_gui.maths.optimisers.config import RunConfig
from ballbowl_gui.maths.optimisers.method import ALPHA
from ballbowl_gui.maths.optimisers.parts import Beat
from ballbowl_gui.maths.theory.comparison import Comparison, compared
from ballbowl_gui.maths.theory.proof import Proof
from ballbowl_gui.maths.theory.stability import felt_curvature, stability_limit
from ballbowl_gui.maths.theory.theorem import LineKind, Milestone, Theory
from ballbowl_gui.model.paths import PlotPath
from ballbowl_gui.model.walkthrough import beats_of

_FURTHEST_PROMISE = 10**12


@dataclass(frozen=True, eq=False)
class Result:
    """It is replaced, never changed, so a picture can be cached on it."""

    config: RunConfig
    outcome: Outcome
    path: PlotPath
    proof: Proof | None = None
    _rates: dict[Measure, Comparison] = field(default_factory=dict)

    def checking(self) -> Work["Result"]:
        """With all that takes too long to find out during a drag. It is this very result if that adds nothing."""
        outcome = yield from confirming(self.outcome)
        proof = yield from self.config.method.proving(outcome)
        return self if outcome is self.outcome and proof is None else Result(self.config, outcome, self.path, proof)

    def evaluations_at(self, steps: FloatOrArray) -> FloatOrArray:
        """The evaluations made by then. They need not be the same number at every step."""
        counts = self.outcome.run.evaluations.at(steps)
        return counts if isinstance(steps, np.ndarray) else float(counts)

    @cached_property
    def last_useful_step(self) -> int:
        """Past it the ball is at its minimum to rounding, or stuck, and its evaluations buy nothing."""
        outcome = self.outcome
        if outcome.status is Status.STUCK:
            return min(outcome.since + 1, outcome.run.steps)
        has_arrived = outcome.status is Status.CONVERGED and not self.config.average
        return last_clear_step(outcome) + 1 if has_arrived else outcome.run.steps

    @property
    def gap_measure(self) -> Measure:
        """The gap that this ball is judged by."""
        return Measure.AVERAGE_GAP if self.config.average else Measure.GAP

    @property
    def final_error(self) -> float:
        """That gap at the last step; or the gradient's norm, where there is no minimum to measure to."""
        outcome = self.outcome
        measure = self.gap_measure if outcome.minimum else Measure.GRADIENT
        error = outcome.error_at(measure, outcome.last)
        return 0.0 if -outcome.floor(measure) <= error < 0 else error

    @cached_property
    def seeks_proof(self) -> bool:
        return self.config.method.seeks_proof(self.outcome)

    @property
    def awaits_proof(self) -> bool:
        return self.seeks_proof and not self.proof

    @property
    def constants(self) -> Proof | None:
        """The curvatures that are proved where this ball goes, or else those that hold everywhere."""
        if self.proof and self.proof.smooth:
            return self.proof
        return Proof.from_class(self.outcome.run.problem.smooth_part.function_class)

    @cached_property
    def theory(self) -> Theory:
        return self.config.method.theory(self.outcome, self.proof)

    @cached_property
    def milestone(self) -> Milestone | None:
        return self.config.method.milestone(self.outcome)

    def rates(self, measure: Measure) -> Comparison:
        """Of an averaging ball, the gap is the average's."""
        measure = self.gap_measure if measure == Measure.GAP else measure
        if measure not in self._rates:
            self._rates[measure] = compared(self.outcome, self.theory, measure)
        return self._rates[measure]

    @cached_property
    def gap_rates(self) -> Comparison:
        """Those of the gap that this ball is judged by, whatever the theory says of other measures."""
        lines = tuple(line for line in self.theory.lines if line.measure == self.gap_measure)
        return compared(self.outcome, self.theory._replace(lines=lines), self.gap_measure)

    @cached_property
    def factor(self) -> float:
        """The measured factor per step, as the tuning map measures it."""
        return (
            float("inf")
            if self.outcome.run.stop and self.outcome.has_failed
            else self.outcome.measured_factor(Measure.DISTANCE)
        )

    @cached_property
    def stability_limit(self) -> float | None:
        """The α from which the ball can't settle at its own minimum, if theory gives one. It is 0 if no α will do."""
        method, minimum = self.config.method, self.outcome.minimum
        if not (method.recurrence and self.config.is_plain and minimum and minimum.curvature):
            return None
        alpha, beta = method.value_of("alpha"), method.hyperparameter_values.get("beta", 0.0)
        limit = stability_limit(method.recurrence, beta, felt_curvature(self.outcome))
        has_landed_exactly = self.outcome.status is Status.CONVERGED and alpha >= limit
        return None if has_landed_exactly else limit

    @property
    def telling_alphas(self) -> tuple[float, ...]:
        """Step sizes, such as the edge of stability, that this ball's must not be rounded across in print."""
        return self.config.method.telling_values(ALPHA.name, self.outcome.minimum)

    def beats(self, step: int) -> list[Beat]:
        """The walk-through of the step from this iterate."""
        return beats_of(self.config.method, self.outcome.run, step, self.telling_alphas)

    def step_reaching(self, target: float) -> int | None:
        (steps,) = np.nonzero(abs(self.outcome.errors(self.gap_measure)) <= target)
        return int(steps[0]) if len(steps) else None

    def step_promising(self, target: float) -> int | None:
        """The first step at which the bound on the gap is at most the target, past the horizon if need be."""
        line = self.theory.first(self.gap_measure, LineKind.BOUND)
        if not line:
            return None
        low, high = 0, _FURTHEST_PROMISE if line.open_ended else self.outcome.run.steps
        while True:
            steps = np.unique(np.rint(np.append(low, np.geomspace(max(low, 1), high, 200))))
            (met,) = np.nonzero(line.at(steps) <= target * (1 + 1e-12))
            if not len(met):
                return None
            low, high = int(steps[max(met[0] - 1, 0)]), int(steps[met[0]])
            if high - low <= 1:
                return high
