"""Coordinate descent."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.defaults import Defaults
from ballbowl_gui.maths.engine.optimiser import Direction, StepInfo
from ballbowl_gui.maths.engine.oracle import Oracle
from ballbowl_gui.maths.engine.search.line_search import Search
from ballbowl_gui.maths.engine.stops import Status
from ballbowl_gui.maths.optimisers import parts
from ballbowl_gui.maths.optimisers.descent import DescentMethod
from ballbowl_gui.maths.optimisers.method import ASSIGNMENT, Family
from ballbowl_gui.maths.theory import reasons
from ballbowl_gui.maths.theory.hypotheses import constant_step
from ballbowl_gui.maths.theory.searches import coordinate_slope, sweep_rate
from ballbowl_gui.maths.theory.theorem import Case


class CoordinateState(NamedTuple):
    axis: int
    """Whose turn it is."""


@dataclass(frozen=True)
class CoordinateDescent(DescentMethod[CoordinateState]):
    """Moves one coordinate a step, each in its turn.

    θᵢ ← θᵢ − α·∂J/∂θᵢ
    """

    name = "coordinate"
    title = "Coordinate"
    family = Family.GRADIENT
    latex = ASSIGNMENT + r"⟦gradient:g_i⟧\,⟦axis:e_i⟧,\quad ⟦axis:i\ \mathrm{in\ turn}⟧"
    parts = (parts.GRADIENT, parts.ONE_AXIS)
    searches = (Search.EXACT, Search.BACKTRACKING, Search.WOLFE, Search.NONE)
    theorems = search_theorems = (coordinate_slope,)
    takes_batches = False
    ignores_step_count = True

    def init(self, problem: Oracle, theta: Array) -> CoordinateState:
        return CoordinateState(axis=0)

    def direction(
        self, problem: Oracle, theta: Array, gradient: Array, state: CoordinateState
    ) -> tuple[Direction, CoordinateState]:
        vector = np.zeros(gradient.shape)
        vector[state.axis] = gradient[state.axis]
        return Direction(vector, axis=state.axis), CoordinateState((state.axis + 1) % len(theta))

    def default_alpha(self, defaults: Defaults) -> float:
        return defaults.alpha

    def rate_at_rest(self, hessian: Array, latest: StepInfo) -> float | None:
        return None if self.extras else sweep_rate(hessian, np.full(len(hessian), latest.alpha))

    def why_no_line(self, case: Case) -> str:
        if case.search not in (Search.NONE, Search.EXACT):
            return "No slope: that takes an exact search or a constant step size."
        if case.outcome.can_settle is False and constant_step(case) and case.outcome.status is not Status.CONVERGED:
            return "No rate: it can't settle at this minimum, as α is too large for the curvature along an axis."
        return reasons.no_local_rate(case) if case.search is Search.NONE else reasons.no_rate_near_minimum(case)
