"""From rough guesses to minima at full precision, on smooth ground and in creases."""

from collections.abc import Callable, Iterator
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from ballbowl_gui.maths.basics import Array, Real, eigenvalues
from ballbowl_gui.maths.formula.derive import gradient_of
from ballbowl_gui.maths.formula.tape import Tape
from ballbowl_gui.maths.formula.tree import Node

if TYPE_CHECKING:
    from ballbowl_gui.maths.surface import Surface

_Equations = Callable[[Real, Real], list[Real]]
"""Two functions to make zero, then their Jacobian row by row."""
_NEWTON_SCALES = np.array([3, 2, 1, 0.5, 0.15])[:, None]
_COMPASS = np.arange(8)[:, None] * np.pi / 4


def _solve(e: Real, f: Real, a: Real, b: Real, c: Real, d: Real) -> tuple[Real, Real]:
    scale = abs(a) + abs(b) + abs(c) + abs(d)
    # The nudge lets a wholly flat direction stand still while the other is solved.
    a, b, c, d = a / scale + 1e-100, b / scale, c / scale, d / scale + 1e-100
    determinant = (a * d - b * c) * scale
    return (d * e - b * f) / determinant, (a * f - c * e) / determinant


def _trial_moves(surface: "Surface", x: Array, y: Array, reach: Array, turn: int) -> tuple[Array, Array]:
    gx, gy = (part + 0 * x for part in surface.gradient(x, y))
    xx, xy, yy = surface.hessian(x, y)
    low, high = eigenvalues(xx, xy, yy)
    shift = 2 * np.maximum(-low, 0) + 1e-14 * abs(high)
    nx, ny = _solve(gx, gy, xx + shift, xy, xy, yy + shift)
    newton = -_NEWTON_SCALES * np.minimum(1, 4 * reach / np.hypot(nx, ny))
    downhill = np.arctan2(-gy, -gx) + np.vstack([[0], _COMPASS + 0.3 * turn])
    dy = np.vstack([newton * ny, reach * np.sin(downhill)])
    return np.vstack([newton * nx, reach * np.cos(downhill)]), 0 * dy if surface.is_one_dimensional else dy


def _descend(surface: "Surface", x: Array, y: Array) -> tuple[Array, Array]:
    """Takes the lowest of a few trial moves, again and again. Good to about seven digits."""
    size = surface.region.size
    x, y, value = x.copy(), y.copy(), np.array(surface.value(x, y))
    reach = np.full(len(x), size / 64)
    for turn in range(80):
        (at,) = np.nonzero((reach > 1e-7 * size) & (reach < 30 * size))
        if not len(at):
            break
        dx, dy = _trial_moves(surface, x[at], y[at], reach[at], turn)
        trials = np.nan_to_num(surface.value(x[at] + dx, y[at] + dy), nan=np.inf)
        best = trials.argmin(axis=0), np.arange(len(at))
        lower = trials[best] < value[at]
        dx, dy = np.where(lower, dx[best], 0), np.where(lower, dy[best], 0)
        x[at], y[at], value[at] = x[at] + dx, y[at] + dy, np.minimum(value[at], trials[best])
        reach[at] = np.where(lower, 1.3 * np.hypot(dx, dy), reach[at] / 8)
    return x, y


def _equations(first: Node, second: Node) -> _Equations:
    return Tape([first, second, *gradient_of(first), *gradient_of(second)])


def _systems(surface: "Surface", x: Array, y: Array) -> Iterator[_Equations]:
    """What may hold at a minimum: no slope; no slope along a crease; a cone's tip; two creases crossing."""

    def level(x: Real, y: Real) -> list[Real]:
        xx, xy, yy = surface.hessian(x, y)
        return [*surface.gradient(x, y), xx, xy, xy, yy]

    def distance(kink: Node) -> float:
        height, hx, hy = Tape([kink, *gradient_of(kink)])(x, y)
        return float(np.min(np.nan_to_num(abs(height) / (np.hypot(hx, hy) + 1e-300), nan=np.inf)))

    yield level
    nearest = sorted((distance(kink), index) for index, kink in enumerate(surface.kinks))[:4]
    near = [surface.kinks[index] for gap, index in nearest if gap < surface.region.size]
    gx, gy = gradient_of(surface.tree) if near else (surface.tree, surface.tree)
    for kink in near:
        hx, hy = gradient_of(kink)
        yield _equations(kink, gx * hy - gy * hx)
        if hx.op != "number":
            yield _equations(hx, hy)
    if not surface.is_one_dimensional:
        yield from (_equations(*pair) for pair in combinations(near, 2))


def _newton(equations: _Equations, x: Array, y: Array, size: float) -> tuple[Array, Array]:
    previous = np.full(len(x), np.inf)
    for turn in range(120):
        dx, dy = (part + 0 * x for part in _solve(*equations(x, y)))
        length = np.hypot(dx, dy)
        going = (length < size) & (length > 1e-18 * size) & ((length < previous) | (turn < 4))
        if not going.any():
            break
        x, y, previous = np.where(going, x - dx, x), np.where(going, y - dy, y), np.where(going, length, 0)
    return x, y


def _snapped(surface: "Surface", x: Array, y: Array) -> tuple[Array, Array]:
    """Prefers a round coordinate that is as good: 0 to 1e-30."""
    size = surface.region.size
    point = [x, y]
    for axis in (0, 1):
        neat = list(point)
        neat[axis] = np.round(point[axis], 3 - int(np.log10(size))) + 0.0
        change = abs(neat[axis] - point[axis])
        exact = (surface.gradient(*neat)[axis] == 0) & (surface.value(*neat) <= surface.value(*point))
        point[axis] = np.where(exact | (change < 1e-15 * size), neat[axis], point[axis])
    return point[0], point[1]


def polish(surface: "Surface", x: Array, y: Array, slack: float) -> tuple[Array, Array]:
    """`slack` is the rounding error to allow in J."""
    size = surface.region.size
    for equations in _systems(surface, x, y):
        new_x, new_y = _newton(equations, x, y, size)
        gain = surface.value(x, y) - surface.value(new_x, new_y)
        better = (gain > slack) | ((gain >= -slack) & (np.hypot(new_x - x, new_y - y) < 0.05 * size))
        x, y = np.where(better, new_x, x), np.where(better, new_y, y)
    return _snapped(surface, x, y)


def settle(surface: "Surface", x: Array, y: Array, slack: float) -> tuple[Array, Array]:
    return polish(surface, *_descend(surface, x, y), slack)
