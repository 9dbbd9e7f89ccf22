"""A surface that the user typed, and its building."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from ballbowl_gui.errors import InputError
from ballbowl_gui.jobs import Work, sliced_in_background
from ballbowl_gui.maths.formula.names import split_name
from ballbowl_gui.maths.formula.parse import Formula, bind, read_formula
from ballbowl_gui.maths.formula.tree import Node, X, Y, ordered
from ballbowl_gui.maths.landscape import Landscape
from ballbowl_gui.maths.optimisers.registry import BUILT_IN
from ballbowl_gui.maths.optimisers.searching import with_search
from ballbowl_gui.maths.optimisers.step_sizes import finding_alpha
from ballbowl_gui.maths.parameter import Parameter
from ballbowl_gui.maths.problems.formula import FormulaLandscape
from ballbowl_gui.maths.problems.framing import DEFAULT_REGION, Ranges, framing
from ballbowl_gui.maths.region import Point, Region
from ballbowl_gui.model.notation import as_text
from ballbowl_gui.model.numbers import Number
from ballbowl_gui.model.surface_choice import SurfaceChoice

SLIDER_DEFAULT = 1.0
_LONG_FORMULA = 32
"""With more nodes than this, trying out a method's step size could be felt, so all are tried beforehand."""
_VERY_LONG_FORMULA = 64
"""With more than this, one derivative or one evaluation can outlast a frame, and neither can be cut short."""


@dataclass(frozen=True)
class Typed(SurfaceChoice):
    """A name that has been given a number is a slider, whatever it looks like."""

    formula: str
    ranges: Ranges = field(default_factory=Ranges)
    variables: tuple[str, ...] = ()
    """Empty if they are to be guessed."""
    home: Region = DEFAULT_REGION
    """Supplies the ranges that are not set, unless the minimum is elsewhere."""

    @cached_property
    def reading(self) -> Formula:
        return read_formula(self.formula, self.variables, tuple(name for name, _ in self.given))

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        names = sorted(self.reading.parameters, key=lambda name: (split_name(name).letter, len(name), name))
        return tuple(Parameter(name, "Parameter", as_text(name), SLIDER_DEFAULT, (-5, 5)) for name in names)

    @property
    def definitions(self) -> tuple[tuple[str, Node], ...]:
        return (("J", self.reading.tree),)

    def with_value(self, name: str, number: Number | None) -> Self:
        """A slider that is cleared keeps a number, or its name might be read as something else."""
        is_cleared = number is None and self.given_value(name) is not None
        return super().with_value(name, SLIDER_DEFAULT if is_cleared else number)

    def with_range(self, axis: int, ends: Point | None) -> "Typed":
        edges = list(self.ranges)
        edges[2 * axis : 2 * axis + 2] = ends or (None, None)
        if ends:
            Region(*ends, *ends).checked()
        return replace(self, ranges=Ranges(*edges))

    def rereading(self, formula: str, variables: tuple[str, ...] | None = None) -> Work["Typed"]:
        """With another formula, in which sliders keep their numbers.

        With `variables` None, the old letters keep their parts wherever they fit. With (), they are guessed afresh.
        """
        if variables is None:
            reading = yield from self._reading_like_this(formula)
        else:
            sliders = tuple(name for name, _ in self.given if variables and name not in variables)
            reading = read_formula(formula, variables, sliders)
        numbers = tuple(each for each in self.given if each[0] in reading.parameters)
        typed = replace(self, formula=formula, variables=variables or (), given=numbers)
        if reading == (yield from _trying(formula, typed.variables, tuple(name for name, _ in numbers))):
            return typed
        # Left to itself it would be read otherwise, so its variables and sliders are all named.
        every_number = dict.fromkeys(reading.parameters, SLIDER_DEFAULT) | dict(numbers)
        return replace(typed, variables=reading.variables, given=tuple(sorted(every_number.items())))

    def _reading_like_this(self, formula: str) -> Work[Formula]:
        old = self.reading
        # Variables that are only the guess written out bind nothing: x alone may be joined by y.
        guess = yield from _trying(self.formula, (), ())
        if not guess or guess.variables != old.variables:
            same = yield from _trying(formula, old.variables, old.parameters)
            if same and _uses_every_variable(same):
                return same
        with_sliders = yield from _trying(formula, (), old.parameters)
        if with_sliders and _uses_every_variable(with_sliders) and set(with_sliders.variables) & set(old.variables):
            return with_sliders
        fresh = yield from _trying(formula, (), ())
        return fresh or with_sliders or read_formula(formula)

    def spelled_out(self) -> Self:
        """With its variables and ranges too."""
        ranges, variables = Ranges(*self.landscape.own_region), self.reading.variables
        return replace(super().spelled_out(), ranges=ranges, variables=variables, home=DEFAULT_REGION)

    def _building_anew(self) -> Work[Landscape]:
        tree = bind(self.reading.tree, self.values())
        size = len(ordered([tree]))
        yield 0.0
        work = _examining(tree, self, is_long=size > _LONG_FORMULA)
        return (yield from sliced_in_background(work) if size > _VERY_LONG_FORMULA else work)


def _trying(formula: str, variables: tuple[str, ...], sliders: tuple[str, ...]) -> Work[Formula | None]:
    """None if it can't be read so."""
    try:
        reading = read_formula(formula, variables, sliders)
    except InputError:
        reading = None
    yield 0.0
    return reading


def _uses_every_variable(formula: Formula) -> bool:
    return {X, Y}.intersection(ordered([formula.tree])) == set((X, Y)[: len(formula.variables)])


def _examining(tree: Node, typed: Typed, is_long: bool) -> Work[Landscape]:
    """Works out all that would otherwise hold up a frame when it is first needed."""
    at_home = FormulaLandscape.of(tree, typed.home)
    yield from at_home.problem.derivatives.compiling()
    landscape = yield from framing(at_home, typed.ranges)
    if is_long:
        for method in BUILT_IN:
            if with_search(method, None).alpha_unit:
                yield from finding_alpha(landscape, method)
    return landscape
