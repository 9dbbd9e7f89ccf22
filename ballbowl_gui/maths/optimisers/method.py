"""What a method declares. Its controls, file keys, map axes, arrows, narration and theory all follow from that."""

import math
from abc import abstractmethod
from collections.abc import Mapping
from enum import Enum, auto
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from ballbowl_gui.jobs import Work
from ballbowl_gui.maths.analysis.measures import Measure
from ballbowl_gui.maths.analysis.outcome import Outcome
from ballbowl_gui.maths.arrays import Array, Numbers
from ballbowl_gui.maths.defaults import Defaults
from ballbowl_gui.maths.engine.optimiser import Optimiser, State
from ballbowl_gui.maths.engine.search.line_search import Search
from ballbowl_gui.maths.engine.step_rules import StepRule
from ballbowl_gui.maths.optimisers.parts import Part, Piece
from ballbowl_gui.maths.parameter import Parameter
from ballbowl_gui.maths.problem import Minimum
from ballbowl_gui.maths.theory import reasons
from ballbowl_gui.maths.theory.proof import Proof, Route
from ballbowl_gui.maths.theory.proving import proving_along
from ballbowl_gui.maths.theory.recurrences import Recurrence
from ballbowl_gui.maths.theory.segments import Segments
from ballbowl_gui.maths.theory.theorem import Case, Extra, Milestone, Theorem, Theory, combined


class AlphaUnit(Enum):
    """What α is, which says how it should follow the problem."""

    INVERSE_CURVATURE = auto()
    LENGTH = auto()
    """Roughly that of a step, as in the adaptive methods."""
    FRACTION = auto()
    """Of a step that the method works out for itself."""


class Family(Enum):
    """The values head the groups of the Add menu, in this order."""

    GRADIENT = "Gradient"
    MOMENTUM = "Momentum"
    ADAPTIVE = "Adaptive"
    CURVATURE = "Curvature"
    OTHER = "Your own"


class Method(Optimiser[State]):
    """An instance is the method with its hyperparameters set. It is a frozen value."""

    family = Family.OTHER
    latex = ""
    """The rule. ⟦piece:…⟧ marks the term that the walk-through lights for that piece."""
    mark = ""
    """A word that always goes before its label in the picture."""
    parts: tuple[Part, ...] = ()
    """What the arrows draw and the walk-through tells, in order."""
    theorems: tuple[Theorem, ...] = ()
    """The first that applies is the one that the panels draw and the card explains."""
    recurrence: ClassVar[Recurrence | None] = None
    """If it has one, it has an optimal setting and an edge of stability."""
    alpha_unit: ClassVar[AlphaUnit | None] = None
    """None unless it has the usual step size α, whose default follows the problem."""
    searches: ClassVar[tuple[Search, ...]] = ()
    """The line searches that it offers. The first is its default."""
    is_superlinear = False
    """Whether eₖ₊₁/eₖ should fall to 0, at no rate that a line could show. Then the card lists those ratios."""
    default_batch: int | None = None

    @property
    @abstractmethod
    def name(self) -> str:
        """In lessons and traces."""

    @property
    @abstractmethod
    def title(self) -> str: ...

    @property
    def provenance(self) -> str:
        """Where it came from, if it isn't built in. That is shown in place of a rule."""
        return ""

    @property
    def is_built_in(self) -> bool:
        """If not, its names and messages are a user's own words, and are never put into another notation."""
        return not self.provenance

    @property
    def takes_batches(self) -> bool:
        return True

    @property
    def fixed_start(self) -> Array | None:
        """If it can start only from one point."""
        return None

    @property
    def hyperparameters(self) -> tuple[Parameter, ...]:
        return ()

    def value_of(self, name: str) -> float:
        value: float = getattr(self, name)
        return value

    def is_on(self, parameter: Parameter) -> bool:
        """False for an optional hyperparameter that is at its default."""
        return not parameter.optional or bool(np.any(self.value_of(parameter.name) != parameter.default))

    @cached_property
    def extras(self) -> frozenset[Extra]:
        """The optional hyperparameters that are on."""
        return frozenset(Extra(each.name) for each in self.hyperparameters if each.optional and self.is_on(each))

    @property
    def search(self) -> Search:
        return Search.NONE

    @property
    def finds_its_own_steps(self) -> bool:
        """Whether tuning its α could gain nothing but luck."""
        return False

    def conflict(self) -> str:
        """Why its hyperparameters can't go together, if they can't."""
        return ""

    def tuned(self, values: Mapping[str, Numbers]) -> Self:
        """With these hyperparameters changed. A pure method takes arrays too, with a value for each of many balls."""
        return self

    def with_step_rule(self, rule: StepRule) -> Self:
        return self

    def default_of(self, parameter: Parameter, defaults: Defaults) -> float:
        assert parameter.default is not None
        return parameter.default

    def range_of(self, parameter: Parameter, default: float) -> tuple[float, float]:
        """From too timid to too bold, for a slider or a map."""
        return parameter.slider

    def has_part(self, piece: Piece) -> bool:
        return any(part.piece is piece for part in self.parts)

    @property
    def hyperparameter_values(self) -> dict[str, float]:
        return {each.name: self.value_of(each.name) for each in self.hyperparameters if self.is_on(each)}

    def _case(self, outcome: Outcome, proof: Proof | None = None) -> Case:
        extras = self.extras | {Extra.PROX} if outcome.run.problem.has_prox else self.extras
        return Case(outcome, self.hyperparameter_values, self.step_rule, proof, self.search, extras)

    @property
    def curvature_limit(self) -> float:
        """The L at which those of its theorems that need a proof stop applying."""
        return math.inf

    def route(self, outcome: Outcome) -> Route:
        """Where those theorems need their hypotheses. A method that reads J away from its steps must add to it."""
        points, minimum = outcome.points, outcome.minimum
        return Route(Segments.along(points), Segments.towards(points, minimum.point) if minimum else None)

    def seeks_proof(self, outcome: Outcome) -> bool:
        """Whether interval arithmetic could give this run a bound. A bowl's constants are known already."""
        problem, case = outcome.run.problem.smooth_part, self._case(outcome)
        is_wanted = any(each.needs_proof and each.admits(case) for each in self.theorems)
        return is_wanted and outcome.last > 0 and not problem.bowl and problem.enclosure is not None

    def telling_values(self, name: str, minimum: Minimum | None) -> tuple[float, ...]:
        """Those that a hyperparameter must not be rounded to or across in print, for a ball at this minimum."""
        if name != ALPHA.name:
            return (1.0,)  # at which a momentum or a decay never fades
        if self.alpha_unit is AlphaUnit.FRACTION:
            return 1.0, 2.0  # the whole step, and the edge of stability
        if self.recurrence and minimum and minimum.curvature:
            return (self.recurrence.edge(self.hyperparameter_values.get("beta", 0.0)) / minimum.curvature.L,)
        return ()

    def proving(self, outcome: Outcome) -> Work[Proof | None]:
        """Establishes what its theorems need to know of J where this finished run goes. None if they need nothing."""
        if not self.seeks_proof(outcome):
            return None
        return (yield from proving_along(self.route(outcome), outcome, self.curvature_limit))

    def theory(self, outcome: Outcome, proof: Proof | None = None) -> Theory:
        """The lines of those of its own theorems that apply, with the reason for any that are missing."""
        proof = proof or Proof.from_class(outcome.run.problem.smooth_part.function_class, self.curvature_limit)
        case = self._case(outcome, proof)
        plain = combined((each for each in self.theorems if not each.needs_proof), case) or Theory((), "")
        proved = combined((each for each in self.theorems if each.needs_proof), case) or Theory((), "")
        if proved.without(Measure.LEAST_GRADIENT).lines:
            sentences = [plain.sentence, proved.sentence]
        elif plain.has_bound:  # beside which the one on the least gradient is not worth the words
            sentences = [plain.sentence]
        else:
            reason = plain.sentence or reasons.no_minimum_reached(case) or self._why_none_applies(case)
            sentences = [reason, self.advice(outcome), proved.sentence or self._why_unproved(outcome, proof)]
        return Theory(plain.lines + proved.lines, " ".join(filter(None, sentences)))

    def _why_none_applies(self, case: Case) -> str:
        if Extra.PROX in case.extras and not any(Extra.PROX in each.allows for each in self.theorems):
            return "No line: Ballbowl has no theorem for this method with a lasso or a constraint."
        return self.why_no_line(case)

    def advice(self, outcome: Outcome) -> str:
        """What would cure a run that has gone wrong, if the method can tell."""
        return ""

    def milestone(self, outcome: Outcome) -> Milestone | None:
        return None

    def _why_unproved(self, outcome: Outcome, proof: Proof | None) -> str:
        if proof:
            return proof.failure
        return "Seeking a bound…" if self.seeks_proof(outcome) else ""

    def why_no_line(self, case: Case) -> str:
        """For a ball that heads for a minimum, although none of the method's theorems applies."""
        if self.theorems:
            return "No line: this run meets the hypotheses of none of the method's theorems."
        return "No line: Ballbowl has no theorem about this method, so its rate is only measured."


ALPHA = Parameter("alpha", "Step size", "α", slider=(1e-4, 1), log=True, low=0, open_low=True)
EPSILON = Parameter("epsilon", "Safety term", "ε", 1e-8, slider=(1e-12, 1), log=True, low=0, advanced=True)
NEXT_ITERATE = r"⟦step:θ^{(k+1)}⟧ = θ^{(k)} - ⟦step:α⟧\,"
ASSIGNMENT = r"⟦step:θ⟧ \leftarrow θ - ⟦step:α⟧\,"
"""Two ways to begin a rule."""
