"""A noisy ball's exact mean on a quadratic, with added noise or with real mini-batches of least squares."""

from functools import partial

import numpy as np

from ballbowl_gui.maths import wording
from ballbowl_gui.maths.analysis import rates
from ballbowl_gui.maths.analysis.measures import Measure
from ballbowl_gui.maths.analysis.rates import Rate, RateKind
from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.theory.hypotheses import quadratic, run_is_over, schedule_of, shrinking_step
from ballbowl_gui.maths.theory.lines import floor_line
from ballbowl_gui.maths.theory.moments import Moments, moments_of
from ballbowl_gui.maths.theory.recurrences import Recurrence
from ballbowl_gui.maths.theory.theorem import Case, Line, LineKind, Theorem, Theory, tabulated

_LARGEST_STATE = 8
"""A state of n numbers has about n²/2 moments, and with a schedule each of their steps costs the cube of that."""
_MARGINAL = 1e-11
"""A spectral radius this near to 1 may be on either side of it."""


def _mean_line(measure: Measure, heights: Array) -> Line:
    """Its rate is the level of its last stretch, as that is what is measured of the run beside it."""
    ending = f"ending near {wording.number(heights[-1], 2)}" if np.isfinite(heights[-1]) else "until it overflows"
    text = f"(rms) {ending}" if measure is Measure.DISTANCE else ending
    level = Rate(RateKind.LEVEL, rates.final_level(heights, measure))
    return Line(LineKind.MEAN, measure, tabulated(heights), text, level, open_ended=False)


def _instability(case: Case) -> str:
    if case.beta >= 1:
        return f"With β = {wording.number_beside(case.beta, 1)} and this α, the mean is unstable."
    if not shrinking_step(case):
        return "This α is too large: the mean is unstable."
    return "Even the last step's α is too large: the mean is unstable."


def _long_run(case: Case, moments: Moments, last_alpha: float) -> Theory:
    """The floor, and what becomes of the mean. The sentence is empty where that is not known."""
    if not (case.problem.has_data or (case.run.sampling and case.run.sampling.noise)):
        return Theory((), "With no noise, every run follows it.")
    schedule = schedule_of(case)
    if schedule.has_finite_sum:
        return Theory((), "These steps have a finite sum, so in the end it levels off." if case.beta < 1 else "")
    if not shrinking_step(case):
        last_alpha = case.alpha  # which a warm-up may not have reached yet
    growth = moments.growth(last_alpha)
    if growth > 1 + _MARGINAL:
        return Theory((), _instability(case))
    if growth > 1 - _MARGINAL:
        return Theory((), "")
    if shrinking_step(case):
        # For β < 1 a small α is stable, with a floor in proportion to it; and the steps' sum has no limit.
        return Theory((), "In the long run, shrinking steps leave no floor." if case.beta < 1 else "")
    floor = moments.errors_at_rest(last_alpha)
    if floor[Measure.DISTANCE] <= case.outcome.floor(Measure.DISTANCE):
        return Theory((), "At the minimum the noise is no more than rounding, so it leaves no floor.")
    lines = tuple(floor_line(measure, float(height)) for measure, height in floor.items())
    sentence = f"In the long run it levels off {wording.number(float(floor[Measure.DISTANCE]), 2)} from the minimum."
    return Theory(lines if case.problem.has_data else (), sentence)


def sampled_gradients(case: Case) -> bool:
    return case.run.sampling is not None


def _exact_mean(recurrence: Recurrence, case: Case) -> Theory | None:
    """It holds whatever the schedule. For SGD the error's second moment obeys S ← (I − αH)S(I − αH) + α²C/b.

    C is the covariance of one sample's gradient: σ²I for added noise, and affine in S and the mean for least squares.
    """
    alphas, mixture, sampling = case.planned_alphas, recurrence.mixture(case.beta), case.run.sampling
    assert sampling
    if alphas is None or mixture.state_size(case.problem.dimension) > _LARGEST_STATE:
        return None
    moments = moments_of(case.problem, sampling, mixture, case.outcome.points[0])
    means = [_mean_line(measure, heights) for measure, heights in moments.errors_along(alphas).items()]
    floors, ending = _long_run(case, moments, alphas[-1])
    subject = "The line is the iterate's" if case.run.average else "The line is the"
    return Theory((*means, *floors), f"{subject} exact mean over all seeds. {ending}".rstrip())


def exact_mean(recurrence: Recurrence) -> Theorem:
    hypotheses = sampled_gradients, quadratic, run_is_over
    return Theorem(hypotheses, partial(_exact_mean, recurrence), "The docstring of moments.py")
