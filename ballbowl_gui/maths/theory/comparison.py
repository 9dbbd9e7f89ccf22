"""Sets a run's measured rate beside the theory's, in the same terms."""

import math
from typing import NamedTuple

from ballbowl_gui.maths.analysis import rates
from ballbowl_gui.maths.analysis.measures import Measure
from ballbowl_gui.maths.analysis.outcome import FIT_STALL_MARGIN, Outcome
from ballbowl_gui.maths.analysis.rates import Rate, RateKind
from ballbowl_gui.maths.engine.stops import Status
from ballbowl_gui.maths.theory.theorem import Theory

_LEAST_STEPS = 4
"""A shorter run has a rate only if it falls through the rounding floor."""


class Comparison(NamedTuple):
    measured: Rate | None
    promised: Rate | None
    measure: Measure
    """What both are rates of."""

    @property
    def texts(self) -> tuple[str, str]:
        return str(self.measured or "–"), str(self.promised or "–")


def _measured(outcome: Outcome, measure: Measure, kind: RateKind) -> Rate | None:
    if not outcome.done or outcome.last < 1 or outcome.status in (Status.SADDLE, Status.PLATEAU, Status.STUCK):
        return None
    errors, floor = outcome.errors(measure), outcome.floor(measure)
    if outcome.last < _LEAST_STEPS and not errors[-1] <= floor:
        return None
    match kind:
        case RateKind.ORDER:
            value = rates.measured_order(errors, floor)
        case RateKind.POWER:
            value = rates.measured_power(errors, floor)
        case RateKind.LEVEL:
            value = rates.supported_level(errors, measure)
        case RateKind.FACTOR:
            value = rates.supported_factor(errors, outcome.floor(measure, stall_margin=FIT_STALL_MARGIN))
    return Rate(kind, value) if math.isfinite(value) else None


def _fitting_kind(outcome: Outcome, measure: Measure) -> RateKind:
    """Where no theory says what to expect."""
    if measure is Measure.AVERAGE_GAP:  # the early iterates stay in an average, so it has no factor per step
        return RateKind.POWER
    if outcome.run.sampling or outcome.status in (Status.CYCLING, Status.HELD, Status.FROZEN):
        return RateKind.LEVEL
    is_power = outcome.done and rates.falls_as_a_power(outcome.errors(measure), outcome.floor(measure))
    return RateKind.POWER if is_power else RateKind.FACTOR


def compared(outcome: Outcome, theory: Theory, measure: Measure) -> Comparison:
    """Where the theory speaks only of another error, both rates are of that one."""
    errors = (line for line in theory.lines if line.measure is not Measure.LEAST_GRADIENT)
    line = theory.first(measure) or theory.first(Measure.AVERAGE_GAP) or next(errors, None)
    measure = measure if outcome.minimum or measure is Measure.LEAST_GRADIENT else Measure.GRADIENT
    beside = Comparison(_measured(outcome, line.measure, line.rate.kind), line.rate, line.measure) if line else None
    # A ball can outrun a 1/k bound so far that no power fits. Then its own rate is given alone.
    if line and beside and (beside.measured or line.rate.kind is not RateKind.POWER):
        return beside
    alone = Comparison(_measured(outcome, measure, _fitting_kind(outcome, measure)), None, measure)
    return beside if beside and not alone.measured else alone
