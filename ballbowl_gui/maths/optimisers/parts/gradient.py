"""The gradient, where it is taken, and the one entry of it that coordinate descent uses."""

from ballbowl_gui.maths.linear_algebra import norm
from ballbowl_gui.maths.optimisers.parts.part import Beat, Part, Piece, Step
from ballbowl_gui.maths.optimisers.parts.prox import leaves_out_lasso
from ballbowl_gui.maths.wording import number, subscript, vector

_CLEAR_OF_ROUNDING = 1e-10
"""As a share of θ. A shorter move has too few digits to take a ratio of."""


def _gradient_beats(step: Step) -> list[Beat]:
    run = step.run
    subject = "Leaving out the lasso, the gradient" if leaves_out_lasso(run.optimiser, run.problem) else "The gradient"
    place = "here" if step.info.look_ahead is None else "at z"
    downhill = f"{subject} {place} is {vector(step.update.true_gradient)}. Downhill is the opposite way."
    if not run.sampling:
        return [Beat(Piece.GRADIENT, downhill)]
    source = f"A batch of {run.sampling.batch:,} gives" if run.problem.has_data else "With noise, the ball sees"
    sampled = f"{source} {vector(step.info.sampled_gradient)} instead: right on average."
    return [Beat(Piece.TRUE_GRADIENT, downhill), Beat(Piece.GRADIENT, sampled)]


def _look_ahead_beats(step: Step) -> list[Beat]:
    point, ahead = step.update.point, step.update.origin
    if (ahead == point).all():
        why = "the look-ahead begins at step 2" if step.k < 2 else "its last move gives it no lead"
        return [Beat(Piece.LOOK_AHEAD, f"The step starts from a point z, which is the ball itself here: {why}.")]
    last_move = float(norm(point - step.run.points[step.k - 1]))
    is_measurable = last_move > _CLEAR_OF_ROUNDING * norm(point)
    share = f"β = {number(float(norm(ahead - point)) / last_move)} times" if is_measurable else "a share of"
    sentence = f"The ball looks ahead by {share} its last move, to z = {vector(ahead)}. The step starts from there."
    return [Beat(Piece.LOOK_AHEAD, sentence)]


def _axis_beats(step: Step) -> list[Beat]:
    axis = step.info.direction.axis
    assert axis is not None
    if len(step.update.point) == 1:
        return [Beat(Piece.AXIS, "With one variable it is always θ₁'s turn, and this is gradient descent.")]
    name, entry = f"θ{subscript(axis + 1)}", float(step.info.gradient[axis])
    effect = f"Only {name} is pushed: the rest of the gradient is ignored." if entry else "So there is no push."
    return [Beat(Piece.AXIS, f"It is {name}'s turn, and its entry of the gradient is {number(entry)}. {effect}")]


GRADIENT = Part(Piece.GRADIENT, _gradient_beats)
LOOK_AHEAD = Part(Piece.LOOK_AHEAD, _look_ahead_beats)
"""The step must have a `look_ahead` that lies along the ball's last move."""
ONE_AXIS = Part(Piece.AXIS, _axis_beats)
"""The direction must have an `axis`."""
