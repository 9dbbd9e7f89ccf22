"""What gradient descent promises from constants that are proved only where the ball goes.

Each proof below reads J on the run's own steps and on its chords, the segments from each iterate to the minimum, and
nowhere else. The tight bound in `convex.py` can't be used so: it needs J to be convex and smooth everywhere.
Where the constants hold only from a later step, that step is the θ₀ of the theorem.
"""

from collections.abc import Callable

import numpy as np

from ballbowl_gui.maths.analysis.measures import Measure
from ballbowl_gui.maths.analysis.rates import Rate, RateKind
from ballbowl_gui.maths.arrays import EPS, Array
from ballbowl_gui.maths.linear_algebra import norm
from ballbowl_gui.maths.theory.convex import last_iterate
from ballbowl_gui.maths.theory.hypotheses import constant_step, exact_gradients, not_stopped, run_is_over
from ballbowl_gui.maths.theory.lines import ROUNDING
from ballbowl_gui.maths.theory.proof import Proof
from ballbowl_gui.maths.theory.theorem import Case, Line, LineKind, Theory, theorem
from ballbowl_gui.maths.wording import number

PLAIN_RUN = exact_gradients, constant_step, run_is_over, not_stopped
_PATIENCE = 1_000
"""A rate that would not halve the error in this many steps, nor by the horizon, is too near 1 to be worth a line."""


def steps_since(first: int, k: Array, fewest: int = 1) -> Array:
    """NaN until there have been enough for the bound to say anything."""
    return np.where(k - first >= fewest, k - first, np.nan)


def _k_plus(shift: float) -> str:
    if 0 <= shift < 0.05:  # without it, the label is still a bound
        return "k"
    return f"(k {'+' if shift > 0 else '−'} {number(abs(shift))})"


def _proved(place: str, first: int) -> str:
    return f"Proved {place}, for k ≥ {first:,}" if first else f"Proved {place}"


def proved_where(proof: Proof) -> str:
    """How a sentence about its convex bounds begins."""
    return _proved("from the path to θ*" if proof.convex else "everywhere", proof.first_step)


def is_worth_a_line(case: Case, rate: float) -> bool:
    return rate < 1 and rate ** max(_PATIENCE, case.outcome.last) <= 0.5


@theorem(*PLAIN_RUN, source="Below", needs_minimum=False, needs_proof=True)
def least_gradient(case: Case) -> Theory | None:
    """The least ‖g‖ so far ≤ √((J₀ − J_low)/(kαc)), where c = 1 − αL/2 and J_low is at or under the run's values.

    The curvature along a step is at most L, so by Taylor's theorem the step lowers J by at least αc‖g‖². The first k
    steps lower it by at most J₀ − J_low in all, so one of them has αc‖g‖² ≤ (J₀ − J_low)/k.

    Rounding moves each iterate by some r, which can cost a step r‖g‖ + r²/α of its fall. It still falls by
    αc(‖g‖ − 2r/(αc))², so 2r/(αc) is added. That matters only for a ball whose steps are lost in θ's last digit.
    """
    outcome, proof = case.outcome, case.proof
    if not (proof and proof.smooth):
        return None
    first, gain = proof.first_step, case.alpha * (1 - case.alpha * proof.smooth.L / 2)
    highest, lowest = (outcome.error_at(Measure.VALUE, step) for step in (first, outcome.last))
    rounding = proof.value_rounding + ROUNDING * abs(highest)
    if outcome.minimum:
        lowest, rounding = min(lowest, outcome.minimum.value), rounding + outcome.minimum.gap_floor
    height = np.sqrt((max(highest - lowest, 0) + rounding) / gain)
    lost = 2 * EPS * np.sqrt(case.problem.dimension) * abs(outcome.points).max() / gain
    if not (gain > 0 and np.isfinite(height + lost)):
        return None

    def at(k: Array) -> Array:
        return height / np.sqrt(steps_since(first, k)) + lost

    is_everywhere = proof.smooth.segments is None
    open_ended = is_everywhere and proof.smooth.mu >= 0 and outcome.minimum is not None  # then J_low is J's least
    text = f"{number(height)}/√{_k_plus(-first)}"
    line = Line(LineKind.BOUND, Measure.LEAST_GRADIENT, at, text, Rate(RateKind.POWER, -0.5), open_ended)
    proved = _proved("everywhere" if is_everywhere else "on the steps", first)
    return Theory((line,), f"{proved}: L = {proof.smooth.L_text}, so the least gradient has a 1/√k bound.")


def convex_gap(case: Case, first: int) -> Line:
    assert case.proof and case.proof.smooth
    alpha_L = case.alpha * case.proof.smooth.L
    distance, gap = (case.outcome.error_at(measure, first) for measure in (Measure.DISTANCE, Measure.GAP))
    w = max(0, alpha_L - 1) / (2 - alpha_L)
    height = distance**2 / (2 * case.alpha) + w * max(gap, 0)

    def at(k: Array) -> Array:
        return height / (steps_since(first, k) + w)

    text = f"{number(height)}/{_k_plus(w - first)}"
    is_everywhere = case.proof.convex is None
    return Line(LineKind.BOUND, Measure.GAP, at, text, Rate(RateKind.POWER, -1), open_ended=is_everywhere)


def _lacks_tight_bound(case: Case) -> bool:
    return not last_iterate.admits(case)


@theorem(*PLAIN_RUN, _lacks_tight_bound, source="Below", needs_proof=True)
def convex_on_chords(case: Case) -> Theory | None:
    """gap ≤ R²/(2αk) for αL ≤ 1. For αL < 2, gap ≤ (R²/(2α) + w·gap₀)/(k + w), where w = (αL − 1)/(2 − αL).

    Convexity on a chord gives gapⱼ ≤ g·(θⱼ − θ*) = (eⱼ² − eⱼ₊₁²)/(2α) + α‖g‖²/2, and smoothness on the step gives
    gapⱼ₊₁ ≤ gapⱼ − α(1 − αL/2)‖g‖². Together, gapⱼ₊₁ ≤ (eⱼ² − eⱼ₊₁²)/(2α) + α(αL − 1)‖g‖²/2. The last term is not
    positive for αL ≤ 1, and is otherwise at most w(gapⱼ − gapⱼ₊₁). Sum over k steps: the last has the least gap.
    """
    proof = case.proof
    if not (proof and proof.smooth and proof.convex and case.alpha * proof.smooth.L < 2):
        return None
    sentence = f"{proved_where(proof)}: convex, with L = {proof.smooth.L_text}, so the gap has a 1/k bound."
    return Theory((convex_gap(case, proof.first_step),), sentence)


@theorem(*PLAIN_RUN, source="Below", needs_proof=True)
def strongly_convex_on_chords(case: Case) -> Theory | None:
    """e ≤ Rρᵏ and gap ≤ (LR²/2)ρ²ᵏ, where ρ is the larger of |1 − αμ| and |1 − αL|.

    ∇J(θ*) = 0, so g = H(θ − θ*), where H is the Hessian's mean over the chord. Its eigenvalues are between μ and L,
    and a step multiplies θ − θ* by I − αH. Taylor's theorem on the same chord gives gap ≤ Le²/2.

    θ* and each iterate are rounded, which adds up to α‖∇J(θ*)‖ + ε‖θ*‖ to e at each step. The line includes their sum,
    and the gap's includes the rounding of J.
    """
    proof = case.proof
    if not (proof and proof.on_chords and case.minimum.curvature) or case.problem.bowl:  # which has its own bound
        return None
    first, bounds = proof.first_step, proof.on_chords
    rho = max(abs(1 - case.alpha * bounds.mu), abs(1 - case.alpha * bounds.L)) + ROUNDING
    if not is_worth_a_line(case, rho):
        return None

    R, target = case.outcome.error_at(Measure.DISTANCE, first), case.minimum.point
    lasting = (case.alpha * norm(case.problem.gradient(target)) + EPS * norm(target)) / (1 - rho)

    rounding = proof.final_value_rounding

    def distance_at(k: Array) -> Array:
        return R * rho ** steps_since(first, k, fewest=0) + lasting

    def line(measure: Measure, at: Callable[[Array], Array], factor: float) -> Line:
        rate = Rate(RateKind.FACTOR, float(factor))
        return Line(LineKind.BOUND, measure, at, f"{rate}^{{k}}", rate, open_ended=False)

    distance = line(Measure.DISTANCE, distance_at, rho)
    gap = line(Measure.GAP, lambda k: bounds.L * distance_at(k) ** 2 / 2 + rounding, rho**2)
    end = np.array([float(case.outcome.last)])
    # A panel draws one bound, and with a small μ the 1/k one is the lower for the whole run.
    lines = (distance, gap) if gap.at(end) < convex_gap(case, first).at(end) else (distance,)
    constants = f"μ = {bounds.mu_text} and L = {bounds.L_text}"
    return Theory(lines, f"{proved_where(proof)}: {constants}, so the error has a bound of rate {distance.rate}.")
