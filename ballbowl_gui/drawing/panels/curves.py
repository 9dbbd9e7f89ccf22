"""The curves of an error panel: which there are, the range that shows them, and their segments."""

import math
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ballbowl_gui.drawing.axes import LARGEST, Axes, Scale
from ballbowl_gui.drawing.context import DrawnBall, RenderContext
from ballbowl_gui.drawing.theme import BallStyle
from ballbowl_gui.jobs import Work
from ballbowl_gui.maths.analysis.measures import Measure
from ballbowl_gui.maths.arrays import Array, FloatOrArray, least_of
from ballbowl_gui.maths.landscape import Landscape
from ballbowl_gui.model.result import Result

_MOST_DECADES = 20
_LEAST_SPAN = 30
"""The top of a logarithmic axis is at least this many times its bottom, so that it has ticks."""
_SMALLEST = 1e-300
"""The bottom of a logarithmic axis stays clear of underflow."""
_LOG_COST_FALL = 100
"""J gets a logarithmic axis if it stays positive and falls by this factor."""
_RUNAWAY_RISE, _PEAK_RISE = 100, 1e4
"""How many times its first height the axis follows a curve: one that ends higher, and one that comes down again."""
_ALWAYS_FOLLOWED = 1e-8
"""The axis follows any curve down to this share of its top, and further only if the median curve goes half as far."""
_NEAR_FLOOR = 300
"""An axis that would end within this factor of the rounding floor goes on to it."""
FADING = 0.64
"""How far towards the paper's colour a ghost's curve is, or a secondary one."""


def is_secondary(result: Result, measure: Measure) -> bool:
    """The iterate's own gap, where the average's is the one to watch."""
    return measure == Measure.GAP and bool(result.config.average)


class Curve(NamedTuple):
    """One measure of one run."""

    result: Result
    style: BallStyle
    measure: Measure
    by_evaluations: bool
    """Whether the x axis counts evaluations rather than steps."""
    is_covered: bool = False
    """A later curve runs along it, so it is drawn wider."""

    @property
    def is_secondary(self) -> bool:
        return is_secondary(self.result, self.measure)

    @property
    def width(self) -> float:
        is_noisy = self.result.config.sampling and self.measure != Measure.AVERAGE_GAP
        if self.is_secondary or is_noisy:
            return 1.3
        return 5.5 if self.is_covered else 2.2

    def x_at(self, steps: FloatOrArray) -> FloatOrArray:
        """By evaluations a curve ends where its ball's work is done, so that the finishers stand in their order."""
        if not self.by_evaluations:
            return steps
        useful: FloatOrArray = least_of(steps, float(self.result.last_useful_step))  # type: ignore[assignment]
        return self.result.evaluations_at(useful)

    def heights(self, steps: slice | None = None) -> Array:
        """Rounding, zero included, counts as just under the floor. A truly negative gap breaks the curve."""
        errors = self.result.outcome.errors(self.measure, steps)
        if self.measure == Measure.VALUE:
            return errors
        floor = self.result.outcome.floor(self.measure)
        return np.where(abs(errors) < floor, floor / 2, errors)


def _own_curves(context: RenderContext, ball: DrawnBall, measure: Measure) -> list[Curve]:
    measures = [measure]
    if measure == Measure.GAP and ball.result.config.average:
        measures.append(Measure.AVERAGE_GAP)
    return [Curve(ball.result, ball.style, each, context.scene.evaluations) for each in measures]


def _opening(curve: Curve) -> tuple[float, list[str]]:
    """Curves that agree in their first three steps, to four digits, are taken to coincide."""
    return curve.x_at(3.0), [f"{height:.4g}" for height in curve.heights(slice(1, 4)).tolist()]


def curves_of(context: RenderContext, balls: tuple[DrawnBall, ...], measure: Measure) -> tuple[Curve, ...]:
    curves = [curve for ball in balls for curve in _own_curves(context, ball, measure)]
    openings = [_opening(curve) for curve in curves]
    return tuple(curve._replace(is_covered=openings[i] in openings[i + 1 :]) for i, curve in enumerate(curves))


class _Span(NamedTuple):
    """The heights of a curve that decide the axis."""

    first: float
    low: float
    high: float
    last: float


_spans: WeakKeyDictionary[Result, dict[tuple[Measure, float], _Span | None]] = WeakKeyDictionary()


def _span_of(curve: Curve, floor: float) -> _Span | None:
    """Of the heights above the floor. It is kept, since it takes a pass over the whole run."""
    known, key = _spans.setdefault(curve.result, {}), (curve.measure, floor)
    if key not in known:
        heights = curve.heights()
        heights = heights[np.isfinite(heights)]
        if curve.measure != Measure.VALUE:
            heights = heights[heights > floor]
        known[key] = None
        if len(heights):
            low = np.median(heights) if curve.is_secondary else heights.min()
            known[key] = _Span(heights[0], float(low), heights.max(), heights[-1])
    return known[key]


def floor_of(balls: tuple[DrawnBall, ...], measure: Measure) -> float:
    """The highest of their rounding floors."""
    return max((ball.result.outcome.floor(measure) for ball in balls), default=0)


def measuring(context: RenderContext, measure: Measure) -> Work[None]:
    """Does ahead of time, a curve at a time, what an error panel needs to know of each run."""
    floor = floor_of(context.visible_balls, measure)
    for ball in (*context.visible_balls, *context.ghosts):
        for curve in _own_curves(context, ball, measure):
            _span_of(curve, floor)
            yield 0.0


def horizontal_scale(curves: tuple[Curve, ...], horizon: int, log: bool) -> Scale:
    """To the furthest curve's end. A logarithmic one starts at the earliest first step."""
    end = max(1, max((curve.x_at(float(horizon)) for curve in curves), default=horizon))
    if not log:
        return Scale(0, end, whole=True)
    start = max(1, min((curve.x_at(1.0) for curve in curves), default=1))
    return Scale(start, max(end, 2 * start), log=True, whole=True)


def vertical_scale(
    curves: tuple[Curve, ...], measure: Measure, floor: float, also: list[float], landscape: Landscape
) -> Scale:
    """It holds every curve to the horizon, and the heights in `also`.

    A curve that runs away, or dives far ahead of the rest, leaves by the edge rather than squash the others.
    """
    spans = [span for curve in curves if (span := _span_of(curve, floor))]
    if not spans:
        return Scale(1e-3, 1, log=True)
    first, low, high, last = np.array(spans).T
    if measure == Measure.VALUE and not 0 < _LOG_COST_FALL * low.min() < first.max():
        surface = Scale.spanning(landscape.sample(*landscape.region.axes(9)), margin=1)
        return Scale.spanning(np.array([*first, *np.clip([*low, *high], surface.low, surface.high)]))

    followed_to = np.where(last > first, _RUNAWAY_RISE, _PEAK_RISE) * first
    top = max(np.minimum(high, followed_to).max(), *also, 0)
    top = 10 ** (math.ceil(4 * math.log10(min(top, LARGEST))) / 4)  # in steps, so that a drag seldom moves it
    median_fall = np.exp(np.median(np.log(low / top)))
    deepest = top * min(_ALWAYS_FOLLOWED, median_fall**2)
    needed = max(min(max(low.min(), deepest), *also, top / _LEAST_SPAN), _SMALLEST)
    if measure != Measure.VALUE and needed < _NEAR_FLOOR * floor:
        bottom = min(floor, top / _LEAST_SPAN)
    else:
        bottom = max(10 ** math.floor(math.log10(needed)) / 1.5, _SMALLEST)  # a little under a tick
    bottom = max(bottom, top / 10**_MOST_DECADES)
    headroom = (top / bottom) ** 0.04
    return Scale(float(bottom), float(top * headroom), log=True)


def segments_of(curve: Curve, axes: Axes) -> Array:
    """However long the run, two points for each unit of width: the highest and the lowest there."""
    heights = curve.heights()
    x = curve.x_at(np.arange(len(heights), dtype=float))
    if len(heights) <= 2 * axes.box.width:
        return axes.curve(x, heights)
    spacing = np.geomspace if axes.x.log else np.linspace
    edges = spacing(axes.x.low, axes.x.high, int(axes.box.width) + 1)
    firsts = np.unique(np.maximum(0, np.append(0, np.searchsorted(x, edges, side="right") - 1)))
    lasts = np.append(firsts[1:], len(heights)) - 1
    highest, lowest = np.fmax.reduceat(heights, firsts), np.fmin.reduceat(heights, firsts)
    falling = heights[firsts] >= heights[lasts]
    extremes = np.column_stack([np.where(falling, highest, lowest), np.where(falling, lowest, highest)])
    return axes.curve(x[np.column_stack([firsts, lasts]).ravel()], extremes.ravel())
