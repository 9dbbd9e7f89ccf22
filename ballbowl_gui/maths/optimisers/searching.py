"""A direction composed with a line search."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from ballbowl_gui.maths.analysis.measures import Measure
from ballbowl_gui.maths.analysis.outcome import Outcome
from ballbowl_gui.maths.arrays import Array, Numbers, choose
from ballbowl_gui.maths.engine.optimiser import StepInfo
from ballbowl_gui.maths.engine.oracle import Oracle
from ballbowl_gui.maths.engine.search.backtracking import Backtracking
from ballbowl_gui.maths.engine.search.exact import Exact
from ballbowl_gui.maths.engine.search.line_search import LineSearch, Search
from ballbowl_gui.maths.engine.search.ray import Ray
from ballbowl_gui.maths.engine.search.wolfe import Wolfe
from ballbowl_gui.maths.linear_algebra import norm
from ballbowl_gui.maths.optimisers.descent import TRICKS, DescentMethod
from ballbowl_gui.maths.optimisers.method import ALPHA, AlphaUnit, Family, Method
from ballbowl_gui.maths.optimisers.parts import SEARCH, Part
from ballbowl_gui.maths.parameter import Parameter, declared_parameters
from ballbowl_gui.maths.problem import Problem
from ballbowl_gui.maths.theory.newton import full_steps_since
from ballbowl_gui.maths.theory.proof import Route
from ballbowl_gui.maths.theory.segments import Segments
from ballbowl_gui.maths.theory.theorem import Case, Milestone, Theorem

FIRST_TRIAL = replace(ALPHA, label="First trial", default=1.0, slider=(0.01, 100))
_SEARCHES: dict[Search, LineSearch[Any]] = {each.kind: each for each in (Exact(), Backtracking(), Wolfe())}


class SearchingState(NamedTuple):
    of_direction: Any
    value: Numbers | None = None
    gradient: Array | None = None
    """At θ, if the last search has paid for them."""


@dataclass(frozen=True)
class Searching(Method[SearchingState]):
    """θ ← θ − t·direction, where the search finds t by trials that begin at α.

    It takes only the direction from `base`. What is true of that method with a fixed step is not inherited.
    """

    base: DescentMethod[Any]
    line_search: LineSearch[Any]
    alpha: Numbers = 1.0

    tells_steps = True
    takes_batches = False
    never_climbs = True
    why_not_constrained = "line search can't be constrained"

    @property
    def name(self) -> str:
        return self.base.name

    @property
    def title(self) -> str:
        return self.base.title

    @property
    def family(self) -> Family:  # type: ignore[override]
        return self.base.family

    @property
    def latex(self) -> str:  # type: ignore[override]
        return self.base.latex.replace("⟦step:α⟧", "⟦search:t⟧")

    @property
    def parts(self) -> tuple[Part, ...]:  # type: ignore[override]
        return *self.base.parts, SEARCH

    @property
    def theorems(self) -> tuple[Theorem, ...]:  # type: ignore[override]
        return self.base.search_theorems

    @property
    def search(self) -> Search:
        return self.line_search.kind

    @property
    def searches(self) -> tuple[Search, ...]:  # type: ignore[override]
        return self.base.searches

    @property
    def is_superlinear(self) -> bool:  # type: ignore[override]
        return self.base.is_superlinear

    @property
    def relative_effort(self) -> int:  # type: ignore[override]
        return self.base.relative_effort + self.line_search.relative_effort

    @property
    def is_time_invariant(self) -> bool:
        return self.base.ignores_step_count

    @cached_property
    def _of_search(self) -> tuple[Parameter, ...]:
        return declared_parameters(self.line_search)

    @cached_property
    def hyperparameters(self) -> tuple[Parameter, ...]:
        of_direction = (each for each in self.base.hyperparameters if each is not ALPHA and each not in TRICKS)
        return FIRST_TRIAL, *self._of_search, *of_direction

    def value_of(self, name: str) -> float:
        value: float = getattr(self if name == ALPHA.name else self.line_search, name, None)  # type: ignore[assignment]
        return self.base.value_of(name) if value is None else value

    def tuned(self, values: Mapping[str, Any]) -> Self:
        others = dict(values)
        alpha = others.pop(ALPHA.name, self.alpha)
        of_search = {each.name: others.pop(each.name) for each in self._of_search if each.name in others}
        return type(self)(self.base.tuned(others), replace(self.line_search, **of_search), alpha)

    @property
    def finds_its_own_steps(self) -> bool:
        """An exact search's first trial doesn't matter, and a model's own step must be tried whole to be quick."""
        return self.search is Search.EXACT or self.base.alpha_unit is AlphaUnit.FRACTION or self.base.is_superlinear

    def conflict(self) -> str:
        return self.line_search.conflict()

    def init(self, problem: Oracle, theta: Array) -> SearchingState:
        return SearchingState(self.base.init(problem, theta))

    def step(self, problem: Oracle, theta: Array, state: SearchingState) -> tuple[Array, SearchingState, StepInfo]:
        of_direction, value, gradient = state
        if value is None:
            value, gradient = problem.value_and_gradient(theta)
        elif gradient is None:
            gradient = problem.gradient(theta)
        direction, of_direction = self.base.downhill_direction(problem, theta, gradient, of_direction)
        ray = Ray.of(problem, theta, value, gradient, direction.vector)
        found = self.line_search.run(problem, ray, self.alpha)
        size = choose(found.t > ray.finest, found.t, 0.0)  # so that a ball that has arrived comes to rest
        is_still = theta.ndim == 1 and size == 0
        known = (value, gradient) if is_still else (found.value, found.gradient)
        info = StepInfo(size, gradient, direction, trials=(ray.start, *found.trials))
        landing = ray.point(size)
        if problem.has_kinks and ((snapped := ray.snapped(landing)) != landing).any():
            landing, known = snapped, (None, None)
        return landing, SearchingState(of_direction, *known), info

    def why_undefined(self, problem: Problem, theta: Array) -> str:
        return self.base.why_undefined(problem, theta)

    def route(self, outcome: Outcome) -> Route:
        """Backtracking's bound reads J as far as the last trial that was rejected."""
        route = super().route(outcome)
        if not isinstance(self.line_search, Backtracking):
            return route
        starts, ends, steps = route.steps
        shrink, slopes = self.line_search.shrink, outcome.errors(Measure.GRADIENT)[:-1]
        was_shrunk = norm(ends - starts) < self.alpha * slopes * (1 - 1e-9)
        return route._replace(
            steps=Segments(starts, np.where(was_shrunk, starts + (ends - starts) / shrink, ends), steps)
        )

    def milestone(self, outcome: Outcome) -> Milestone | None:
        """Where a method that works out its own step's length stops needing the search."""
        since = full_steps_since(outcome) if self.base.alpha_unit is AlphaUnit.FRACTION else None
        return Milestone(since, f"full steps from k = {since:,}") if since else None

    def advice(self, outcome: Outcome) -> str:
        return self.base.advice(outcome)

    def why_no_line(self, case: Case) -> str:
        return self.base.why_no_line(case)


@cache
def _searching(base: DescentMethod[Any], search: Search) -> Searching:
    """The base's own α goes unused. Left as NaN, it would make equal runs unequal."""
    return Searching(base.tuned({ALPHA.name: 1.0}), _SEARCHES[search])


def with_search(method: Method[Any], search: Search | None) -> Method[Any]:
    """None is the method's own choice. One that it doesn't offer is ignored."""
    chosen = search if search in method.searches else next(iter(method.searches), Search.NONE)
    if chosen is Search.NONE:
        return method
    assert isinstance(method, DescentMethod)
    return _searching(method, chosen)
