"""FISTA."""

import math
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ballbowl_gui.maths.analysis.outcome import Outcome
from ballbowl_gui.maths.arrays import Array, rounded
from ballbowl_gui.maths.defaults import Defaults
from ballbowl_gui.maths.engine.optimiser import Direction, StepInfo
from ballbowl_gui.maths.engine.oracle import Oracle
from ballbowl_gui.maths.optimisers import parts
from ballbowl_gui.maths.optimisers.descent import DescentMethod
from ballbowl_gui.maths.optimisers.method import Family
from ballbowl_gui.maths.theory import proximal
from ballbowl_gui.maths.theory.proof import Route
from ballbowl_gui.maths.theory.segments import Segments
from ballbowl_gui.maths.theory.theorem import Case

_ROUNDING = 1e-12
"""So that an α typed as 1/L has its bound."""


class FISTAState(NamedTuple):
    look_ahead: Array
    """z"""
    tau: float


def _next_tau(tau: float) -> float:
    return (1 + math.sqrt(1 + 4 * tau * tau)) / 2


def _look_aheads(points: Array) -> Array:
    """The z of each step of a path, as rows."""
    taus = np.fromiter(accumulate(range(len(points) - 2), lambda tau, _: _next_tau(tau), initial=1.0), float)
    shares = (taus[:-1] - 1) / taus[1:]
    return np.vstack([points[0], points[1:-1] + shares[:, None] * (points[1:-1] - points[:-2])])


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
    theorems = (proximal.fista,)
    is_proximal = True

    def init(self, problem: Oracle, theta: Array) -> FISTAState:
        return FISTAState(look_ahead=theta, tau=1.0)

    def direction(
        self, problem: Oracle, theta: Array, gradient: Array, state: FISTAState
    ) -> tuple[Direction, FISTAState]:
        return Direction(gradient), state

    def step(self, problem: Oracle, theta: Array, state: FISTAState) -> tuple[Array, FISTAState, StepInfo]:
        landing, _, info = super().step(problem, state.look_ahead, state)
        tau = _next_tau(state.tau)
        look_ahead = landing + (state.tau - 1) / tau * (landing - theta)
        return landing, FISTAState(look_ahead, tau), info._replace(look_ahead=state.look_ahead)

    @property
    def curvature_limit(self) -> float:
        return (1 + _ROUNDING) / float(self.alpha)

    def route(self, outcome: Outcome) -> Route:
        """Each step starts at z, and the proof compares z with θ and with the minimum."""
        points, ahead = outcome.points, _look_aheads(outcome.points)
        steps = Segments(ahead.T, points[1:].T, np.arange(len(ahead)))
        assert outcome.minimum
        chords = Segments.towards(ahead, outcome.minimum.point).joined(steps._replace(ends=points[:-1].T))
        return Route(steps, chords)

    def why_no_line(self, case: Case) -> str:
        return proximal.why_no_bound(case, most_alpha_L=1)

    def default_alpha(self, defaults: Defaults) -> float:
        """GD's is up to 1.5/L, rounded, and this method's bound needs 1/L."""
        return rounded(defaults.alpha / 1.7)
