"""Why a ball's error has no line. Each gives None unless it has checked that its reason holds."""

from ballbowl_gui.maths import wording
from ballbowl_gui.maths.analysis.measures import Measure
from ballbowl_gui.maths.analysis.regularity import irregularity
from ballbowl_gui.maths.analysis.restraints import is_undone_by_projection
from ballbowl_gui.maths.engine.search.line_search import Search
from ballbowl_gui.maths.engine.step_rules import Decay
from ballbowl_gui.maths.engine.stops import Status
from ballbowl_gui.maths.theory.hypotheses import constant_step, exact_gradients, schedule_of, shrinking_step
from ballbowl_gui.maths.theory.recurrences import Recurrence
from ballbowl_gui.maths.theory.stability import felt_curvature, instability
from ballbowl_gui.maths.theory.theorem import Case, Extra

_UNDONE = "Its step points straight out of the set, so the projection undoes it."


def no_minimum_reached(case: Case) -> str | None:
    """For any method."""
    outcome = case.outcome
    if outcome.has_failed:
        cause = f" {_UNDONE}" if is_undone_by_projection(case.run) else ""
        return f"No rate, as the ball does not reach a minimum: {outcome.sentence}.{cause}"
    if outcome.status is Status.SADDLE:
        slope = "least subgradient" if case.problem.has_prox else "gradient"
        return f"No rate: the {slope} is zero here too, but this is no minimum."
    if outcome.status is Status.PLATEAU:
        slope = wording.number(outcome.error_at(Measure.GRADIENT, outcome.last), 1)
        return f"No rate: the ball is on a plateau, where the gradient is only {slope}."
    if outcome.status is Status.HELD and case.problem.has_prox:
        return "No rate: weight decay's pull to the origin has moved the point at which the ball comes to rest."
    if outcome.status is Status.HELD:
        return f"No rate: the ball is at rest where weight decay's pull to the origin cancels the slope{_ridge(case)}."
    if outcome.status is Status.FROZEN:
        is_cosine = schedule_of(case).decay is Decay.COSINE
        cause = "the cosine has brought α to 0" if is_cosine else "α has been halved until the steps have died out"
        return f"No rate: {cause}, so the ball gets no further."
    if outcome.minimum is None:
        return "No rate: no minimum was found down the ball's slope."
    return None


def _ridge(case: Case) -> str:
    return ". That is a level point of J + λ‖θ‖²/2, not of J" if case.extras == {Extra.WEIGHT_DECAY} else ""


def altered_rule(case: Case) -> str | None:
    """For a run that the theorems leave out because of its extras."""
    if Extra.WEIGHT_DECAY in case.extras:
        return "No line: weight decay adds λθ to the gradient, and the theorems are about J's own gradient."
    if Extra.CLIP in case.extras:
        return "No line: the gradient is clipped to a length of at most c, and the theorems are about the whole one."
    return None


def _changing_step(case: Case) -> str:
    if case.search is not Search.NONE:
        return "a line search chooses each one afresh"
    if schedule_of(case).warmup > 1:
        return "this one has a warm-up and a schedule" if shrinking_step(case) else "this one has a warm-up"
    return "this one follows a schedule" if schedule_of(case).has_finite_sum else "this one is shrinking"


def noise_or_schedule(case: Case) -> str | None:
    if not exact_gradients(case):
        return "No rate: Ballbowl has no theorem for this method with noise on this surface."
    if not constant_step(case):
        return f"No slope: that takes a constant step size, and {_changing_step(case)}."
    return None


def cycle(case: Case, cause: str | None = None) -> str | None:
    if case.outcome.status is not Status.CYCLING:
        return None
    in_cycle = f"No rate: the ball is {case.outcome.sentence}"
    if not case.outcome.is_captured:
        return f"{in_cycle}. Even rounding errors grow, and with more steps they throw it out."
    return f"{in_cycle}; {cause}." if cause else f"{in_cycle}, which more steps won't end."


def _irregularity(case: Case) -> str | None:
    if not case.minimum.is_isolated:
        return "the minimum is one of a whole set"
    return None if case.minimum.curvature else f"the minimum {irregularity(case.problem, case.minimum).value}"


def _instability(recurrence: Recurrence | None, case: Case) -> str | None:
    """A ball that has landed exactly on an unstable minimum has settled all the same."""
    if not (recurrence and case.minimum.curvature) or case.outcome.status is Status.CONVERGED:
        return None
    found = instability(recurrence, case, felt_curvature(case.outcome))
    return f"it can't settle at this minimum, as {found.cause}" if found else None


def _no_final_rate_shown(case: Case) -> str:
    """The last resort, for a regular minimum."""
    outcome = case.outcome
    if outcome.status is Status.CONVERGED:
        return "No slope: the ball arrived without showing the rate that the minimum's Hessian gives."
    if outcome.is_captured:
        return "No slope yet: the error doesn't show the rate that the minimum's Hessian gives. Try more steps."
    if outcome.is_in_quadratic_range:
        return "No slope: the error doesn't show the rate that the minimum's Hessian gives."
    return "No slope: the ball is not near enough to its minimum."


def no_local_rate(case: Case, recurrence: Recurrence | None = None) -> str:
    """For a method that has a rate near a regular minimum, one of these is always the reason."""
    if reason := altered_rule(case) or noise_or_schedule(case):
        return reason
    return no_rate_near_minimum(case, recurrence)


def no_rate_near_minimum(case: Case, recurrence: Recurrence | None = None) -> str:
    """For a run whose settings are no obstacle."""
    irregular, unstable = _irregularity(case), _instability(recurrence, case)
    if reason := cycle(case, cause=irregular or unstable):
        return reason
    if irregular:
        return f"No slope: that takes a positive definite Hessian, and {irregular}."
    return f"No rate: {unstable}." if unstable else _no_final_rate_shown(case)
