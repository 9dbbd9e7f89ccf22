"""Default step sizes for a typed formula, which can hold surprises that no one has tuned for."""

import math
from functools import lru_cache
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from ballbowl_gui.jobs import Work, finish
from ballbowl_gui.maths.analysis.minima import nearest_minimum
from ballbowl_gui.maths.arrays import Array, rounded
from ballbowl_gui.maths.engine.run import Run
from ballbowl_gui.maths.engine.stops import Status
from ballbowl_gui.maths.landscape import Landscape
from ballbowl_gui.maths.optimisers.config import RunConfig
from ballbowl_gui.maths.optimisers.method import ALPHA, AlphaUnit, Method
from ballbowl_gui.maths.problem import Sampling
from ballbowl_gui.maths.problems.framing import DEFAULT_REGION
from ballbowl_gui.maths.region import Point

_MOST_TRIALS, _MOST_STUCK_TRIALS = 10, 3
_CUT = 4
"""What α is divided by after a trial in which the ball is lost."""
_SAMPLES = 12
"""Along each side of the grid on which the slopes below a far start are felt for their stiffness."""
_SAFE = 1.5
"""The most that α times the curvature may be, short of the 2 at which gradient descent diverges."""
_tried: WeakKeyDictionary[Landscape, dict[str, float]] = WeakKeyDictionary()
_trial_runs: WeakKeyDictionary[Landscape, dict[RunConfig, Run]] = WeakKeyDictionary()


def _trial(landscape: Landscape, method: Method[Any], alpha: float) -> Work[Run]:
    defaults = landscape.defaults
    sampling = Sampling(method.default_batch, defaults.noise, seed=0) if method.default_batch else None
    start = tuple(landscape.plane.lift(*defaults.start).tolist())
    config = RunConfig(method.tuned({"alpha": alpha}), start, sampling)
    run = config.run(landscape.problem, defaults.steps)
    while not run.done:
        run.extend()
        yield 0.0
    _trial_runs.setdefault(landscape, {})[config] = run
    return run


def trial_run(landscape: Landscape, config: RunConfig, steps: int) -> Run | None:
    """A ball that is left at its defaults runs just as it did in its trial, so it need not run twice."""
    run = _trial_runs.get(landscape, {}).get(config)
    return run if run and run.steps == steps else None


def _arrives(run: Run) -> bool:
    if not run.problem.minima:
        return False
    _, distance = nearest_minimum(run.problem.minima, run.points[-1])
    return bool(distance < run.problem.domain.scale / 8)


def _trying(landscape: Landscape, method: Method[Any]) -> Work[float]:
    alpha = lively = method.default_of(ALPHA, landscape.defaults)
    if method.alpha_unit is AlphaUnit.FRACTION or landscape.problem.smooth_part.bowl:
        return alpha
    times_stuck = 0
    for _ in range(_MOST_TRIALS):
        run = yield from _trial(landscape, method, alpha)
        if not run.stop:
            # Where J slopes out of its domain, a ball too slow to get there shows nothing.
            return lively if times_stuck and not _arrives(run) else alpha
        alpha /= _CUT
        if run.stop.status is Status.STUCK:
            times_stuck += 1
        if not times_stuck:
            lively = alpha
        if times_stuck == _MOST_STUCK_TRIALS:
            break
    return lively


def finding_alpha(landscape: Landscape, method: Method[Any]) -> Work[float]:
    """The method's default, tried out from the landscape's own start, and cut if the ball is lost."""
    known = _tried.setdefault(landscape, {})
    if method.name not in known:
        known[method.name] = yield from _trying(landscape, method)
    return known[method.name]


def _values_and_curvatures(landscape: Landscape, x: Array, y: Array) -> tuple[Array, Array]:
    """From differences of gradients, since a long formula's Hessian costs many times as much."""
    nudge = 1e-6 * landscape.region.size
    x, y = x + 3 * nudge, y + 7 * nudge  # a round start may lie on a kink
    theta = landscape.plane.lift(np.array([x, x + nudge, x]), np.array([y, y, y + nudge]))
    values, gradients = landscape.problem.value_and_gradient(theta)
    changes = gradients[:, 1:] - gradients[:, :1]
    return values[0], np.sqrt((changes**2).sum(axis=(0, 1))) / nudge


@lru_cache(maxsize=32)
def _untried_curvature(landscape: Landscape, start: Point) -> float:
    """The greatest where a ball from this start may roll, and one from the default start won't."""
    region, minima = landscape.region, landscape.problem.minima
    if region.holds(*start):
        x, y = np.transpose([start, landscape.defaults.start])
        (value, usual_value), (curvature, _) = _values_and_curvatures(landscape, x, y)
        return float(curvature) if value > usual_value else 0.0
    # A ball may come down well to one side of its start, so the grid reaches further than the view does.
    view = region.grown_to([start])
    cells_x, cells_y = view.scaled(1.5, view.centre).cells(_SAMPLES)
    x, y = np.append(start[0], cells_x), np.append(start[1], cells_y)
    values, curvatures = _values_and_curvatures(landscape, x, y)
    # What is lower than the best minimum lies beyond some ridge or pole.
    bottom = min(minima[0].value, values[0]) if minima else -np.inf
    is_on_the_way = (bottom <= values) & (values <= values[0])
    is_beyond = ~landscape.problem.domain.holds(landscape.plane.lift(x, y))
    return float(curvatures[is_on_the_way & is_beyond & np.isfinite(curvatures)].max(initial=0.0))


def default_alpha(landscape: Landscape, method: Method[Any], start: Point) -> float:
    """For a far start α changes by powers of two, so that it mostly holds still while the start is dragged."""
    alpha, region = finish(finding_alpha(landscape, method)), landscape.region
    x, y = start[0], region.centre[1] if landscape.plane.is_line else start[1]
    if method.alpha_unit is AlphaUnit.FRACTION or (region.holds(x, y) and DEFAULT_REGION.holds(x, y)):
        return alpha
    if method.alpha_unit is AlphaUnit.LENGTH:  # it has further to go
        distance = max(abs(x - region.centre[0]), abs(y - region.centre[1])) / region.size
        return rounded(alpha * 2.0 ** math.floor(math.log2(distance))) if distance >= 2 else alpha
    if landscape.problem.smooth_part.bowl:
        return alpha
    share_of_plain = method.default_of(ALPHA, landscape.defaults) / landscape.defaults.alpha
    excess = alpha / share_of_plain * _untried_curvature(landscape, (x, y)) / _SAFE
    return rounded(alpha / 2.0 ** math.ceil(math.log2(excess))) if 1 < excess < 1e200 else alpha
