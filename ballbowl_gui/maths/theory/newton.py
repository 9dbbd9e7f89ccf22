"""Newton's method: one step on a quadratic, doubling digits near a regular minimum, linear on a power."""

import numpy as np

from ballbowl_gui.maths import wording
from ballbowl_gui.maths.analysis import rates
from ballbowl_gui.maths.analysis.measures import Measure
from ballbowl_gui.maths.analysis.outcome import Outcome
from ballbowl_gui.maths.analysis.rates import Rate, RateKind
from ballbowl_gui.maths.analysis.regularity import hessian_exponent
from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.engine.search.line_search import Search
from ballbowl_gui.maths.engine.stops import Status
from ballbowl_gui.maths.theory.hypotheses import constant_step, quadratic, run_is_over, settled_near_regular_minimum
from ballbowl_gui.maths.theory.lines import ROUNDING, slope_lines
from ballbowl_gui.maths.theory.searches import not_quadratic
from ballbowl_gui.maths.theory.theorem import Case, Extra, Line, LineKind, Theory, theorem

_LIPSCHITZ = 0.95
"""An exponent that is measured as more than this is taken to be 1."""


def damped_rate(curvatures: Array, alpha: float, damping: float) -> float:
    """Along an eigenvector of curvature h, a step multiplies a small error by 1 − αh/(h + λ)."""
    return float(abs(1 - alpha * (curvatures / (curvatures + damping))).max())


def full_step(case: Case) -> bool:
    return constant_step(case) and case.alpha == 1


def full_steps_since(outcome: Outcome) -> int | None:
    """For a ball with a line search: the step from which it takes t = 1, until its error is lost in rounding."""
    if not (outcome.done and outcome.minimum and outcome.last) or outcome.has_failed:
        return None
    end = int(rates.usable_until(outcome.errors(Measure.DISTANCE), outcome.floor(Measure.DISTANCE)))
    sizes = outcome.run.found_sizes[: end + 1]
    (others,) = np.nonzero(sizes != 1)
    return int(others.max(initial=-1)) + 1 if sizes[-1] == 1 else None


def ends_with_full_steps(case: Case) -> bool:
    """An exact search's t tends to 1 as fast as the error tends to 0, which is as good."""
    if case.search is Search.NONE:
        return full_step(case)
    return case.search is Search.EXACT or full_steps_since(case.outcome) is not None


def damped_step(case: Case) -> bool:
    return constant_step(case) and case.alpha != 1


def not_stuck(case: Case) -> bool:
    return case.outcome.status is not Status.STUCK


def squares_from_this_start(case: Case) -> bool:
    return case.problem.function_class.newton_squares and bool(case.outcome.points[0].min() >= 0)


def singular_minimum(case: Case) -> bool:
    return case.minimum.curvature is None


_ONE_STEP = "On a quadratic, Newton's model is the surface itself: one step, whatever κ."


@theorem(quadratic, run_is_over, not_stuck, ends_with_full_steps, source="As `on_a_quadratic`")
def searching_on_a_quadratic(case: Case) -> Theory | None:
    has_arrived = case.outcome.last > 0 and case.outcome.error_at(Measure.DISTANCE, 1) < case.outcome.tolerance
    return Theory((), _ONE_STEP) if has_arrived else None


def has_damping(case: Case) -> bool:
    return Extra.DAMPING in case.extras


@theorem(constant_step, has_damping, not_stuck, source="Below", allows=[Extra.DAMPING])
def with_damping(case: Case) -> Theory | None:
    """On a quadratic a step multiplies the error along each eigenvector by its own factor. Nearby it nearly does."""
    if case.minimum.hessian is None:
        return None
    curvatures, damping = np.linalg.eigvalsh(case.minimum.hessian), case.hyperparameters[Extra.DAMPING]
    factor = np.float64(damped_rate(curvatures, case.alpha, damping))
    if quadratic(case):
        promise = f"each step multiplies the error by at most {wording.rate(factor)}"
        return Theory(_bounds_from_start(case, factor), f"Damping makes Newton only linear: {promise}.")
    lines = slope_lines(case.outcome, factor) if settled_near_regular_minimum(case) else ()
    sentence = (
        f"Damping makes Newton only linear: near the minimum, the Hessian gives a rate of {wording.rate(factor)}."
    )
    return Theory(lines, sentence) if lines else None


def _bounds_from_start(case: Case, factor: float) -> tuple[Line, Line]:
    def line(measure: Measure, factor: float) -> Line:
        initial, rate = case.outcome.error_at(measure, 0), Rate(RateKind.FACTOR, float(factor))
        return Line(LineKind.BOUND, measure, lambda k: initial * (factor + ROUNDING) ** k, f"{rate}^{{k}}", rate)

    return line(Measure.DISTANCE, factor), line(Measure.GAP, factor**2)


@theorem(constant_step, quadratic, not_stuck, source="Below")
def on_a_quadratic(case: Case) -> Theory:
    """H⁻¹g is θ − θ*, so each step multiplies the error by exactly 1 − α."""
    factor = np.float64(abs(1 - case.alpha))
    if factor == 0:
        return Theory((), _ONE_STEP)
    sentence = f"On a quadratic each step multiplies the error by |1 − α| = {wording.rate(factor)}, whatever κ."
    return Theory(_bounds_from_start(case, factor), sentence)


@theorem(full_step, squares_from_this_start, source="Below")
def squaring_bound(case: Case) -> Theory:
    """e ≤ 2(R/2)^(2ᵏ), by induction from eₖ₊₁ ≤ eₖ²/2.

    On eˣ − x a step gives x − 1 + e⁻ˣ, which lies between 0 and x²/2 for x ≥ 0.
    """
    half = case.first_distance / 2
    text = f"2·{wording.number(half)}^{{2ᵏ}}"
    line = Line(LineKind.BOUND, Measure.DISTANCE, lambda k: 2 * half ** np.exp2(k), text, Rate(RateKind.ORDER, 2))
    return Theory((line,), "Each error is at most half the square of the last: the correct digits double.")


def _order_line(outcome: Outcome, measure: Measure, order: Rate, first: int) -> Line | None:
    """eₖ₊₁ = Ceₖ^q from the first step on, through the last two errors above the floor."""
    errors, q = outcome.errors(measure), order.value
    end = int(rates.usable_until(errors, outcome.floor(measure)))
    if end < 2 or not 0 < errors[end] < errors[end - 1] / 2:
        return None
    shrink = errors[end] / errors[end - 1]

    def at(k: Array) -> Array:
        return np.where(k >= first, errors[end - 1] * shrink ** ((q ** (k - end + 1) - 1) / (q - 1)), np.nan)

    return Line(LineKind.SLOPE, measure, at, f"of order {wording.number(q)}", order)


@theorem(
    not_quadratic,
    settled_near_regular_minimum,
    ends_with_full_steps,
    source="Bubeck, Convex Optimization: Algorithms and Complexity, theorem 5.3",
)
def local_order(case: Case) -> Theory | None:
    """eₖ₊₁ ≤ Ceₖ², where the Hessian is Lipschitz.

    A step's error is H⁻¹ times the mean of (H − H(θ* + te))e over t in [0, 1]. So if the Hessian changes only as
    distance^γ, the order is 1 + γ.
    """
    exponent = hessian_exponent(case.problem, case.minimum)
    if exponent > _LIPSCHITZ:
        order = Rate(RateKind.ORDER, 2, or_better=True)
        sentence = "Near a regular minimum Newton's order is at least 2: the correct digits double each step."
    elif exponent > 1 - _LIPSCHITZ:
        order = Rate(RateKind.ORDER, 1 + exponent)
        sentence = f"The Hessian isn't Lipschitz at this minimum, so Newton's order is only {order.figure}, not 2."
    else:
        return None
    since = None if case.search is Search.NONE else full_steps_since(case.outcome)
    both = (_order_line(case.outcome, measure, order, since or 0) for measure in (Measure.DISTANCE, Measure.GAP))
    lines = tuple(line for line in both if line)
    if since:
        sentence = f"From k = {since:,} the search takes the full step. {sentence}"
    return Theory(lines, sentence) if lines or case.outcome.status is Status.CONVERGED else None


@theorem(damped_step, not_quadratic, settled_near_regular_minimum, source="Below")
def damped_slope(case: Case) -> Theory | None:
    """At the minimum the update's Jacobian is (1 − α)I."""
    lines = slope_lines(case.outcome, abs(1 - case.alpha))
    sentence = "A damped Newton step is only linear: near the minimum the error shrinks by |1 − α|."
    return Theory(lines, sentence) if lines else None


@theorem(constant_step, singular_minimum, not_stuck, source="Below")
def on_a_power(case: Case) -> Theory | None:
    """Where the gap is homogeneous of degree p in e = θ − θ*, each step multiplies e by 1 − α/(p − 1).

    Euler's identity gives e·g = p·gap, which reveals p, and He = (p − 1)g, which gives the step.
    """
    outcome = case.outcome
    gaps = outcome.errors(Measure.GAP)
    end = int(rates.usable_until(gaps, 1e6 * outcome.floor(Measure.GAP)))
    if end < 3:
        return None
    tail = slice(end - 2, end + 1)
    offsets, gradients = (outcome.points[tail] - case.minimum.point).T, case.problem.gradient(outcome.points[tail].T)
    powers = (offsets * gradients).sum(axis=0) / gaps[tail]
    p = float(np.round(powers[-1], 3))
    if not (p > 2 and np.allclose(powers, p, rtol=1e-3)):
        return None
    factor = abs(1 - case.alpha / (p - 1))
    lines = slope_lines(outcome, factor, gap_power=p)
    rate = "(p − 2)/(p − 1)" if case.alpha == 1 else "1 − α/(p − 1)"
    sentence = f"The gap grows as distance to the power p = {p:g}, so Newton is only linear, with rate {rate}."
    return Theory(lines, sentence) if lines else None
