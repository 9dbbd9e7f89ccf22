"""The end of a run that reaches its minimum, beyond which its steps are only rounding."""

import numpy as np

from ballbowl_gui.maths.analysis.measures import Measure
from ballbowl_gui.maths.analysis.outcome import Outcome
from ballbowl_gui.maths.arrays import Array


def last_clear_step(outcome: Outcome) -> int:
    """The last iterate from which the ball takes a step that is more than rounding; or 0."""
    distances = outcome.errors(Measure.DISTANCE)[: outcome.last]
    (clear,) = np.nonzero(~(distances < outcome.floor(Measure.DISTANCE)))
    return int(clear[-1]) if len(clear) else 0


def error_ratios(outcome: Outcome) -> Array:
    """eₖ₊₁/eₖ for each k, where e is the distance to the minimum, until rounding would decide it."""
    distances = outcome.errors(Measure.DISTANCE)
    (blurred,) = np.nonzero(~(distances > outcome.floor(Measure.DISTANCE)))
    clear = distances[: blurred[0]] if len(blurred) else distances
    return clear[1:] / clear[:-1]
