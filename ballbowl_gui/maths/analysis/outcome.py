"""How a run ends, and its errors measured from there. `classification.py` decides it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ballbowl_gui.maths import wording
from ballbowl_gui.maths.analysis import rates
from ballbowl_gui.maths.analysis.measures import Measure
from ballbowl_gui.maths.arrays import EPS, Array
from ballbowl_gui.maths.engine.run import Run
from ballbowl_gui.maths.engine.stops import Status
from ballbowl_gui.maths.linear_algebra import norm
from ballbowl_gui.maths.problem import Minimum, Problem

_QUADRATIC_RANGE = 0.25
"""How far the curvatures at a ball may be from those at its minimum, as a share of them."""
_LEAST_FLOOR = 1e-300
FIT_STALL_MARGIN = 0.2
"""A fit keeps its own margin above the floor, which covers any ordinary stall."""


def tolerance(problem: Problem) -> float:
    """The distance under which a ball counts as there."""
    domain = problem.domain
    return max(1e-6 * min(1.0, domain.scale), 1e-11 * float(np.abs([domain.low, domain.high]).max()))


@dataclass(frozen=True)
class Outcome:
    """A run as it stood when this was made: until it is done, errors are measured to the best minimum."""

    run: Run
    last: int
    done: bool
    minimum: Minimum | None
    """The one that errors are measured to: the ball's own, or the best if the ball has failed or is at a saddle."""
    status: Status = Status.ROLLING
    since: int = 0
    """The step from which the status holds."""
    sentence: str = "rolling"
    stall: float = 0.0
    """A slow ball stalls, or drifts with the rounding of its steps, well above θ's last digit."""
    period: int = 0
    """Of its cycle, if it is in one."""
    rate_at_rest: float | None = None
    """The method's, at a regular minimum and with no noise: see `Optimiser.rate_at_rest`."""
    is_captured: bool = False
    """Whether more steps can only bring an approaching ball closer, or keep a cycling one in its cycle."""

    @property
    def has_failed(self) -> bool:
        return self.status in (Status.DIVERGED, Status.STUCK)

    @property
    def can_settle(self) -> bool | None:
        """Whether its minimum attracts a ball that is close enough. None if that isn't known."""
        return None if self.rate_at_rest is None else bool(self.rate_at_rest < 1 - 1e-12)

    @cached_property
    def tolerance(self) -> float:
        """The distance under which the ball counts as at its minimum."""
        return max(tolerance(self.run.problem), 4 * self.minimum.distance_floor if self.minimum else 0.0)

    @cached_property
    def is_in_quadratic_range(self) -> bool:
        """Whether the ball ends where a regular minimum's Hessian describes J."""
        if not (self.done and self.minimum and self.minimum.curvature):
            return False
        here = np.nan_to_num(self.run.problem.hessian(self.points[-1]))
        if self.error_at(Measure.DISTANCE, self.last) < self.tolerance:
            return True
        return bool(abs(np.linalg.eigvalsh(here)[[0, -1]] / self.minimum.curvature - 1).max() <= _QUADRATIC_RANGE)

    @property
    def points(self) -> Array:
        return self.run.points[: self.last + 1]

    @cached_property
    def _least_gradients(self) -> Array:
        return np.fmin.accumulate(self.errors(Measure.GRADIENT))

    def errors(self, measure: Measure, steps: slice | None = None) -> Array:
        """NaN where the measure is undefined."""
        run, minimum = self.run, self.minimum
        steps = steps or slice(self.last + 1)
        if measure == Measure.GRADIENT:
            return run.gradient_norms(steps)
        if measure == Measure.LEAST_GRADIENT:
            return self._least_gradients[steps]
        if measure == Measure.VALUE:
            return run.values(steps)
        if minimum is None:
            return np.full(len(run.points[steps]), np.nan)
        if measure == Measure.DISTANCE:
            return norm((run.points[steps] - minimum.point).T)
        values = run.average_values[steps] if measure == Measure.AVERAGE_GAP else run.values(steps)
        return values - minimum.value

    def error_at(self, measure: Measure, step: int) -> float:
        """As numpy's float, which overflows quietly where Python's would raise."""
        error: float = self.errors(measure, slice(step, step + 1))[0]
        return error

    def floor(self, measure: Measure, stall_margin: float = 4) -> float:
        """The level below which this measure is rounding."""
        if measure == Measure.VALUE:
            return _LEAST_FLOOR
        if measure in (Measure.GRADIENT, Measure.LEAST_GRADIENT):
            return self._gradient_floor(stall_margin)
        if self.minimum is None:
            return _LEAST_FLOOR
        if measure == Measure.DISTANCE:
            return max(self.minimum.distance_floor, stall_margin * self.stall)
        steepest = self.minimum.curvature.L if self.minimum.curvature else 0.0
        return max(self.minimum.gap_floor, steepest * (stall_margin * self.stall) ** 2)

    def _gradient_floor(self, stall_margin: float) -> float:
        """What θ's last digit is worth in the gradient."""
        if self.minimum and self.minimum.curvature:
            digit = 4 * EPS * max(self.run.problem.domain.scale / 4, float(norm(self.minimum.point)))
            return self.minimum.curvature.L * max(digit, stall_margin * self.stall)
        return self._gradient_rounding_at_end

    @cached_property
    def _gradient_rounding_at_end(self) -> float:
        problem, end = self.run.problem, self.points[-1]
        if self.has_failed or problem.smooth_part.has_kinks:
            return _LEAST_FLOOR
        rounding = 4 * EPS * float(norm(abs(problem.hessian(end)) @ abs(end)))
        if problem.has_prox:  # it is what is left of a slope that is held back
            rounding += 8 * EPS * float(norm(problem.smooth_part.gradient(end)))
        return rounding if _LEAST_FLOOR < rounding < np.inf else _LEAST_FLOOR

    def is_within_rounding(self, step: int) -> bool:
        """Whether the ball is so near its minimum that its step is only rounding error."""
        distance = self.error_at(Measure.DISTANCE, min(step, self.last))
        return not self.run.sampling and bool(distance < self.floor(Measure.DISTANCE))

    def measured_factor(self, measure: Measure) -> float:
        return float(rates.measured_factors(self.errors(measure)[:, None], self.floor(measure, FIT_STALL_MARGIN))[0])

    @cached_property
    def _last_away(self) -> int:
        """The last step on which the ball is not at its minimum."""
        (steps,) = np.nonzero(~(self.errors(Measure.DISTANCE) < self.tolerance))
        return int(steps[-1]) if len(steps) else 0

    def sentence_at(self, step: int) -> str:
        """For the ball's row, as the race is played."""
        if self.status not in (Status.ROLLING, Status.APPROACHING) and step >= self.since:
            return self.sentence
        measure, noun = (Measure.DISTANCE, "error") if self.minimum else (Measure.GRADIENT, "gradient")
        error = self.error_at(measure, min(step, self.last))
        if self.minimum and self.done and error < self.tolerance and step < self._last_away:
            return "passing through"
        if self.minimum and error == 0:
            return "on the minimum"
        verb = "rolling"
        if step >= self.last and (self.run.has_ended or self.status is Status.APPROACHING):
            verb = "ended" if self.run.has_ended else "approaching"
        return f"{verb} · {noun} {wording.number(error, 2)}"
