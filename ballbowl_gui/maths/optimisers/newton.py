"""Newton's method."""

from dataclasses import dataclass

import numpy as np

from ballbowl_gui.maths.analysis.outcome import Outcome
from ballbowl_gui.maths.arrays import Array, Numbers, choose
from ballbowl_gui.maths.defaults import Defaults
from ballbowl_gui.maths.engine.optimiser import Direction, StepInfo
from ballbowl_gui.maths.engine.oracle import Oracle
from ballbowl_gui.maths.engine.search.line_search import Search
from ballbowl_gui.maths.engine.stops import Status
from ballbowl_gui.maths.linear_algebra import dot, extreme_eigenvalues, identity_like, solve_symmetric
from ballbowl_gui.maths.optimisers import parts
from ballbowl_gui.maths.optimisers.descent import DescentMethod
from ballbowl_gui.maths.optimisers.method import NEXT_ITERATE, AlphaUnit, Family
from ballbowl_gui.maths.parameter import Parameter, hyperparameter
from ballbowl_gui.maths.problem import Problem
from ballbowl_gui.maths.theory import newton, reasons
from ballbowl_gui.maths.theory.proof import outward_figure
from ballbowl_gui.maths.theory.theorem import Case, Extra

_UPHILL = "Newton's step is uphill"
_DAMPING = Parameter(Extra.DAMPING.value, "Damping", "λ", 0.0, (0.01, 100), True, low=0, advanced=True, optional=True)


@dataclass(frozen=True)
class Newton(DescentMethod[None]):
    """Aims at the level point of J's quadratic model, be that a minimum or a saddle.

    θ ← θ − α(H + λI)⁻¹g

    With no damping λ it has no safeguard, as in UIC CS 412, lecture 9, section 4.3, which has α = 1.
    """

    damping: Numbers = hyperparameter(_DAMPING)

    name = "newton"
    title = "Newton"
    family = Family.CURVATURE
    parts = (parts.GRADIENT, parts.QUADRATIC_MODEL)
    theorems = (
        newton.on_a_quadratic,
        newton.squaring_bound,
        newton.local_order,
        newton.damped_slope,
        newton.on_a_power,
        newton.with_damping,
    )
    search_theorems = (newton.searching_on_a_quadratic, newton.local_order)
    alpha_unit = AlphaUnit.FRACTION
    takes_batches = False
    relative_effort = 3
    searches = tuple(Search)
    ignores_step_count = True
    why_not_constrained = "can't keep to a constraint"

    @property
    def latex(self) -> str:  # type: ignore[override]
        inverse = "(H + λI)^{-1}" if Extra.DAMPING in self.extras else "H^{-1}"
        return rf"{NEXT_ITERATE}⟦model:{inverse}⟧\,⟦gradient:\nabla J(θ^{{(k)}})⟧"

    def _damped(self, hessian: Array) -> Array:
        return hessian + self.damping * identity_like(hessian[0]) if Extra.DAMPING in self.extras else hessian

    def init(self, problem: Oracle, theta: Array) -> None:
        return None

    def direction(self, problem: Oracle, theta: Array, gradient: Array, state: None) -> tuple[Direction, None]:
        return Direction(solve_symmetric(self._damped(problem.hessian(theta)), gradient)), None

    def downhill_direction(self, problem: Oracle, theta: Array, gradient: Array, state: None) -> tuple[Direction, None]:
        vector = self.direction(problem, theta, gradient, state)[0].vector
        return Direction(vector * choose(dot(gradient, vector) < 0, np.nan, 1.0)), None

    def why_undefined(self, problem: Problem, theta: Array) -> str:
        vector = solve_symmetric(self._damped(problem.hessian(theta)), problem.gradient(theta))
        return _UPHILL if np.isfinite(vector).all() else "Hessian is singular"

    def rate_at_rest(self, hessian: Array, latest: StepInfo) -> float | None:
        if self.extras - {Extra.DAMPING}:
            return None
        return newton.damped_rate(np.linalg.eigvalsh(hessian), float(latest.alpha), float(self.damping))

    def default_alpha(self, defaults: Defaults) -> float:
        return 1.0

    def advice(self, outcome: Outcome) -> str:
        if outcome.sentence != _UPHILL:
            return ""
        least = float(extreme_eigenvalues(outcome.run.problem.hessian(outcome.points[-1])).least)
        return f"J curves downward here. A damping over {outward_figure(-least, is_upper=True)} would turn it downhill."

    def why_no_line(self, case: Case) -> str:
        if case.search is not Search.NONE:
            return "No line: the order 2 takes full, undamped steps near a minimum whose Hessian is positive definite."
        is_unstable = case.alpha >= 2 and case.outcome.can_settle is False and not case.extras
        if is_unstable and case.outcome.status is not Status.CONVERGED:
            return "No rate: with α ≥ 2 the ball can't settle, as each step multiplies the error by |1 − α|."
        return reasons.no_local_rate(case)
