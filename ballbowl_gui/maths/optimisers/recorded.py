"""A path that was computed elsewhere, played back as if a method took it."""

from dataclasses import dataclass
from typing import NamedTuple

from ballbowl_gui.maths.arrays import Array, FrozenArray
from ballbowl_gui.maths.engine.optimiser import Finished, Stuck
from ballbowl_gui.maths.engine.oracle import Oracle
from ballbowl_gui.maths.optimisers.method import Method
from ballbowl_gui.maths.theory.theorem import Case
from ballbowl_gui.maths.wording import counted, number

RECORDED = "recorded"


class RecordedFrom(NamedTuple):
    """The user's optimiser that a path is said to be from. It is only words: nothing is loaded on its account."""

    method: str
    settings: tuple[tuple[str, float], ...] = ()
    stop: str = ""
    """Why it was stuck, if it was."""


@dataclass(frozen=True)
class Recorded(Method[None]):
    """J and its gradient are worked out afresh at each point, so only the points themselves are taken on trust."""

    points: FrozenArray
    """A row for each step, from the start on."""
    evaluations: FrozenArray | None = None
    """The running total at each point, if it is known."""
    origin: RecordedFrom | None = None

    name = RECORDED
    mark = "Recorded"
    takes_batches = False

    @property
    def title(self) -> str:
        return self.origin.method if self.origin else self.mark

    @property
    def provenance(self) -> str:
        if self.origin is None:
            return f"A recorded path of {counted(self.points.shape[0] - 1, 'step')}"
        return f"Recorded from {self.origin.method}"

    @property
    def fixed_start(self) -> Array:
        return self.points.array[0]

    def init(self, problem: Oracle, theta: Array) -> None:
        if len(self.fixed_start) != len(theta):
            raise Stuck(f"it was recorded on a surface of {counted(len(self.fixed_start), 'variable')}")

    def step(self, problem: Oracle, theta: Array, state: None) -> tuple[Array, None, None]:
        following = problem.step + 1
        if following == self.points.shape[0]:
            raise Stuck(self.origin.stop) if self.origin and self.origin.stop else Finished()
        if not problem.allows(self.points.array[following]):
            raise Stuck(f"step {following:,} breaks the constraint")
        totals = self.evaluations.array if self.evaluations else None
        problem.charge(None if totals is None else int(totals[following] - totals[following - 1]))
        return self.points.array[following], None, None

    def why_no_line(self, case: Case) -> str:
        sentence = "No line: this path was recorded, so its rate is only measured."
        if self.origin and self.origin.settings:
            sentence += f" It had {', '.join(f'{name} = {number(value, 4)}' for name, value in self.origin.settings)}."
        return sentence if self.evaluations else f"{sentence} Each step is counted as one gradient."
