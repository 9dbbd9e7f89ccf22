"""BFGS."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ballbowl_gui.maths.arrays import Array, choose
from ballbowl_gui.maths.defaults import Defaults
from ballbowl_gui.maths.engine.optimiser import Direction
from ballbowl_gui.maths.engine.oracle import Oracle
from ballbowl_gui.maths.engine.search.line_search import Search
from ballbowl_gui.maths.linear_algebra import dot, identity_like, products
from ballbowl_gui.maths.optimisers import parts
from ballbowl_gui.maths.optimisers.descent import DescentMethod
from ballbowl_gui.maths.optimisers.method import ASSIGNMENT, Family
from ballbowl_gui.maths.theory.theorem import Case


class BFGSState(NamedTuple):
    inverse_hessian: Array
    """B, shaped (d, d, *batch)."""
    theta: Array
    gradient: Array
    """Where the last step began, and the gradient there."""


def _updated(B: Array, s: Array, y: Array) -> Array:
    """The formula in the method's docstring, multiplied out so that it takes d² operations and not d³."""
    curvature, By = dot(s, y), products(B, y)
    # With u = s/(s·y), B gains u·vᵀ and its transpose.
    u, v = s / curvature, (1 + dot(y, By) / curvature) / 2 * s - By
    half = u[:, None] * v
    is_usable = (curvature > 0) & (abs(dot(u, v)) < np.inf)
    return choose(is_usable, B + (half + half.swapaxes(0, 1)), B)


@dataclass(frozen=True)
class BFGS(DescentMethod[BFGSState]):
    """Learns the inverse Hessian B from each step s, and the change y in the gradient that came with it.

    B ← (I − ρsyᵀ)B(I − ρysᵀ) + ρssᵀ,  where ρ = 1/(s·y)
    θ ← θ − tBg

    B starts as I, with no first rescaling. A step with s·y ≤ 0 would spoil it, and teaches it nothing.
    """

    name = "bfgs"
    title = "BFGS"
    family = Family.CURVATURE
    latex = ASSIGNMENT + r"⟦learned:B⟧\,⟦gradient:\nabla J⟧,\quad ⟦learned:B \approx H^{-1}⟧"
    parts = (parts.GRADIENT, parts.LEARNED_MODEL)
    searches = (Search.WOLFE, Search.EXACT, Search.BACKTRACKING)
    is_superlinear = True
    relative_effort = 4
    ignores_step_count = True

    def init(self, problem: Oracle, theta: Array) -> BFGSState:
        return BFGSState(identity_like(theta), theta, gradient=np.zeros_like(theta))

    def direction(
        self, problem: Oracle, theta: Array, gradient: Array, state: BFGSState
    ) -> tuple[Direction, BFGSState]:
        B = _updated(state.inverse_hessian, s=theta - state.theta, y=gradient - state.gradient)
        return Direction(products(B, gradient), model=B), BFGSState(B, theta, gradient)

    def default_alpha(self, defaults: Defaults) -> float:
        return 1.0

    def why_no_line(self, case: Case) -> str:
        """Its theorem says only that eₖ₊₁/eₖ tends to 0, which no line can show."""
        if not case.minimum.curvature:
            return "No line: BFGS is superlinear only near a minimum whose Hessian is positive definite."
        if case.search is not Search.EXACT and (case.alpha != 1 or case.hyperparameters["c1"] >= 0.5):
            return "No line: BFGS is sure to be superlinear only if it tries its whole step first, with c₁ < ½."
        if case.problem.bowl and case.search is Search.EXACT:
            return "On a quadratic, with an exact search, BFGS takes conjugate gradient's very steps."
        return "No line: BFGS has no steady rate. Once B has learnt the curvature, eₖ₊₁/eₖ heads for 0."
