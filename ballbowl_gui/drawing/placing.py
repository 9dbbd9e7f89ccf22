"""Finds room for a label."""

from collections.abc import Iterable

import numpy as np

from ballbowl_gui.drawing.marks import Box
from ballbowl_gui.maths.basics import Array

_SIDES = ((1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1), (0, -1), (0, 1))


def beside(x: float, y: float, size: tuple[float, float], gap: float) -> list[Box]:
    """The eight places around a point."""
    half_width, half_height = size[0] / 2, size[1] / 2
    return [
        Box.around(
            x + dx * (half_width + gap * (0.6 if dy else 1)),
            y + dy * (half_height + gap * (0.6 if dx else 1)),
            half_width,
            half_height,
        )
        for dx, dy in _SIDES
    ]


def spread_along(segments: Array, count: int) -> Array:
    """Points at even distances along a chain of segments."""
    if not len(segments):
        return np.empty((0, 2))
    lengths = np.hypot(*(segments[:, 2:] - segments[:, :2]).T) + 1e-9
    ends = np.cumsum(lengths)
    at = (np.arange(count) + 0.5) * ends[-1] / count
    index = np.searchsorted(ends, at)
    back = ((ends[index] - at) / lengths[index])[:, None]
    return segments[index, 2:] * (1 - back) + segments[index, :2] * back


def distances(boxes: list[Box], points: Array) -> list[float]:
    """From each box to the nearest of the points, which are complex."""
    left, top, right, bottom = np.array(boxes).T[..., None]
    dx, dy = points.real - np.clip(points.real, left, right), points.imag - np.clip(points.imag, top, bottom)
    return np.sqrt((dx * dx + dy * dy).min(axis=1)).tolist()  # type: ignore[no-any-return]


def clearest(options: Iterable[Box], room: Box, taken: list[Box], ink: Array) -> Box:
    """The option that covers least of the other labels and the points of ink, the earliest winning ties."""
    wanted = np.array(list(options))
    nudge = np.maximum(np.array(room[:2]) - wanted[:, :2], np.minimum(0, np.array(room[2:]) - wanted[:, 2:]))
    boxes = wanted + np.hstack([nudge, nudge])
    low, high = boxes[:, None, :2], boxes[:, None, 2:]
    cost = ((ink > low - 2) & (ink < high + 2)).all(axis=2).sum(axis=1) + abs(nudge).sum(axis=1) / 4
    if taken:
        others = np.array(taken)
        shared = np.maximum(np.minimum(high + 1, others[:, 2:]) - np.maximum(low - 1, others[:, :2]), 0)
        cost = cost + shared.prod(axis=2).sum(axis=1)
    return Box(*boxes[(cost + np.linspace(0, 0.9, len(boxes))).argmin()].tolist())


def first_free(x: float, y: float, size: tuple[float, float], room: Box, taken: list[Box]) -> Box | None:
    """The nearest place around a point that covers nothing taken. Quick enough for every frame."""
    for gap in (12, 34, 58):
        for option in beside(x, y, size, gap):
            left, top, right, bottom = box = option.moved_into(room)
            if not any(l < right and left < r and t < bottom and top < b for l, t, r, b in taken):
                return box
    return None
