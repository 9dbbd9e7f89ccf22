"""One step of one ball, taken apart."""

from dataclasses import dataclass

import numpy as np

from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.engine.optimiser import StepInfo


@dataclass(frozen=True)
class Update:
    point: Array
    landing: Array
    true_gradient: Array
    """The one that the method asked for, where it asked for it, with no noise, clip or weight decay."""
    info: StepInfo | None
    """None if the method can't say how it got there."""

    @property
    def move(self) -> Array:
        return self.landing - self.point

    @property
    def origin(self) -> Array:
        """Where the gradient is taken and the step proper starts: at the ball, or at a point ahead of it."""
        return self.point if self.info is None or self.info.look_ahead is None else self.info.look_ahead

    @property
    def aim(self) -> Array:
        """Where the step ends before any projection or proximal step."""
        if self.info is None or self.info.trials:  # a line search has neither
            return self.landing
        return self.origin - self.info.alpha * self.info.direction.vector

    @property
    def correction(self) -> Array:
        """What a projection or a proximal step adds."""
        return self.landing - self.aim


def carried_move(info: StepInfo) -> Array:
    """The part of the move that comes from earlier steps. The direction must have one."""
    carried, divisor = info.direction.carried, info.direction.divisor
    assert carried is not None
    return -info.alpha * (carried if divisor is None else carried / divisor)


def decay_move(info: StepInfo) -> Array:
    """The part of the move that is decoupled weight decay. It may be zero."""
    decay = info.direction.decay
    return np.zeros_like(info.direction.vector) if decay is None else -info.alpha * decay


def fresh_move(info: StepInfo) -> Array:
    """The rest of −α·direction, which comes from this step's gradient."""
    whole = -info.alpha * info.direction.vector - decay_move(info)
    return whole if info.direction.carried is None else whole - carried_move(info)
