"""A problem given by a formula, with exact derivatives."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ballbowl_gui.jobs import Work
from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.formula import derive
from ballbowl_gui.maths.formula.tape import Tape
from ballbowl_gui.maths.formula.tree import Node, Y, node, ordered, variables
from ballbowl_gui.maths.intervals.enclosure import Enclosure
from ballbowl_gui.maths.landscape import Landscape
from ballbowl_gui.maths.plane import Plane, coordinate_plane
from ballbowl_gui.maths.problem import Domain, Effort, Equations, FunctionClass, Minimum
from ballbowl_gui.maths.problems import kinks
from ballbowl_gui.maths.problems.quadratic import bowl_class, bowl_minimum
from ballbowl_gui.maths.problems.sought import WithSoughtMinima
from ballbowl_gui.maths.region import Region

_ORDINARY_NODES = 16
"""The size of an ordinary formula."""


class Derivatives:
    """A formula's derivatives as trees and tapes. Each is made when it is first needed, unless `compiling` was run."""

    def __init__(self, tree: Node, dimension: int) -> None:
        self.tree, self.dimension = tree, dimension
        self.value = self._tape([tree])

    def _tape(self, outputs: list[Node]) -> Tape:
        return Tape(outputs, variables(self.dimension))

    @cached_property
    def gradient_trees(self) -> list[Node]:
        first, *others = derive.gradient_of(self.tree, self.dimension)
        if derive.has_edge(self.tree):
            first = node("add", first, node("sub", self.tree, self.tree))  # undefined wherever J is
        return [first, *others]

    @cached_property
    def hessian_trees(self) -> list[Node]:
        return derive.hessian_of(derive.gradient_of(self.tree, self.dimension))

    @cached_property
    def gradient(self) -> Tape:
        return self._tape(self.gradient_trees)

    @cached_property
    def hessian(self) -> Tape:
        return self._tape(self.hessian_trees)

    @cached_property
    def value_and_gradient(self) -> Tape:
        return self._tape([self.tree, *self.gradient_trees])

    @cached_property
    def kinks(self) -> list[Node]:
        return derive.kinks_of(self.tree)

    def compiling(self) -> Work[None]:
        """Makes them all now, a slice each."""
        for name, member in vars(Derivatives).items():
            if isinstance(member, cached_property):
                # Not through the property: until Python 3.12 that takes a lock which every formula shares.
                setattr(self, name, member.func(self))
                yield 0.0


class FormulaProblem(WithSoughtMinima):
    def __init__(self, derivatives: Derivatives, domain: Domain, proved: FunctionClass | None = None) -> None:
        self.derivatives, self.domain = derivatives, domain
        self.effort = Effort(formulas=max(1, len(ordered([derivatives.tree])) // _ORDINARY_NODES))
        self._proved = proved or FunctionClass()

    @property
    def tree(self) -> Node:
        return self.derivatives.tree

    def value(self, theta: Array) -> Array:
        return self.derivatives.value.stacked(theta)[0]

    def gradient(self, theta: Array) -> Array:
        return self.derivatives.gradient.stacked(theta)

    def hessian(self, theta: Array) -> Array:
        return self.derivatives.hessian.stacked(theta).reshape(len(theta), *theta.shape)

    def value_and_gradient(self, theta: Array) -> tuple[Array, Array]:
        both = self.derivatives.value_and_gradient.stacked(theta)
        return both[0], both[1:]

    def value_on_grid(self, plane: Plane, xs: Array, ys: Array) -> Array:
        if not plane.is_whole_space:
            return super().value_on_grid(plane, xs, ys)
        (values,) = self.derivatives.value((xs[None, :], ys[:, None]))  # so that sin x is taken once a column
        return np.array(np.broadcast_to(values, (len(ys), len(xs))))

    @cached_property
    def is_quadratic(self) -> bool:
        return derive.is_polynomial(self.tree) and all(each.op == "number" for each in self.derivatives.hessian_trees)

    @cached_property
    def bowl(self) -> Minimum | None:
        return bowl_minimum(self) if self.is_quadratic else None

    @cached_property
    def function_class(self) -> FunctionClass:
        return bowl_class(self.bowl) if self.bowl else self._proved

    @cached_property
    def enclosure(self) -> Enclosure:
        return Enclosure(self.tree, self.derivatives.hessian_trees)

    @property
    def has_kinks(self) -> bool:
        return bool(self.derivatives.kinks)

    def kink_equations(self, near: Array) -> Work[Iterable[Equations]]:
        nearest = yield from kinks.finding_nearest(self.derivatives.kinks, near, self.domain.scale)
        return kinks.equations_on(nearest, self.tree, self.dimension)


def _domain(region: Region, dimension: int) -> Domain:
    low, high = np.array([region.left, region.bottom]), np.array([region.right, region.top])
    return Domain(low[:dimension], high[:dimension], region.size)


@dataclass(frozen=True, eq=False)
class FormulaLandscape(Landscape):
    """A formula in x, or in x and y, whose minima are sought in the region."""

    problem: FormulaProblem

    @classmethod
    def of(cls, tree: Node, region: Region, proved: FunctionClass | None = None) -> "FormulaLandscape":
        dimension = 2 if Y in ordered([tree]) else 1
        problem = FormulaProblem(Derivatives(tree, dimension), _domain(region, dimension), proved)
        return cls(problem, coordinate_plane(dimension), region)

    def over(self, region: Region) -> "FormulaLandscape":
        """The same formula over another region. It shares the derivatives, and finds all else afresh."""
        problem = FormulaProblem(self.problem.derivatives, _domain(region, self.problem.dimension))
        return replace(self, problem=problem, region=region)

    @property
    def is_finite_somewhere(self) -> bool:
        return bool(np.isfinite(self.sample(*self.region.axes(81))).any())
