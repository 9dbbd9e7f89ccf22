"""The types of numbers that the mathematics passes around."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Numbers = float | Array
"""One number, or an array of them: the same code serves one ball and a swarm."""
Truths = bool | np.bool_ | Array
"""Likewise."""
FloatOrArray = TypeVar("FloatOrArray", float, Array)
"""For a function that gives a number for a number, and an array for an array."""
EPS = float(np.finfo(float).eps)
magnitude: Callable[[Any], Numbers] = abs
"""For `Numbers`, whose type mypy loses in `abs`."""


@dataclass(frozen=True)
class FrozenArray:
    """An array of floats as a value, which can be compared and hashed."""

    shape: tuple[int, ...]
    content: bytes = field(repr=False)

    @classmethod
    def of(cls, array: Array) -> Self:
        return cls(array.shape, np.asarray(array, dtype=float).tobytes())

    @cached_property
    def array(self) -> Array:
        return np.frombuffer(self.content).reshape(self.shape)


def choose(condition: Truths, if_true: Numbers, if_false: Numbers) -> Array:
    """`np.where`. This and the next two save one ball the microseconds that numpy takes over single numbers."""
    if type(condition) is np.ndarray:
        return np.where(condition, if_true, if_false)
    return if_true if condition else if_false  # type: ignore[return-value]


def is_any(condition: Truths) -> bool:
    return bool(condition.any() if type(condition) is np.ndarray else condition)


def least_of(first: Numbers, second: Numbers) -> Numbers:
    if isinstance(first, float) and isinstance(second, float):
        return min(first, second)
    return np.minimum(first, second)


def rounded(value: float, digits: int = 2) -> float:
    """To this many significant digits."""
    return float(f"{value:.{digits - 1}e}")
