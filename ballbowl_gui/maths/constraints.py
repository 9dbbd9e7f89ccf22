"""The sets that θ may be kept in: those where its ∞-, 2- or 1-norm is at most r. θ has shape (d, *batch)."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from ballbowl_gui.errors import InputError
from ballbowl_gui.maths.arrays import Array, Numbers, Truths
from ballbowl_gui.maths.formula.tree import Node, apply, variables
from ballbowl_gui.maths.linear_algebra import dot, like, norm

_LEAST_RADIUS = 1e-12
"""Across a smaller set, J would hardly change by more than its rounding."""
_ROUNDING = 1e-13
"""A point that is this share of r from the edge, on either side, is on it."""


def soft_threshold(numbers: Array, by: Numbers) -> Array:
    """Each moves towards zero by this much, and stops there."""
    return numbers - np.minimum(np.maximum(numbers, -by), by)


class Contact(NamedTuple):
    """How the edge holds each of some points."""

    pinned: Truths = False
    """The coordinates that can't change."""
    normal: Numbers = 0.0
    """Any other direction in which the point can't move."""
    bend: Numbers = 0.0
    """What the edge's own curve adds to J's curvature along it."""
    grip: Numbers = 0.0
    """The slope that it takes to pull a coordinate off zero, where the edge has a crease."""


@dataclass(frozen=True)
class Constraint(ABC):
    radius: float

    name: ClassVar[str]
    """In lessons."""
    norm_name: ClassVar[str]
    has_creases_on_axes: ClassVar[bool] = False

    def __post_init__(self) -> None:
        if self.radius < _LEAST_RADIUS:
            raise InputError(f"must be at least {_LEAST_RADIUS:g}, not {self.radius:g}")

    @staticmethod
    @abstractmethod
    def size(theta: Array) -> Array:
        """The norm that is at most r."""

    @abstractmethod
    def project(self, theta: Array) -> Array:
        """The nearest point of the set."""

    @abstractmethod
    def resisted(self, theta: Array, slope: Array) -> Array:
        """What is left of a gradient when the edge has pushed back: the least of it plus an outward normal."""

    @abstractmethod
    def contact(self, theta: Array, slope: Array, signs: Array, margin: float) -> Contact:
        """It holds only where the slope presses on it by more than `margin`. `signs` are θ's, or those it will take."""

    @abstractmethod
    def share_to_edge(self, theta: Array, move: Array) -> Array:
        """How much of a move from inside reaches the edge, if no coordinate changes sign on the way."""

    @abstractmethod
    def edges(self, dimension: int) -> list[Node]:
        """Formulas that are zero on the edge."""

    def holds(self, theta: Array) -> Array:
        return self.size(theta) <= self.radius * (1 + _ROUNDING)

    def touches(self, theta: Array) -> Array:
        """Whether θ is on the edge, or past it."""
        return self.size(theta) >= self.radius * (1 - _ROUNDING)

    def onto_edge(self, theta: Array) -> Array:
        """Along the ray from the origin."""
        return theta / self.size(theta) * self.radius

    def outline(self, count: int) -> Array:
        """Points around the edge in two dimensions. If `count` is a multiple of 8, every corner is among them."""
        angles = np.arange(count) * 2 * np.pi / count
        return self.onto_edge(np.round([np.cos(angles), np.sin(angles)], 14) + 0.0)


class Box(Constraint):
    name, norm_name = "box", "∞"

    @staticmethod
    def size(theta: Array) -> Array:
        return abs(theta).max(axis=0)

    def project(self, theta: Array) -> Array:
        return np.minimum(np.maximum(theta, -self.radius), self.radius)

    def _are_pressed(self, theta: Array, slope: Array, margin: float) -> Array:
        return (abs(theta) >= self.radius * (1 - _ROUNDING)) & (-slope * np.sign(theta) > margin)

    def resisted(self, theta: Array, slope: Array) -> Array:
        return np.where(self._are_pressed(theta, slope, 0.0), 0.0, slope)

    def contact(self, theta: Array, slope: Array, signs: Array, margin: float) -> Contact:
        return Contact(pinned=self._are_pressed(theta, slope, margin))

    def share_to_edge(self, theta: Array, move: Array) -> Array:
        return np.fmin.reduce((self.radius - np.sign(move) * theta) / abs(move), axis=0)

    def edges(self, dimension: int) -> list[Node]:
        return [apply("abs", each) - self.radius for each in variables(dimension)]


class Disc(Constraint):
    name, norm_name = "disc", "2"

    @staticmethod
    def size(theta: Array) -> Array:
        return norm(theta)

    def project(self, theta: Array) -> Array:
        size = norm(theta)
        if theta.ndim == 1 and size <= self.radius:
            return theta
        return np.where(size <= self.radius, theta, theta / np.maximum(size, self.radius) * self.radius)

    def _pressure(self, theta: Array, slope: Array) -> Array:
        return -dot(slope, theta) / self.radius

    def resisted(self, theta: Array, slope: Array) -> Array:
        pressure = np.where(self.touches(theta), np.maximum(self._pressure(theta, slope), 0), 0.0)
        return slope + pressure * theta / self.radius

    def contact(self, theta: Array, slope: Array, signs: Array, margin: float) -> Contact:
        pressure = self._pressure(theta, slope)
        is_held = self.touches(theta) & (pressure > margin)
        return Contact(normal=is_held * theta, bend=is_held * pressure / self.radius)

    def share_to_edge(self, theta: Array, move: Array) -> Array:
        along, squared = dot(theta, move), dot(move, move)
        return (np.sqrt(along**2 + squared * (self.radius**2 - dot(theta, theta))) - along) / squared

    def edges(self, dimension: int) -> list[Node]:
        first, *others = (each**2 for each in variables(dimension))
        return [sum(others, first) - self.radius**2]


def _level(heights: Array, total: Numbers, count: Numbers) -> Array:
    """The t at which total − count·t + Σ max(height − t, 0) = 0, if some height is over it."""
    sums = np.cumsum(-np.sort(-heights, axis=0), axis=0)
    return ((total + sums) / (count + like(np.arange(1, len(heights) + 1), heights))).max(axis=0)


class Diamond(Constraint):
    name, norm_name = "diamond", "1"
    has_creases_on_axes = True

    @staticmethod
    def size(theta: Array) -> Array:
        return abs(theta).sum(axis=0)

    def project(self, theta: Array) -> Array:
        """It is a soft threshold, by just enough."""
        sizes = abs(theta)
        is_inside = sizes.sum(axis=0) <= self.radius
        if theta.ndim == 1 and is_inside:
            return theta
        if len(theta) == 2:
            lead = np.minimum(np.maximum(sizes - sizes[::-1], -self.radius), self.radius)
            shrunk = (self.radius + lead) / 2
        else:
            lead = sizes - sizes.max(axis=0)  # so that r is not lost beside a far point's coordinates
            shrunk = np.maximum(lead - _level(lead, -self.radius, 0), 0)
        return np.where(is_inside, theta, np.copysign(shrunk, theta) + 0.0)

    def _pressure(self, theta: Array, slope: Array) -> Array:
        outward, count = -dot(slope, np.sign(theta)), np.maximum(np.count_nonzero(theta, axis=0), 1)
        pressure = np.maximum(outward / count, _level(np.where(theta == 0, abs(slope), 0.0), outward, count))
        return np.where(self.touches(theta), np.maximum(pressure, 0), 0.0)

    def resisted(self, theta: Array, slope: Array) -> Array:
        pressure = self._pressure(theta, slope)
        return np.where(theta == 0, soft_threshold(slope, pressure), slope + pressure * np.sign(theta))

    def contact(self, theta: Array, slope: Array, signs: Array, margin: float) -> Contact:
        pressure = self._pressure(theta, slope)
        return Contact(normal=(self.touches(theta) & (pressure > margin)) * signs, grip=pressure)

    def share_to_edge(self, theta: Array, move: Array) -> Array:
        growth = np.where(theta == 0, abs(move), np.sign(theta) * move).sum(axis=0)
        return (self.radius - self.size(theta)) / np.maximum(growth, 0)

    def edges(self, dimension: int) -> list[Node]:
        first, *others = (apply("abs", each) for each in variables(dimension))
        return [sum(others, first) - self.radius]


SHAPES: dict[str, type[Constraint]] = {"box": Box, "disc": Disc, "diamond": Diamond}
