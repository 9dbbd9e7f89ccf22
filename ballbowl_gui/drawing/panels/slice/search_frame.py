"""Which stretch of a search's ray its slice shows, and to what heights."""

import numpy as np

from ballbowl_gui.drawing.axes import LARGEST, Scale
from ballbowl_gui.maths.analysis.trials import Profile, Searched, Tried
from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.model.walkthrough import Told

_SAMPLES, _FEWEST_SAMPLES, _MANY_ROWS = 161, 21, 20_000
"""Points along the curve, and how many are taken when each reads more than this many rows of data."""
_PAST_THE_TRIALS, _PAST_THE_STEP = 1.12, 2.1
"""How far the axis runs. A parabola is back at its starting height at twice the t of its dip."""
_LEAST_RISE, _MOST_RISE = 0.45, 2.5
"""How far the axis goes above zero, in multiples of the deepest fall. A higher trial is off the scale."""
_MOST_TRIALS_SAMPLED = 12


def _spoken_of(searched: Searched, told: Told) -> list[Tried]:
    return [searched.tried[each - 1] for each in told.trials]


def focus_of(searched: Searched, told: Told) -> Tried | None:
    """The one trial that the walk-through is speaking of, or else the step once that is known."""
    if told.trials:
        return _spoken_of(searched, told)[0] if len(told.trials) == 1 else None
    return searched.accepted if told.among(searched.tried) else None


def _furthest(searched: Searched, told: Told) -> float:
    """The usual frame holds still through a walk-through, but for trials that it is far too narrow or too wide for."""
    usual = max(_PAST_THE_TRIALS * searched.reach, _PAST_THE_STEP * searched.t)
    spoken = max((each.t for each in _spoken_of(searched, told)), default=usual)
    if spoken > usual:
        return _PAST_THE_TRIALS * spoken
    return _PAST_THE_STEP * spoken if spoken < usual / 40 else usual


def places_along(searched: Searched, told: Told) -> Array:
    """The t at which to take J. They include some trials', so that the curve passes through those."""
    furthest = min(_furthest(searched, told), LARGEST)
    count = _FEWEST_SAMPLES if searched.problem.effort.total > _MANY_ROWS else _SAMPLES
    trials = [each.t for each in searched.tried if each.t < furthest][:_MOST_TRIALS_SAMPLED]
    return np.unique(np.append(np.linspace(0, furthest, count), [*trials, min(searched.t, furthest)]))


def heights_for(searched: Searched, told: Told, profile: Profile) -> Scale:
    """It keeps the dip deep enough to see, except to show where a far-off trial stands while that is spoken of."""
    furthest, changes = profile.t[-1], profile.change[abs(profile.change) < LARGEST]
    heights = [each.change for each in searched.tried if each.t <= furthest and abs(each.change) < LARGEST]
    fall = max(0.0, -float(changes.min()))
    rise = min(max([_LEAST_RISE * fall, *heights]), _MOST_RISE * fall)
    spoken = [each for each in _spoken_of(searched, told) if abs(each.change) < LARGEST]
    if fall == 0 or any(each.t > searched.reach for each in spoken):
        rise = max([rise, *(each.change for each in spoken), *(heights if fall == 0 else [])])
    if fall == rise == 0:  # nothing is left but what the tangent promises
        fall = -searched.slope * furthest
    # There is room below for the step's number.
    return Scale.spanning(np.array([-fall - 0.2 * (fall + rise), rise]), 0.08)
