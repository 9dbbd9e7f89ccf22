"""The hypotheses that several theorems share."""

from ballbowl_gui.maths.engine.step_rules import Constant, Decay, Schedule
from ballbowl_gui.maths.engine.stops import Status
from ballbowl_gui.maths.theory.theorem import Case


def exact_gradients(case: Case) -> bool:
    return case.run.sampling is None


def constant_step(case: Case) -> bool:
    return isinstance(case.step_rule, Constant)


def schedule_of(case: Case) -> Schedule:
    """For a ball whose steps are planned. A constant step is a schedule with no decay and no warm-up."""
    return case.step_rule if isinstance(case.step_rule, Schedule) else Schedule(Decay.CONSTANT, delay=1)


def shrinking_step(case: Case) -> bool:
    return schedule_of(case).decay is not Decay.CONSTANT


def quadratic(case: Case) -> bool:
    """And positive definite."""
    return case.problem.bowl is not None


def convex(case: Case) -> bool:
    return case.problem.function_class.convex


def run_is_over(case: Case) -> bool:
    return case.outcome.done


def not_stopped(case: Case) -> bool:
    return not case.outcome.has_failed


def settled_near_regular_minimum(case: Case) -> bool:
    """The ball ends where the minimum's Hessian describes J."""
    return case.outcome.is_in_quadratic_range and case.outcome.status in (
        Status.ROLLING,
        Status.APPROACHING,
        Status.CONVERGED,
    )
