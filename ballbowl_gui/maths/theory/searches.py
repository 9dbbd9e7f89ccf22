"""What a line search promises: for gradient descent, conjugate gradient and coordinate descent."""

import numpy as np

from ballbowl_gui.maths import wording
from ballbowl_gui.maths.analysis.measures import Measure
from ballbowl_gui.maths.analysis.rates import Rate, RateKind
from ballbowl_gui.maths.analysis.regularity import irregularity
from ballbowl_gui.maths.arrays import EPS, Array
from ballbowl_gui.maths.engine.search.line_search import MOST_TRIALS, Search
from ballbowl_gui.maths.linear_algebra import norm
from ballbowl_gui.maths.theory.descent import is_worth_a_line, proved_where, steps_since
from ballbowl_gui.maths.theory.hypotheses import (
    constant_step,
    not_stopped,
    quadratic,
    run_is_over,
    settled_near_regular_minimum,
)
from ballbowl_gui.maths.theory.lines import ROUNDING, slope_lines
from ballbowl_gui.maths.theory.recurrences import condition_number
from ballbowl_gui.maths.theory.theorem import Case, Line, LineKind, Theory, theorem


def exact_search(case: Case) -> bool:
    return case.search is Search.EXACT


def backtracking(case: Case) -> bool:
    """With c₁ < ½."""
    return case.search is Search.BACKTRACKING and case.hyperparameters["c1"] < 0.5


def not_quadratic(case: Case) -> bool:
    return not quadratic(case)


def regular_minimum(case: Case) -> bool:
    return case.minimum.curvature is not None


def _geometric_bounds(case: Case, factor: float, mu: float, multiple: float = 1, first: int = 0) -> tuple[Line, Line]:
    """gap ≤ multiple·gap₀·factorᵏ, and e ≤ √(2·gap/μ), which holds where the curvature on a chord is at least μ.

    Each step rounds θ, and a slow ball remembers many of its steps, so the lines level off by that much.
    """
    proof, minimum = case.proof, case.minimum
    assert minimum.curvature
    initial = multiple * (max(case.outcome.error_at(Measure.GAP, first), 0) + minimum.gap_floor)
    initial += multiple * (proof.value_rounding if proof else 0)
    root = min(np.sqrt(factor) + ROUNDING, 1 - EPS)
    lasting = ROUNDING * norm(minimum.point) / (1 - root)
    gap_rounding = minimum.curvature.L * lasting**2 + (proof.final_value_rounding if proof else 0)

    def gap_at(k: Array) -> Array:
        return initial * root ** (2 * steps_since(first, k, fewest=0))

    def line(measure: Measure, rate: Rate) -> Line:
        def at(k: Array) -> Array:
            return gap_at(k) + gap_rounding if measure is Measure.GAP else np.sqrt(2 * gap_at(k) / mu) + lasting

        return Line(LineKind.BOUND, measure, at, f"{rate}^{{k}}", rate, open_ended=quadratic(case))

    rates = Rate(RateKind.FACTOR, float(np.sqrt(factor))), Rate(RateKind.FACTOR, float(factor))
    return line(Measure.DISTANCE, rates[0]), line(Measure.GAP, rates[1])


_TOO_SLOW = "No line: the bound that can be proved here falls too slowly to say anything."
_ROUND_BOWL = "On a round bowl the gradient points at the minimum, so an exact search lands there at once."


@theorem(exact_search, quadratic, not_stopped, source="Below")
def exact_on_a_quadratic(case: Case) -> Theory:
    """gap ≤ gap₀((κ − 1)/(κ + 1))²ᵏ

    The search does at least as well as t = 2/(μ + L), which multiplies the error along each eigenvector by at most
    (κ − 1)/(κ + 1).
    """
    curvature = case.minimum.curvature
    assert curvature
    kappa = condition_number(curvature)
    if kappa == 1:
        return Theory((), _ROUND_BOWL)
    factor = ((kappa - 1) / (kappa + 1)) ** 2
    if wording.rate(factor) == "1":
        return Theory((), _TOO_SLOW)
    promise = f"multiplies the gap by at most ((κ − 1)/(κ + 1))² = {wording.rate(factor)}"
    return Theory(_geometric_bounds(case, factor, curvature.mu), f"Each step turns a right angle, and {promise}.")


@theorem(exact_search, quadratic, not_stopped, source="Below")
def conjugate_gradient_on_a_quadratic(case: Case) -> Theory:
    """gap ≤ 4·gap₀((√κ − 1)/(√κ + 1))²ᵏ, and it is 0 after d steps.

    The directions are conjugate, so after k steps the error is q(H)e₀ for the polynomial q, of degree k and with
    q(0) = 1, that leaves the least gap. Chebyshev's is at most 2((√κ − 1)/(√κ + 1))ᵏ between μ and L, and the one
    whose roots are H's eigenvalues is 0 on them all.
    """
    curvature = case.minimum.curvature
    assert curvature
    root = condition_number(curvature) ** 0.5
    if root == 1:
        return Theory((), _ROUND_BOWL)
    lines = _geometric_bounds(case, ((root - 1) / (root + 1)) ** 2, curvature.mu, multiple=4)
    done = f"On a quadratic it is done in {wording.counted(case.problem.dimension, 'step')}, rounding aside."
    return Theory(lines, f"{done} The bound holds in any dimension, and has √κ where GD's has κ.")


def _backtracking_factor(case: Case, mu: float, L: float) -> float:
    """It is 1 if the search could run out of trials first."""
    c1, shrink = case.hyperparameters["c1"], case.hyperparameters["shrink"]
    surely_accepted = 2 * (1 - c1) / L
    if case.alpha * shrink ** (MOST_TRIALS - 1) > surely_accepted:
        return 1.0
    return 1 - 2 * mu * c1 * min(case.alpha, shrink * surely_accepted)


@theorem(backtracking, quadratic, not_stopped, source="As `backtracking_when_strongly_convex`")
def backtracking_on_a_quadratic(case: Case) -> Theory:
    assert case.minimum.curvature
    mu, L = case.minimum.curvature
    factor = _backtracking_factor(case, mu, L)
    if wording.rate(factor) == "1":
        return Theory((), _TOO_SLOW)
    promise = f"each step multiplies the gap by at most {wording.rate(factor)}"
    return Theory(_geometric_bounds(case, factor, mu), f"Backtracking needs no knowledge of L, and yet {promise}.")


def _from_proof(case: Case, factor: float) -> Theory | None:
    proof = case.proof
    assert proof and proof.smooth and proof.on_chords
    if not is_worth_a_line(case, factor):
        return None
    lines = _geometric_bounds(case, factor, proof.on_chords.mu, first=proof.first_step)
    constants = f"μ = {proof.on_chords.mu_text} and L = {proof.smooth.L_text}"
    return Theory(lines, f"{proved_where(proof)}: {constants}, so the gap has a bound of rate {wording.rate(factor)}.")


def _proved_constants(case: Case) -> tuple[float, float] | None:
    """μ on the chords, and L on the steps."""
    proof = case.proof
    if not (proof and proof.smooth and proof.on_chords and proof.on_chords.mu > 0):
        return None
    return proof.on_chords.mu, max(proof.smooth.L, proof.on_chords.mu)


@theorem(backtracking, not_quadratic, regular_minimum, run_is_over, not_stopped, source="Below", needs_proof=True)
def backtracking_when_strongly_convex(case: Case) -> Theory | None:
    """gap ≤ gap₀(1 − 2μc₁·min(α, 2·shrink·(1 − c₁)/L))ᵏ

    With a curvature of at most L as far as the last trial that was rejected, that trial had t > 2(1 − c₁)/L. So the
    step is at least that minimum, and lowers J by c₁t‖g‖². With at least μ on the chord, ‖g‖² ≥ 2μ·gap.
    """
    constants = _proved_constants(case)
    return _from_proof(case, _backtracking_factor(case, *constants)) if constants else None


def _stepped_over_no_dip(case: Case, L: float) -> bool:
    """Whether each step has the fall of a first minimum. Where J isn't convex, a very narrow one can be missed."""
    assert case.proof
    steps = slice(case.proof.first_step, case.outcome.last + 1)
    values, slopes = (case.outcome.errors(measure, steps) for measure in (Measure.VALUE, Measure.GRADIENT))
    rounding = case.proof.value_rounding + case.outcome.floor(Measure.GAP) + ROUNDING * abs(values[1:])
    return bool((-np.diff(values) + rounding >= (1 - 1e-9) * slopes[:-1] ** 2 / (2 * L)).all())


@theorem(exact_search, not_quadratic, regular_minimum, run_is_over, not_stopped, source="Below", needs_proof=True)
def exact_when_strongly_convex(case: Case) -> Theory | None:
    """gap ≤ gap₀(1 − μ/L)ᵏ

    With a curvature of at most L on the step, J is still falling at t = 1/L, and has by then lost ‖g‖²/(2L). The
    first minimum is no higher. With at least μ on the chord, ‖g‖² ≥ 2μ·gap.
    """
    constants = _proved_constants(case)
    if not (constants and _stepped_over_no_dip(case, constants[1])):
        return None
    return _from_proof(case, 1 - constants[0] / constants[1])


def why_descent_has_no_bound(case: Case) -> str:
    """For gradient descent with a search."""
    if case.search is Search.WOLFE:
        return "No line: Ballbowl has no theorem for GD with a Wolfe search, so its rate is only measured."
    if not (exact_search(case) or backtracking(case)):
        return "No bound: the theorem for backtracking takes c₁ < ½."
    if not case.minimum.curvature:
        flaw = irregularity(case.problem, case.minimum).value if case.minimum.is_isolated else "is one of a whole set"
        return f"No bound: that takes a smooth, strongly convex J, and the minimum {flaw}."
    if _proved_constants(case):
        return _TOO_SLOW
    if case.proof and case.proof.smooth:
        return "No bound: that takes a J that is proved strongly convex between the path and the minimum."
    return "The bound for this search takes a J that is smooth and strongly convex where the ball goes."


def sweep_rate(hessian: Array, step_sizes: Array) -> float:
    """The factor per step of a small error, when each coordinate in turn takes a step of its own size."""
    sweep = np.eye(len(hessian))
    for axis, size in enumerate(step_sizes):
        sweep[axis] -= size * hessian[axis] @ sweep
    if not np.isfinite(sweep).all():
        return np.inf
    return float(abs(np.linalg.eigvals(sweep)).max() ** (1 / len(hessian)))


def exact_or_constant_step(case: Case) -> bool:
    return exact_search(case) or constant_step(case)


def has_its_minimums_axes(case: Case) -> bool:
    """A sweep depends on how the Hessian is turned, and not only on its eigenvalues."""
    hessian = case.minimum.hessian
    assert hessian is not None
    change = np.linalg.norm(case.problem.hessian(case.outcome.points[-1]) - hessian)
    return bool(change <= np.linalg.norm(hessian) / 4)


@theorem(exact_or_constant_step, settled_near_regular_minimum, has_its_minimums_axes, source="Below")
def coordinate_slope(case: Case) -> Theory | None:
    """Near the minimum a sweep is a linear map. With an exact search, whose t is 1/Hᵢᵢ, it is Gauss and Seidel's."""
    hessian = case.minimum.hessian
    assert hessian is not None
    if exact_search(case) and quadratic(case) and np.count_nonzero(hessian) == len(hessian):
        return Theory((), "This bowl is lined up with the axes, so one exact step along each is enough.")
    rate = sweep_rate(hessian, 1 / hessian.diagonal() if exact_search(case) else np.full(len(hessian), case.alpha))
    lines = slope_lines(case.outcome, rate)
    sentence = f"Near the minimum, the Hessian gives a rate of {wording.rate(rate)} a step."
    return Theory(lines, f"{sentence} This is a slope, not a bound.") if lines else None
