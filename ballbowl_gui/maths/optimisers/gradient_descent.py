"""Gradient descent, with the full gradient or a sample's."""

from dataclasses import dataclass
from typing import ClassVar

from ballbowl_gui.maths.arrays import Array, Numbers
from ballbowl_gui.maths.defaults import Defaults
from ballbowl_gui.maths.engine.optimiser import Direction
from ballbowl_gui.maths.engine.oracle import Oracle
from ballbowl_gui.maths.engine.search.line_search import Search
from ballbowl_gui.maths.optimisers import parts
from ballbowl_gui.maths.optimisers.descent import DescentMethod
from ballbowl_gui.maths.optimisers.method import NEXT_ITERATE, Family
from ballbowl_gui.maths.problem import Curvature
from ballbowl_gui.maths.theory import averages, convex, descent, proximal, quadratic, reasons, stochastic
from ballbowl_gui.maths.theory import searches as searched
from ballbowl_gui.maths.theory.recurrences import Mixture, Recurrence
from ballbowl_gui.maths.theory.theorem import Case


class _Recurrence(Recurrence):
    """eₖ₊₁ = (1 − αλ)eₖ"""

    edge_text = "2/L"
    source = "Cornell CS 3780, lecture 11, section 1"

    def trace_and_determinant(self, alpha_lambda: Numbers, beta: Numbers) -> tuple[Numbers, Numbers]:
        return 1 - alpha_lambda, 0.0

    def mixture(self, beta: float) -> Mixture:
        return Mixture(gradient=1, velocity=0, beta=0)

    def envelope(self, k: Array, rho: float, alpha_L: float, beta: float) -> Array:
        return rho**k

    def edge(self, beta: float) -> float:
        return 2.0

    def optimal(self, curvature: Curvature, beta: float | None = None) -> dict[str, float]:
        return {"alpha": 2 / (curvature.mu + curvature.L)}


@dataclass(frozen=True)
class GradientDescent(DescentMethod[None]):
    """Steps straight downhill, and remembers nothing.

    θ ← θ − αg
    """

    name = "gd"
    title = "GD"
    family = Family.GRADIENT
    latex = NEXT_ITERATE + r"⟦gradient:\nabla J(θ^{(k)})⟧"
    parts = (parts.GRADIENT,)
    recurrence = _Recurrence()
    theorems = (
        averages.strongly_convex_average,
        averages.exact_average,
        averages.average_with_constant_step,
        averages.average_with_shrinking_steps,
        quadratic.bound(recurrence),
        stochastic.exact_mean(recurrence),
        averages.average_with_any_steps,
        quadratic.local_slope(recurrence),
        convex.last_iterate,
        descent.strongly_convex_on_chords,
        descent.convex_on_chords,
        descent.least_gradient,
        proximal.proximal_descent,
    )
    search_theorems = (
        searched.exact_on_a_quadratic,
        searched.backtracking_on_a_quadratic,
        searched.exact_when_strongly_convex,
        searched.backtracking_when_strongly_convex,
    )
    searches: ClassVar[tuple[Search, ...]] = tuple(Search)
    is_proximal = True
    ignores_step_count = True

    def init(self, problem: Oracle, theta: Array) -> None:
        return None

    def direction(self, problem: Oracle, theta: Array, gradient: Array, state: None) -> tuple[Direction, None]:
        return Direction(gradient), None

    def default_alpha(self, defaults: Defaults) -> float:
        return defaults.alpha

    @property
    def curvature_limit(self) -> float:
        return 2 / float(self.alpha)

    def why_no_line(self, case: Case) -> str:
        if case.search is not Search.NONE:
            return searched.why_descent_has_no_bound(case)
        if proximal.has_prox(case):
            return proximal.why_no_bound(case, most_alpha_L=2)
        return reasons.no_local_rate(case, self.recurrence)


@dataclass(frozen=True)
class StochasticGradientDescent(GradientDescent):
    """Gradient descent whose g is that of a batch, of one row by default (Cornell CS 3780, lecture 11, section 3)."""

    name = "sgd"
    title = "SGD"
    latex = NEXT_ITERATE + r"⟦gradient:\nabla J_{\mathrm{batch}}(θ^{(k)})⟧"
    searches = ()
    default_batch = 1

    def default_alpha(self, defaults: Defaults) -> float:
        return defaults.stochastic_alpha
