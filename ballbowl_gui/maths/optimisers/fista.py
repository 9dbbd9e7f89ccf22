"""FISTA."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from ballbowl_gui.maths.arrays import Array, rounded
from ballbowl_gui.maths.defaults import Defaults
from ballbowl_gui.maths.engine.optimiser import Direction, StepInfo
from ballbowl_gui.maths.engine.oracle import Oracle
from ballbowl_gui.maths.optimisers import parts
from ballbowl_gui.maths.optimisers.descent import DescentMethod
from ballbowl_gui.maths.optimisers.method import Family


class FISTAState(NamedTuple):
    look_ahead: Array
    """z"""
    tau: float


@dataclass(frozen=True)
class FISTA(DescentMethod[FISTAState]):
    """Takes a proximal gradient step, not from the ball but from a point z ahead of it. From z = θ and τ = 1:

    θ₊ = prox(z − α∇J(z))
    τ₊ = (1 + √(1 + 4τ²))/2
    z₊ = θ₊ + (τ − 1)/τ₊·(θ₊ − θ)

    Beck and Teboulle's method, with a constant step. With no lasso or constraint it is Nesterov's for convex J.
    """

    name = "fista"
    title = "FISTA"
    family = Family.MOMENTUM
    latex = (
        r"⟦look_ahead:z \leftarrow θ + β_k\,(θ - θ_{\mathrm{last}})⟧,\quad "
        r"⟦step:θ⟧ \leftarrow ⟦look_ahead:z⟧ - ⟦step:α⟧\,⟦gradient:\nabla J(z)⟧"
    )
    parts = (parts.LOOK_AHEAD, parts.GRADIENT)
    is_proximal = True

    def init(self, problem: Oracle, theta: Array) -> FISTAState:
        return FISTAState(look_ahead=theta, tau=1.0)

    def direction(
        self, problem: Oracle, theta: Array, gradient: Array, state: FISTAState
    ) -> tuple[Direction, FISTAState]:
        return Direction(gradient), state

    def step(self, problem: Oracle, theta: Array, state: FISTAState) -> tuple[Array, FISTAState, StepInfo]:
        landing, _, info = super().step(problem, state.look_ahead, state)
        tau = (1 + math.sqrt(1 + 4 * state.tau**2)) / 2
        look_ahead = landing + (state.tau - 1) / tau * (landing - theta)
        return landing, FISTAState(look_ahead, tau), info._replace(look_ahead=state.look_ahead)

    def default_alpha(self, defaults: Defaults) -> float:
        """GD's is up to 1.5/L, rounded, and this method's bound needs 1/L."""
        return rounded(defaults.alpha / 1.7)
