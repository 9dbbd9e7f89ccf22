"""What proximal and projected steps promise. J is f + h, where f is smooth and h is the lasso and the constraint.

All rests on one inequality. Let p = prox(z − α∇f(z)). If f's curvature is at most L from z to p, and f is convex from
z to a point x, then

    J(p) ≤ J(x) + (‖z − x‖² − ‖p − x‖²)/(2α) + (L − 1/α)‖p − z‖²/2.

It is the sum of Taylor's bound on f(p), f's tangent at z lying under f(x), and h's tangent at p lying under h(x).
"""

from ballbowl_gui.maths.analysis.measures import Measure
from ballbowl_gui.maths.analysis.rates import Rate, RateKind
from ballbowl_gui.maths.arrays import EPS, Array
from ballbowl_gui.maths.linear_algebra import norm
from ballbowl_gui.maths.theory.descent import PLAIN_RUN, convex_gap, is_worth_a_line, proved_where, steps_since
from ballbowl_gui.maths.theory.hypotheses import constant_step, exact_gradients
from ballbowl_gui.maths.theory.lines import ROUNDING
from ballbowl_gui.maths.theory.reasons import altered_rule
from ballbowl_gui.maths.theory.theorem import Case, Extra, Line, LineKind, Theory, theorem
from ballbowl_gui.maths.wording import number, number_beside


def has_prox(case: Case) -> bool:
    return Extra.PROX in case.extras


@theorem(*PLAIN_RUN, has_prox, source="Below", needs_proof=True, allows=[Extra.PROX])
def proximal_descent(case: Case) -> Theory | None:
    """gap ≤ R²/(2αk) for αL ≤ 1, and as `descent.convex_on_chords` has it for αL < 2.

    With x = θ*, the inequality bounds each gap by a fall in e²/(2α), and a term that is not positive for αL ≤ 1. With
    x = z it says that J falls, by enough to pay for that term if αL < 2. Sum over k steps: the last has the least gap.

    Also e ≤ Rρᵏ, as for plain descent: θ* is a fixed point, and prox moves no two points apart.
    """
    proof = case.proof
    if not (proof and proof.smooth and proof.on_chords):
        return None
    start, first = case.outcome.points[0], proof.first_step
    if case.alpha * proof.smooth.L > 1 + ROUNDING and (case.problem.project(start) != start).any():
        first = max(first, 1)  # the bound then reads the first gap, and a start outside the set has none
    gap, distance = convex_gap(case, first), _contraction(case)
    sentence = f"{proved_where(proof)}: convex, with L = {proof.smooth.L_text}, so the gap has a 1/k bound"
    if distance is None:
        return Theory((gap,), f"{sentence}.")
    return Theory(
        (distance, gap),
        f"{sentence}. With μ = {proof.on_chords.mu_text}, the distance has one of rate {distance.rate}.",
    )


def _contraction(case: Case) -> Line | None:
    """It includes what the rounding of θ* and of each step can add up to."""
    assert case.proof and case.proof.on_chords
    bounds, first, target = case.proof.on_chords, case.proof.first_step, case.minimum.point
    rho = max(abs(1 - case.alpha * bounds.mu), abs(1 - case.alpha * bounds.L)) + ROUNDING
    if not is_worth_a_line(case, rho):
        return None
    unprojected = target - case.alpha * case.problem.smooth_part.gradient(target)
    drift = norm(case.problem.prox(unprojected, case.alpha) - target) + 4 * EPS * (norm(target) + norm(unprojected))
    R, rate = case.outcome.error_at(Measure.DISTANCE, first), Rate(RateKind.FACTOR, float(rho))

    def at(k: Array) -> Array:
        return R * rho ** steps_since(first, k, fewest=0) + drift / (1 - rho)

    return Line(LineKind.BOUND, Measure.DISTANCE, at, f"{rate}^{{k}}", rate, open_ended=bounds.segments is None)


@theorem(*PLAIN_RUN, source="Below", needs_proof=True, allows=[Extra.PROX])
def fista(case: Case) -> Theory | None:
    """gap ≤ 2R²/(α(k + 1)²), for αL ≤ 1.

    Take the inequality at z, once with x = θ and once with x = θ*, and add them with the weights τ − 1 and 1. As
    τ₊² − τ₊ = τ², the sum 2ατ²·gap₊ + ‖τθ₊ − (τ − 1)θ − θ*‖² never grows. It starts at no more than R², and the τ of
    the k-th step is at least (k + 1)/2.
    """
    proof = case.proof
    if not (proof and proof.smooth and proof.on_chords) or proof.first_step:
        return None
    height = 2 * case.first_distance**2 / case.alpha

    def at(k: Array) -> Array:
        return height / (steps_since(0, k) + 1) ** 2

    text, is_everywhere = f"{number(height)}/(k + 1)²", proof.on_chords.segments is None
    line = Line(LineKind.BOUND, Measure.GAP, at, text, Rate(RateKind.POWER, -2), open_ended=is_everywhere)
    constants = f"convex, with L = {proof.smooth.L_text} and α ≤ 1/L"
    return Theory((line,), f"{proved_where(proof)}: {constants}, so the gap has a 1/k² bound.")


def why_no_bound(case: Case, most_alpha_L: int) -> str:
    """For a method whose theorem holds up to this αL."""
    if reason := altered_rule(case):
        return reason
    if not exact_gradients(case) or not constant_step(case):
        return "No bound: the theorem is for the plain method, with exact gradients and a constant step size."
    known = case.problem.smooth_part.function_class
    if known.smoothness and case.alpha * known.smoothness >= most_alpha_L and not (case.proof and case.proof.smooth):
        limit = number_beside(most_alpha_L / known.smoothness, case.alpha)
        return f"No bound: α is too large for the theorem, whose limit is {most_alpha_L}/L = {limit}."
    if not (case.proof and case.proof.smooth):
        return f"The bound takes a convex J, and a curvature under {most_alpha_L}/α."
    if not case.proof.on_chords:
        return "No bound: that takes a J that is proved convex between the path and the minimum."
    return f"No bound: a curvature under {most_alpha_L}/α is not proved on the first steps."
