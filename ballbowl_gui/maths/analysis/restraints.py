"""A ball's own settings can keep it short of a minimum: a weight decay, or a schedule that runs out."""

import math
from dataclasses import replace

import numpy as np

from ballbowl_gui.jobs import Work
from ballbowl_gui.maths.analysis.measures import Measure
from ballbowl_gui.maths.analysis.outcome import Outcome
from ballbowl_gui.maths.arrays import EPS, Array
from ballbowl_gui.maths.engine.run import Run
from ballbowl_gui.maths.engine.step_rules import Decay, Schedule
from ballbowl_gui.maths.engine.stops import Status
from ballbowl_gui.maths.linear_algebra import norm
from ballbowl_gui.maths.wording import number

_STILL = 0.01
"""A ball is as good as still if it moves by less than this share of its distance from the minimum."""
_BALANCED = 1e-3
"""Two pulls balance if the ball moves by less than this share of either."""
_LATEST_STEPS = 3
_LEAST_HALVINGS = 10
"""Before steps can be said to have died out."""


def _leeway(outcome: Outcome) -> float:
    """How far the ball may stray from where it ends, and still count as there."""
    far = outcome.error_at(Measure.DISTANCE, outcome.last) if outcome.minimum else norm(outcome.points[-1])
    return float(_STILL * far)


def _pace(outcome: Outcome) -> float:
    """The longest of its latest steps."""
    moves = np.diff(outcome.points[-1 - _LATEST_STEPS :], axis=0)
    return float(norm(moves.T).max()) if len(moves) else math.inf


def _has_strayed(outcome: Outcome, points: Array) -> Array:
    return ~(norm((points - outcome.points[-1]).T) <= _leeway(outcome))


def _still_since(outcome: Outcome) -> int:
    (steps,) = np.nonzero(_has_strayed(outcome, outcome.points))
    return int(steps[-1]) + 1 if len(steps) else 0


def _frozen(outcome: Outcome, since: int, cause: str) -> Outcome:
    """A cosine ends so by default, and its error is then the result of the race."""
    error = outcome.error_at(Measure.DISTANCE, outcome.last)
    sentence = f"{cause} · error {number(error, 2)}" if outcome.minimum else cause
    return replace(outcome, status=Status.FROZEN, since=since, sentence=sentence)


def _pull(run: Run) -> float:
    """How far weight decay alone would move the ball in its next step."""
    update = run.update(run.last)
    if not (update and update.info):
        return 0.0
    info, direction = update.info, update.info.direction
    if info.decay is not None:
        return float(info.alpha * norm(info.decay if direction.divisor is None else info.decay / direction.divisor))
    return 0.0 if direction.decay is None else float(info.alpha * norm(direction.decay))


def is_pulled_off(outcome: Outcome) -> bool:
    """Whether weight decay draws the ball to some other point than its minimum."""
    is_at_origin = outcome.minimum and norm(outcome.minimum.point) < outcome.tolerance
    return not is_at_origin and _pull(outcome.run) > 0


def is_undone_by_projection(run: Run) -> bool:
    """Whether the edge of the set holds the ball still. Only a plain gradient's step shows that to be a minimum."""
    if not run.problem.penalty.constraint or run.stop or run.optimiser.is_proximal:
        return False
    update = run.update(run.last)
    return bool(update and norm(update.move) < _BALANCED * norm(update.correction))


def is_balanced(outcome: Outcome) -> bool:
    """Whether the ball hardly moves, for now, because its weight decay cancels the slope."""
    pace = _pace(outcome)
    if not pace <= _leeway(outcome) or is_undone_by_projection(outcome.run):
        return False
    last_digit = EPS * float(norm(outcome.points[-1]))  # a shorter step is lost, whatever the pulls
    return max(pace, last_digit) < _BALANCED * _pull(outcome.run)


def held(outcome: Outcome) -> Outcome:
    return replace(outcome, status=Status.HELD, since=_still_since(outcome), sentence="held back by weight decay")


def confirming_hold(outcome: Outcome, steps: int) -> Work[Outcome]:
    """A balance need not last: AdamW's gives way as it forgets its early gradients."""
    for points in outcome.run.sequel(steps):
        if _has_strayed(outcome, points).any():
            return outcome
        yield 0.0
    return held(outcome)


def frozen(outcome: Outcome) -> Outcome | None:
    """If the steps that its schedule has left can take it nowhere."""
    rule = outcome.run.optimiser.step_rule
    if not isinstance(rule, Schedule):
        return None
    if rule.decay is Decay.COSINE and outcome.last >= rule.delay:
        return _frozen(outcome, math.ceil(rule.delay), "schedule over")
    if rule.decay is Decay.STEP and outcome.last >= _LEAST_HALVINGS * rule.delay:
        travel_left = 2 * max(rule.delay, 1) * _pace(outcome)
        if travel_left <= _leeway(outcome):
            since = max(math.ceil(_LEAST_HALVINGS * rule.delay), _still_since(outcome))
            return _frozen(outcome, since, "steps died out")
    return None


def is_warming_up(run: Run) -> bool:
    """Then its steps so far say nothing of how the full ones will fare."""
    rule = run.optimiser.step_rule
    return isinstance(rule, Schedule) and rule.is_warming_up(run.last)


def lasting_rate(run: Run, rate: float | None) -> float | None:
    """A rate at rest is that of the latest step size. None if the sizes still to come would overturn it."""
    rule = run.optimiser.step_rule
    if rate is None or not isinstance(rule, Schedule):
        return rate
    return None if is_warming_up(run) or (rule.has_finite_sum and rate >= 1) else rate
