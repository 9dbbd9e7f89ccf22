"""What a method's theorems need to know of J where one run goes, and what has been established."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from ballbowl_gui.maths import wording
from ballbowl_gui.maths.problem import FunctionClass
from ballbowl_gui.maths.theory.segments import Segments


class Route(NamedTuple):
    """Where the hypotheses are needed. It must take in any stray points that a method's proof uses."""

    steps: Segments
    """J must be smooth along these."""
    chords: Segments | None
    """J must be convex along these, for the convex bounds. None if there is no minimum for them to reach."""


def outward_figure(bound: float, is_upper: bool) -> str:
    """To three digits, rounded outward so that it is still a bound. Only the arithmetic's own margin is dropped."""
    if not 1e-300 < abs(bound) < 1e300:
        return wording.number(bound)
    unit = 10.0 ** (math.floor(math.log10(abs(bound))) - 2)
    units = round(bound / unit, 9)
    return wording.number(unit * (math.ceil(units) if is_upper else math.floor(units)))


@dataclass(frozen=True, eq=False)
class CurvatureBounds:
    """Every eigenvalue of the Hessian is between them, at every point of the segments."""

    mu: float
    L: float
    segments: Segments | None
    """None if they hold everywhere."""

    @property
    def mu_text(self) -> str:
        return outward_figure(self.mu, is_upper=False)

    @property
    def L_text(self) -> str:
        return outward_figure(self.L, is_upper=True)


@dataclass(frozen=True, eq=False)
class Proof:
    """The constants, and where they hold; or the reason that there are none."""

    smooth: CurvatureBounds | None = None
    """Along the route's steps. Its L is not negative, and is under the method's limit."""
    convex: CurvatureBounds | None = None
    """Along its chords. Its μ is not negative."""
    first_step: int = 0
    """Both hold from this step on. Earlier ones were too long for the curvature there, or met an obstacle."""
    value_rounding: float = 0.0
    """How far out the computed fall in J may be, from that step to the last."""
    final_value_rounding: float = 0.0
    """How far out a computed gap may be, near the end of the run."""
    failure: str = ""
    """Why not even `smooth` is proved, as a sentence."""

    @property
    def on_chords(self) -> CurvatureBounds | None:
        """`convex`, or else `smooth` if that is convex everywhere."""
        is_everywhere = self.smooth and self.smooth.segments is None and self.smooth.mu >= 0
        return self.convex or (self.smooth if is_everywhere else None)

    @classmethod
    def from_class(cls, known: FunctionClass, limit: float = math.inf) -> "Proof | None":
        """What holds everywhere, and so takes no work. None unless that gives an L under the limit."""
        if not known.smoothness or known.smoothness >= limit:
            return None
        mu = known.strong_convexity or (0.0 if known.convex else -known.smoothness)
        return cls(CurvatureBounds(mu, known.smoothness, None))
