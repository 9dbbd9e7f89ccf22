"""A problem as the plot shows it: on a plane, over a region."""

from dataclasses import dataclass, field
from functools import cached_property

from ballbowl_gui.maths.arrays import Array, Numbers
from ballbowl_gui.maths.defaults import Defaults, StatedDefaults, defaults_for
from ballbowl_gui.maths.plane import Plane
from ballbowl_gui.maths.problem import Problem
from ballbowl_gui.maths.region import Point, Region


@dataclass(frozen=True, eq=False)
class Landscape:
    problem: Problem
    plane: Plane
    region: Region
    stated: StatedDefaults = field(default_factory=StatedDefaults)
    landmarks: tuple[Point, ...] = ()
    """Points that the default view leaves room around, even on the edge. Any minimum comes first."""
    bare: "Landscape | None" = None
    """The same surface with no penalty, if this has one."""

    @property
    def own_region(self) -> Region:
        """The surface's, which a constraint may have replaced."""
        return (self.bare or self).region

    @property
    def has_intercept(self) -> bool:
        """Whether θ's last coordinate is one."""
        return False

    @cached_property
    def defaults(self) -> Defaults:
        return defaults_for(self.problem, self.plane, self.region, self.stated)

    def value(self, x: Numbers, y: Numbers) -> Array:
        return self.problem.value(self.plane.lift(x, y))

    def sample(self, xs: Array, ys: Array) -> Array:
        """J on a grid, for pictures: a row for each y."""
        return self.problem.value_on_grid(self.plane, xs, ys)

    def minimum_points(self, height: float = 0.0) -> list[Point]:
        """Where the minima are drawn, lowest first. On a line they are drawn at this height."""
        projected = (self.plane.project(minimum.point, height) for minimum in self.problem.minima)
        return [(float(x), float(y)) for x, y in projected]
