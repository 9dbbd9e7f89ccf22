"""Nonlinear conjugate gradient."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ballbowl_gui.maths.arrays import Array, choose
from ballbowl_gui.maths.defaults import Defaults
from ballbowl_gui.maths.engine.optimiser import Direction
from ballbowl_gui.maths.engine.oracle import Oracle
from ballbowl_gui.maths.engine.search.line_search import Search
from ballbowl_gui.maths.linear_algebra import dot
from ballbowl_gui.maths.optimisers import parts
from ballbowl_gui.maths.optimisers.descent import DescentMethod
from ballbowl_gui.maths.optimisers.method import Family
from ballbowl_gui.maths.theory.searches import conjugate_gradient_on_a_quadratic
from ballbowl_gui.maths.theory.theorem import Case


class ConjugateGradientState(NamedTuple):
    gradient: Array
    direction: Array
    """Both are the last step's."""


@dataclass(frozen=True)
class ConjugateGradient(DescentMethod[ConjugateGradientState]):
    """Adds just so much of its last direction that, on a quadratic, no step spoils an earlier one.

    β = max(0, g·(g − g₋)/‖g₋‖²)
    p = −g + βp₋
    θ ← θ + tp

    Polak and Ribière's β, kept from going negative. If p is not downhill, it restarts from −g.
    """

    name = "cg"
    title = "Conjugate gradient"
    family = Family.CURVATURE
    latex = r"p \leftarrow ⟦carried:βp⟧ - ⟦gradient:\nabla J⟧,\quad ⟦step:θ⟧ \leftarrow θ + ⟦step:α⟧\,p"
    parts = (parts.GRADIENT, parts.LAST_DIRECTION)
    searches = (Search.EXACT, Search.WOLFE, Search.BACKTRACKING)
    search_theorems = (conjugate_gradient_on_a_quadratic,)
    ignores_step_count = True

    def init(self, problem: Oracle, theta: Array) -> ConjugateGradientState:
        return ConjugateGradientState(gradient=np.zeros_like(theta), direction=np.zeros_like(theta))

    def direction(
        self, problem: Oracle, theta: Array, gradient: Array, state: ConjugateGradientState
    ) -> tuple[Direction, ConjugateGradientState]:
        beta = dot(gradient, gradient - state.gradient) / dot(state.gradient, state.gradient)
        is_downhill = dot(gradient, gradient) + beta * dot(gradient, state.direction) > 0
        is_kept = (beta > 0) & (beta < np.inf) & is_downhill
        carried = choose(is_kept, beta, 0.0) * state.direction
        vector = gradient + carried
        return Direction(vector, carried, share=beta), ConjugateGradientState(gradient, vector)

    def default_alpha(self, defaults: Defaults) -> float:
        return 1.0

    def why_no_line(self, case: Case) -> str:
        return "No line: the directions stay conjugate only on a quadratic, and with an exact search."
