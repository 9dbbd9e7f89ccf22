"""What gradient descent promises of its averaged iterate."""

from typing import NamedTuple

import numpy as np

from ballbowl_gui.maths.analysis import rates
from ballbowl_gui.maths.analysis.measures import Measure
from ballbowl_gui.maths.analysis.rates import Rate, RateKind
from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.engine.averages import Average
from ballbowl_gui.maths.engine.step_rules import Decay, Schedule
from ballbowl_gui.maths.theory.hypotheses import (
    constant_step,
    convex,
    exact_gradients,
    not_stopped,
    quadratic,
    run_is_over,
    schedule_of,
    shrinking_step,
)
from ballbowl_gui.maths.theory.theorem import Case, Line, LineKind, Theory, tabulated, theorem
from ballbowl_gui.maths.wording import number

_BUBECK = "Bubeck, Convex Optimization: Algorithms and Complexity"
_ONE_OVER_K, _ONE_OVER_ROOT_K = Rate(RateKind.POWER, -1), Rate(RateKind.POWER, -0.5)


def _after_a_step(k: Array) -> Array:
    """An average exists only from k = 1."""
    return np.where(k >= 1, k, np.nan)


def _weights(case: Case) -> Array:
    """Of the iterates that the average at the horizon is over."""
    return np.arange(1.0, case.run.steps + 1) if weighted_average(case) else np.ones(case.run.steps)


def any_average(case: Case) -> bool:
    return case.run.average is not None


def lipschitz(case: Case) -> bool:
    return bool(case.problem.function_class.lipschitz)


def uniform_average(case: Case) -> bool:
    return case.run.average is Average.UNIFORM


def weighted_average(case: Case) -> bool:
    return case.run.average is Average.WEIGHTED


def steps_over_root_k(case: Case) -> bool:
    """α/√(k + 1)"""
    return case.step_rule == Schedule(Decay.INVERSE_ROOT, delay=1)


def steps_for_strong_convexity(case: Case) -> bool:
    """2/(μ(k + 2))"""
    mu = case.problem.function_class.strong_convexity
    return bool(mu and case.step_rule == Schedule(Decay.INVERSE, delay=2) and abs(case.alpha * mu - 1) < 1e-9)


@theorem(exact_gradients, constant_step, convex, lipschitz, uniform_average, source=f"{_BUBECK}, proof of theorem 3.2")
def average_with_constant_step(case: Case) -> Theory:
    """gap ≤ R²/(2αk) + αG²/2"""
    G = np.float64(case.problem.function_class.lipschitz)
    falling, lasting = case.first_distance**2 / (2 * case.alpha), case.alpha * G**2 / 2
    text = f"{number(falling)}/k + {number(lasting)}"
    line = Line(LineKind.BOUND, Measure.AVERAGE_GAP, lambda k: falling / _after_a_step(k) + lasting, text, _ONE_OVER_K)
    sentence = "Convex and Lipschitz: the average's gap is at most R²/(2αk) + αG²/2."
    return Theory((line,), f"{sentence} A constant α leaves the second term.")


@theorem(exact_gradients, steps_over_root_k, convex, lipschitz, uniform_average, run_is_over, source="Below")
def average_with_shrinking_steps(case: Case) -> Theory:
    """gap ≤ (D²/(2α) + αG²)/√k, where D is the largest distance so far.

    Each step has gapⱼ ≤ (eⱼ² − eⱼ₊₁²)/(2αⱼ) + αⱼG²/2. Over k steps these sum to at most √k(D²/(2α) + αG²), and by
    convexity the average's gap is at most their mean.
    """
    outcome, G = case.outcome, np.float64(case.problem.function_class.lipschitz)
    furthest = np.maximum.accumulate(outcome.errors(Measure.DISTANCE))
    numerators = furthest**2 / (2 * case.alpha) + case.alpha * G**2

    def at(k: Array) -> Array:
        return numerators[np.minimum(k.astype(int), outcome.last)] / np.sqrt(_after_a_step(k))

    text = f"{number(numerators[-1])}/√k"
    line = Line(LineKind.BOUND, Measure.AVERAGE_GAP, at, text, _ONE_OVER_ROOT_K, open_ended=False)
    sentence = "Convex and Lipschitz, with steps α/√(k + 1): the average's gap has a bound that falls as 1/√k."
    return Theory((line,), sentence)


@theorem(
    exact_gradients,
    convex,
    steps_for_strong_convexity,
    weighted_average,
    run_is_over,
    not_stopped,
    source=f"{_BUBECK}, theorem 3.9",
)
def strongly_convex_average(case: Case) -> Theory:
    """gap ≤ 2G²/(μ(k + 1)), where G bounds the subgradients met."""
    mu, offset = case.problem.function_class.strong_convexity, case.problem.function_class.gradient_offset
    assert mu
    G = case.outcome.errors(Measure.GRADIENT).max()
    if offset:  # this bounds those still to come, too
        G = max(G, offset + max(mu * case.first_distance, offset))
    numerator = 2 * G**2 / mu

    def at(k: Array) -> Array:
        return numerator / (_after_a_step(k) + 1)

    text = f"{number(numerator)}/(k + 1)"
    line = Line(LineKind.BOUND, Measure.AVERAGE_GAP, at, text, _ONE_OVER_K, open_ended=bool(offset))
    return Theory((line,), "Strongly convex, with steps 2/(μ(k + 2)): the weighted average's gap has a 1/k bound.")


@theorem(exact_gradients, quadratic, any_average, run_is_over, not_stopped, source="Below")
def exact_average(case: Case) -> Theory | None:
    """Along an eigenvector, eⱼ = e₀(1 − α₀λ)…(1 − αⱼ₋₁λ), and the gap of the average ē is the sum of λē²/2.

    For a constant α, with q = 1 − αλ, the uniform ē is e₀(1 − qᵏ)/(kαλ), and the weighted one is
    2e₀(1 − (1 + kαλ)qᵏ)/(k(k + 1)α²λ²). The sums are taken term by term, as those forms cancel for a small αλ.
    """
    alphas = case.planned_alphas
    curvatures, eigenvectors = np.linalg.eigh(case.problem.hessian(case.minimum.point))
    if alphas is None or alphas[-1] * curvatures[-1] >= 2:  # an unstable ball has no power of k to tell
        return None
    first = (case.outcome.points[0] - case.minimum.point) @ eigenvectors
    errors = np.cumprod(np.vstack([first, 1 - np.outer(alphas[:-1], curvatures)]), axis=0)
    weights = _weights(case)[:, None]
    averages = np.cumsum(weights * errors, axis=0) / np.cumsum(weights, axis=0)
    heights = np.append(np.nan, averages**2 @ curvatures / 2)
    text, sentence = "gap", "On a quadratic the average's gap is known exactly."
    # Its rate is read off as the run's is, over the last decade of steps, where it may not yet be the final one.
    power = rates.measured_power(heights, case.outcome.floor(Measure.AVERAGE_GAP))
    if not np.isfinite(power):
        return None
    if constant_step(case):
        if uniform_average(case):
            order, total = "k²", first / (case.alpha * curvatures)
        else:
            order, total = "k⁴", 2 * first / (case.alpha * curvatures) ** 2
        text = f"gap → {number(total**2 @ curvatures / 2)}/{order}"
        sentence += f" The early iterates stay in the average, so in the end it falls only as 1/{order}."
    line = Line(LineKind.EXACT, Measure.AVERAGE_GAP, tabulated(heights), text, Rate(RateKind.POWER, power), False)
    return Theory((line,), sentence)


class _Shape(NamedTuple):
    """How the bound for any steps behaves, with D and G held fixed."""

    text: str
    rate: Rate
    clause: str


_SHAPES = {
    Decay.CONSTANT: _Shape("of order 1/k + α", _ONE_OVER_K, "falls as 1/k, but only to αG²/2"),
    Decay.INVERSE_ROOT: _Shape("of order 1/√k", _ONE_OVER_ROOT_K, "in the end falls as 1/√k"),
    Decay.INVERSE: _Shape("levelling off", Rate(RateKind.POWER, 0), "levels off, as 1/k steps shrink too fast for it"),
}
_AFTER_WARM_UP = _SHAPES[Decay.CONSTANT]._replace(clause="in the end levels off at αG²/2")


@theorem(exact_gradients, convex, any_average, run_is_over, not_stopped, source="Below")
def average_with_any_steps(case: Case) -> Theory | None:
    """gap ≤ (c₀R² + CD² + G²Σwⱼαⱼ)/(2Σwⱼ), with weights wⱼ and sums over j < k. C sums the rises of cⱼ = wⱼ/αⱼ.

    D and G are the largest distance and gradient that the run meets. Convexity gives gapⱼ ≤ gⱼ·(θⱼ − θ*), and expanding
    eⱼ₊₁² turns that into 2gapⱼ ≤ (eⱼ² − eⱼ₊₁²)/αⱼ + αⱼG². Weighted and summed by parts, the first terms come to at most
    c₀R² + Σ(cⱼ − cⱼ₋₁)eⱼ², in which a fall of cⱼ, as in a warm-up, can be left out. By convexity, the average's gap
    is at most the gaps' weighted mean. Where the steps die out, C is so large that the bound says nothing.
    """
    alphas, outcome, schedule = case.planned_alphas, case.outcome, schedule_of(case)
    if alphas is None or schedule.has_finite_sum:
        return None
    D, G = outcome.errors(Measure.DISTANCE).max(), outcome.errors(Measure.GRADIENT).max()
    weights = _weights(case)
    c = weights / alphas
    rises = np.cumsum(np.maximum(np.diff(c, prepend=c[0]), 0))
    sums = c[0] * case.first_distance**2 + rises * D**2 + G**2 * np.cumsum(weights * alphas)
    heights = np.append(np.nan, sums / (2 * np.cumsum(weights)))
    if not np.isfinite(heights[-1]):
        return None
    shape = _SHAPES[schedule.decay] if constant_step(case) or shrinking_step(case) else _AFTER_WARM_UP
    line = Line(LineKind.BOUND, Measure.AVERAGE_GAP, tabulated(heights), shape.text, shape.rate, open_ended=False)
    sentence = (
        f"Convex, with gradients up to G = {number(G)} on this run: the average's gap has a bound that {shape.clause}."
    )
    return Theory((line,), sentence)
