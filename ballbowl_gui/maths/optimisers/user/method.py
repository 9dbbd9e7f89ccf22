"""A user's generator function, as a method."""

import inspect
from collections.abc import Callable, Generator, Mapping
from contextlib import suppress
from contextvars import copy_context
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ballbowl_gui.jobs import T, Work
from ballbowl_gui.maths.arrays import Array, Numbers
from ballbowl_gui.maths.engine.optimiser import Finished, Stuck
from ballbowl_gui.maths.engine.oracle import Oracle
from ballbowl_gui.maths.optimisers.method import Method
from ballbowl_gui.maths.optimisers.user.signature import hyperparameters_of
from ballbowl_gui.maths.optimisers.user.supervisor import Supervisor
from ballbowl_gui.maths.optimisers.user.worker import Interrupted
from ballbowl_gui.maths.parameter import Parameter
from ballbowl_gui.maths.wording import counted

STEP_SECONDS = 3.0
"""A step that takes longer is taken for an endless loop."""


def _as_theta(given: object, dimension: int) -> Array:
    """A copy, since the user may go on to change theirs in place."""
    if isinstance(given, tuple) and any(np.ndim(each) for each in given):
        raise TypeError("theta must come alone, not in a tuple with other things")
    theta = np.asarray(given)
    if theta.dtype.kind not in "fiu":
        kind = "complex numbers" if theta.dtype.kind == "c" else type(given).__name__.replace("NoneType", "None")
        raise TypeError(f"theta must be real numbers, not {kind}")
    if theta.shape != (dimension,) and not (dimension == 1 and theta.ndim == 0):
        raise ValueError(f"theta must be {counted(dimension, 'number')}, of shape ({dimension},), not {theta.shape}")
    return theta.astype(float).reshape(dimension)


class Problem:
    """What a user's optimiser is given. Each call is counted, and theta is any sequence of `dimension` numbers."""

    def __init__(self, oracle: Oracle, dimension: int) -> None:
        self._oracle, self.dimension = oracle, dimension

    def value(self, theta: ArrayLike) -> float:
        return np.float64(self._oracle.value(_as_theta(theta, self.dimension)))

    def gradient(self, theta: ArrayLike) -> Array:
        """If the ball has a batch, it is that of this step's batch."""
        return self._oracle.gradient(_as_theta(theta, self.dimension))

    def hessian(self, theta: ArrayLike) -> Array:
        return np.array(self._oracle.hessian(_as_theta(theta, self.dimension)))

    def project(self, theta: ArrayLike) -> Array:
        """The nearest point that the constraint allows. It is not counted."""
        return self._oracle.project(_as_theta(theta, self.dimension))


class UserCode:
    """One definition of the function. Defining it again makes another, and so other runs."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function, self.hyperparameters = function, hyperparameters_of(function)
        code = inspect.unwrap(function).__code__
        self.filename, self.line = code.co_filename, code.co_firstlineno
        self.supervisor = Supervisor(self.filename, STEP_SECONDS)


class Iterates:
    """The running generator. It has a context of its own, so that a `with np.errstate(…):` lasts across its yields."""

    def __init__(self, generator: Generator[object, None, object]) -> None:
        self._generator, self._context = generator, copy_context()

    def __next__(self) -> object:
        return self._context.run(next, self._generator)

    @property
    def line(self) -> int | None:
        """That of the yield at which it waits."""
        frame = getattr(self._generator, "gi_frame", None)
        return frame.f_lineno if frame else None

    def __del__(self) -> None:
        with suppress(Exception):  # its ball is gone, so there is nobody to tell
            self._context.run(self._generator.close)


@dataclass(frozen=True)
class UserMethod(Method[Iterates]):
    """Its state can be neither copied nor given many balls at once."""

    code: UserCode
    keywords: tuple[tuple[str, float], ...] = ()
    """Those that differ from the defaults."""
    withdrawn: str = ""
    """Why it can no longer run, if its file has ceased to define it."""

    is_pure = False
    relative_effort = 100

    @property
    def name(self) -> str:
        return self.code.function.__name__

    @property
    def title(self) -> str:
        return self.name

    @property
    def provenance(self) -> str:
        return f"Your own: {self.code.supervisor.place(self.code.line)}"

    @property
    def takes_batches(self) -> bool:
        """Not if it has keywords of its own by those names."""
        return not any(each.name in ("batch", "noise") for each in self.hyperparameters)

    @property
    def hyperparameters(self) -> tuple[Parameter, ...]:
        return self.code.hyperparameters

    def value_of(self, name: str) -> float:
        parameter = next(each for each in self.hyperparameters if each.name == name)
        value = dict(self.keywords).get(name, parameter.default or 0)
        return round(value) if parameter.whole else float(value)

    def tuned(self, values: Mapping[str, Numbers]) -> Self:
        keywords = dict(self.keywords) | {name: float(value) for name, value in values.items()}
        return replace(self, keywords=tuple(keywords.items()))

    def performing(self, steps: Callable[[], T]) -> Work[T]:
        return self.code.supervisor.performing(steps)

    def init(self, problem: Oracle, theta: Array) -> Iterates:
        if self.withdrawn:
            raise Stuck(self.withdrawn)
        given = Problem(problem, len(theta))
        return Iterates(self._guarded(self.code.function, given, theta.copy(), **self.hyperparameter_values))

    def step(self, problem: Oracle, theta: Array, state: Iterates) -> tuple[Array, Iterates, None]:
        self.code.supervisor.note_progress()
        yielded = self._guarded(next, state)
        try:
            following = _as_theta(yielded, len(theta))
        except Exception as error:  # a tensor, say, can refuse to become an array in its own way
            raise self._stuck(state, str(error).rstrip(".")) from None
        if not np.isfinite(following).all():
            if problem.is_solved(theta):  # many textbook methods divide by zero once there is nothing left to do
                raise Finished
            if np.isnan(following).any():
                raise self._stuck(state, "theta is NaN")
        if not problem.allows(following):
            raise self._stuck(state, "theta breaks the constraint; use problem.project(theta)")
        return following, state, None

    def _stuck(self, state: Iterates, reason: str) -> Stuck:
        return Stuck(f"{self.code.supervisor.place(state.line or self.code.line)}: {reason}")

    def _guarded(self, call: Callable[..., T], /, *arguments: object, **keywords: object) -> T:
        try:
            return call(*arguments, **keywords)
        except StopIteration:
            raise Finished from None
        except Interrupted:
            raise
        except BaseException as error:  # even sys.exit() stops only this ball
            raise Stuck(self.code.supervisor.described(error)) from None
