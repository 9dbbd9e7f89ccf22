"""From a ball as written, with its defaults and "optimal"s, to the values that run."""

from dataclasses import replace
from typing import Any

import numpy as np

from ballbowl_gui.errors import InputError
from ballbowl_gui.maths.arrays import rounded
from ballbowl_gui.maths.engine.step_rules import Decay, StepRule, scheduled
from ballbowl_gui.maths.landscape import Landscape
from ballbowl_gui.maths.linear_algebra import norm
from ballbowl_gui.maths.optimisers import step_sizes
from ballbowl_gui.maths.optimisers.config import RunConfig
from ballbowl_gui.maths.optimisers.descent import CLIP, DECOUPLED_DECAY
from ballbowl_gui.maths.optimisers.method import ALPHA, Method
from ballbowl_gui.maths.optimisers.searching import FIRST_TRIAL
from ballbowl_gui.maths.parameter import Parameter
from ballbowl_gui.maths.problem import Curvature, Problem, Sampling
from ballbowl_gui.model.ball import BATCH, DELAY, NOISE, WARMUP, Ball
from ballbowl_gui.model.numbers import OPTIMAL, TUNED, value_of
from ballbowl_gui.model.scene import Scene
from ballbowl_gui.model.typed import Typed

_NOISE_REACH = 30
"""Its slider runs from the default over this to the default times this."""
_STAGES = {Decay.COSINE: 1, Decay.STEP: 5}
"""By default, d is the horizon over this."""
_USUAL_PULL, _STRONG_PULL = 0.1, 4
"""A decoupled decay holds a ball within 1/λ of the origin. These are λ times the furthest that the domain reaches."""
_CLIPS = 1 / 300, 2
"""As shares of the gradient at the surface's own start."""
_ADDED_CURVATURES = 1e-4, 2
"""For a damping or a coupled decay, as shares of the surface's own curvature."""


def curvature_for(problem: Problem, method: Method[Any]) -> Curvature | None:
    """That at the best minimum, if it says what is optimal and stable for this method."""
    return problem.minima[0].curvature if method.recurrence and problem.minima else None


def has_plain_steps(config: RunConfig) -> bool:
    """Whether a method's optimal α and edge of stability, which are for a constant step along g, are this ball's."""
    return replace(config, sampling=None).is_plain


def asks_for_optimal(ball: Ball, name: str, problem: Problem) -> bool:
    given = ball.given_value(name)
    return given == OPTIMAL or (given == TUNED and bool(problem.bowl and ball.declaration.recurrence))


def optimal_values(ball: Ball, problem: Problem) -> dict[str, float]:
    """Empty where there are none. α is the best for the ball's own β."""
    method = ball.declaration
    curvature = curvature_for(problem, method)
    if not (curvature and method.recurrence):
        return {}
    if asks_for_optimal(ball, "beta", problem):
        return method.recurrence.optimal(curvature)
    given = ball.given_value("beta")
    beta = method.hyperparameter_values.get("beta") if given is None or given == TUNED else value_of(given)
    return method.recurrence.optimal(curvature, beta)


def _is_decoupled_decay(parameter: Parameter, ball: Ball) -> bool:
    return parameter.name == DECOUPLED_DECAY.name and not parameter.optional and ball.declaration.is_built_in


def _furthest(problem: Problem) -> float:
    return float(np.abs([problem.domain.low, problem.domain.high]).max())


def default_of(parameter: Parameter, ball: Ball, scene: Scene) -> float | None:
    """None is no batch: the full gradient."""
    method, landscape = ball.declaration, scene.landscape
    if parameter is BATCH:
        return method.default_batch
    if parameter is NOISE:
        return landscape.defaults.noise
    if parameter is ball.delay_parameter and ball.schedule in _STAGES:
        return max(1, scene.horizon // _STAGES[ball.schedule])
    if _is_decoupled_decay(parameter, ball):
        return min(parameter.default or 0.0, rounded(_USUAL_PULL / _furthest(scene.problem), 1))
    if parameter is ALPHA and isinstance(scene.surface, Typed):
        return step_sizes.default_alpha(landscape, method, scene.start_of(ball))
    return method.default_of(parameter, landscape.defaults)


def resolved(parameter: Parameter, ball: Ball, scene: Scene) -> float | None:
    name, given = parameter.name, ball.given_value(parameter.name)
    if not asks_for_optimal(ball, name, scene.problem):
        return default_of(parameter, ball, scene) if given is None or given == TUNED else value_of(given)
    optimal = optimal_values(ball, scene.problem)
    if name in optimal:
        return optimal[name]
    reason = "the method has none"
    if ball.declaration.recurrence and parameter in ball.declaration.hyperparameters:
        reason = "this surface has no minimum with a positive definite Hessian"
        if scene.problem.has_prox:
            reason = "the formulas for one don't hold with a lasso or a constraint"
    raise InputError(f'{name}: no "optimal" value exists, as {reason}')


def _sampling(ball: Ball, scene: Scene) -> Sampling | None:
    batch = resolved(BATCH, ball, scene) if ball.declaration.takes_batches else None
    if not batch:
        return None
    noise = None if scene.problem.has_data else resolved(NOISE, ball, scene)
    return Sampling(int(batch), noise or 0.0, scene.seed)


def _step_rule(ball: Ball, scene: Scene) -> StepRule:
    delay, warmup = (resolved(each, ball, scene) for each in (ball.delay_parameter, WARMUP))
    return scheduled(ball.schedule, delay or 1.0, warmup or 0)


def config_of(ball: Ball, scene: Scene) -> RunConfig:
    method = ball.declaration
    # numpy's floats overflow quietly, where Python's would raise.
    method = method.tuned({each.name: np.float64(resolved(each, ball, scene)) for each in method.hyperparameters})
    if method.step_rule:
        method = method.with_step_rule(_step_rule(ball, scene))
    start = scene.landscape.plane.lift(*scene.start_of(ball))
    return RunConfig(method, tuple(start.tolist()), _sampling(ball, scene), ball.average)


def _usual_slope(landscape: Landscape) -> float:
    slope = float(norm(landscape.problem.gradient(landscape.plane.lift(*landscape.defaults.start))))
    return slope if 1e-200 < slope < 1e200 else 1.0


def _optional_range(parameter: Parameter, scene: Scene) -> tuple[float, float]:
    if parameter is WARMUP:
        return WARMUP.slider[0], max(10, scene.horizon)
    if parameter is CLIP:
        unit, (low, high) = _usual_slope(scene.landscape), _CLIPS
    else:
        unit, (low, high) = 1 / scene.landscape.defaults.alpha, _ADDED_CURVATURES
    return rounded(low * unit, 1), rounded(high * unit, 1)


def _first_trial_range(scene: Scene) -> tuple[float, float]:
    """It holds 1, and the steps that a search along the gradient will find."""
    (low, high), usual = FIRST_TRIAL.slider, scene.landscape.defaults.alpha
    return min(low, rounded(usual / 10, 1)), max(high, rounded(usual * 10, 1))


def range_of(parameter: Parameter, ball: Ball, scene: Scene) -> tuple[float, float]:
    """For its slider, or its axis of the map."""
    if parameter is BATCH:
        return (1, scene.problem.rows) if scene.problem.has_data else BATCH.slider
    if parameter.optional:
        return _optional_range(parameter, scene)
    if parameter is FIRST_TRIAL:
        return _first_trial_range(scene)
    if parameter is ball.delay_parameter and ball.schedule in _STAGES:
        return 1, 2 * scene.horizon
    if _is_decoupled_decay(parameter, ball):
        return 0, rounded(_STRONG_PULL / _furthest(scene.problem), 1)
    default = default_of(parameter, ball, scene) or 1.0
    if parameter is NOISE:
        return default / _NOISE_REACH, default * _NOISE_REACH
    return ball.declaration.range_of(parameter, default)


def has_effect(parameter: Parameter, ball: Ball, scene: Scene) -> bool:
    """On this ball, as it is set now."""
    if parameter is BATCH:
        return _sampling(ball, scene) is not None
    if parameter is NOISE:
        return _sampling(ball, scene) is not None and not scene.problem.has_data
    return parameter is not DELAY or ball.schedule is not Decay.CONSTANT
