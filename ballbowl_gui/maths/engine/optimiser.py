"""What the engine needs of a method, and what a method tells it. `optimisers/method.py` adds the rest."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from ballbowl_gui.jobs import T, Work
from ballbowl_gui.maths.arrays import Array, Numbers
from ballbowl_gui.maths.engine.oracle import Oracle
from ballbowl_gui.maths.engine.search.ray import Trial
from ballbowl_gui.maths.engine.step_rules import StepRule
from ballbowl_gui.maths.problem import Problem

State = TypeVar("State")


class Direction(NamedTuple):
    """θ moves by −α·vector. Where the vector is a quotient, the other fields say what went into it."""

    vector: Array
    carried: Array | None = None
    """The part of the numerator that comes from earlier steps."""
    divisor: Array | None = None
    """The denominator, for each coordinate."""
    model: Array | None = None
    """The matrix B of a vector that is Bg. It stands for the inverse of J's Hessian."""
    share: Numbers | None = None
    """The multiple of its last direction that the method worked out, even if it then chose to carry none."""
    signed: Array | None = None
    """That whose sign the vector is, any decay aside."""
    axis: int | None = None
    """The only coordinate that may move."""
    decay: Array | None = None
    """The λθ of a decoupled weight decay. It is a term of the vector, beside the quotient."""


class StepInfo(NamedTuple):
    alpha: Numbers
    """The size that the step rule chose."""
    gradient: Array
    """The one that the direction was made from: sampled, if the ball is stochastic, and then clipped and decayed."""
    direction: Direction
    raw_gradient: Array | None = None
    """As it was before any clip or weight decay. None if there is neither."""
    decay: Array | None = None
    """The λθ that weight decay has added to the gradient."""
    look_ahead: Array | None = None
    """The point at which the gradient was taken, if that is not θ."""
    trials: tuple[Trial, ...] = ()
    """A lone ball's line search, in order, after one that stands for t = 0."""

    @property
    def sampled_gradient(self) -> Array:
        """As the oracle gave it."""
        return self.gradient if self.raw_gradient is None else self.raw_gradient


class Stuck(Exception):
    """A method raises it when it can't take a step, with the reason. One that moves many balls gives NaN instead."""


class Finished(Exception):
    """A method raises it when it has no more steps to give."""


class Optimiser(ABC, Generic[State]):
    is_pure = True
    """Whether `step` is arithmetic on its arguments alone. Then it can move many balls at once."""
    tells_steps = False
    """Whether it is pure and `step` gives a `StepInfo`, so that any step can be replayed and taken apart."""
    is_proximal = False
    """Whether it is given the gradient of J's smooth part, and leaves the rest to `prox`."""
    relative_effort = 1
    """How long a step takes, in gradients, for cutting work into slices."""
    never_climbs = False
    """Whether it stays where it is rather than let J rise, as a line search does."""
    why_not_constrained = ""
    """Set it if projecting each step would defeat the method. It is short enough for the ball's row."""
    step_rule: StepRule | None = None
    """None if it chooses its steps in some way of its own, so that a schedule can't apply."""

    @abstractmethod
    def init(self, problem: Oracle, theta: Array) -> State: ...

    @abstractmethod
    def step(self, problem: Oracle, theta: Array, state: State) -> tuple[Array, State, StepInfo | None]:
        """The next θ, the next state, and what went into the step if the method can say."""

    def why_not_on(self, problem: Problem) -> str:
        """Why it can't run on this problem at all. Empty if it can."""
        return self.why_not_constrained if problem.penalty.constraint else ""

    @property
    def is_time_invariant(self) -> bool:
        """Whether a step depends on θ and the state alone, and not on how many have been taken."""
        return False

    def why_undefined(self, problem: Problem, theta: Array) -> str:
        """What it means if the step from here is NaN although the gradient is finite."""
        return ""

    def rate_at_rest(self, hessian: Array, latest: StepInfo) -> float | None:
        """The factor per step of a tiny error, for a ball that has long been at a minimum with this Hessian.

        Below 1, the ball can settle there. None if the method doesn't know.
        """
        return None

    def performing(self, steps: Callable[[], T]) -> Work[T]:
        """Makes a call that takes some steps. A method whose steps may be slow does so in the background."""
        yield from ()
        return steps()
