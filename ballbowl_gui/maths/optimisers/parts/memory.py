"""What a step takes from earlier ones."""

import numpy as np

from ballbowl_gui.maths.engine.update import carried_move, fresh_move
from ballbowl_gui.maths.optimisers.parts.part import Beat, Part, Piece, Step
from ballbowl_gui.maths.wording import number, subscript, vector


def _carried_beats(step: Step) -> list[Beat]:
    carried = carried_move(step.info)
    if not carried.any():
        if step.info.alpha == 0:
            return [Beat(Piece.CARRIED, "With α at 0, nothing is carried over.")]
        return [Beat(Piece.CARRIED, "Nothing is carried over yet: the memory starts at zero.")]
    agreement = np.sign(carried) * np.sign(fresh_move(step.info))
    verbs = [{1: "adds to", -1: "cancels part of"}.get(each, "leaves") for each in agreement.tolist()]
    effect = f"{verbs[0]} the new push"
    if other := next((axis for axis, verb in enumerate(verbs) if verb != verbs[0]), None):
        effect = f"{verbs[0]} the push along θ₁ and {verbs[other]} it along θ{subscript(other + 1)}"
    return [Beat(Piece.CARRIED, f"Earlier steps carry over {vector(carried, 2)}, which {effect}.")]


def _conjugate_sentence(step: Step) -> str:
    direction = step.info.direction
    assert direction.share is not None and direction.carried is not None
    beta = float(direction.share)
    if step.k == 0:
        return "There is no earlier direction to add yet, so p is simply −∇J."
    if direction.carried.any():
        return (
            f"To −∇J it adds β = {number(beta)} times its last direction, which makes p = {vector(-direction.vector)}."
        )
    if not np.isfinite(beta):
        why = "The last gradient was too small to give a β"
    elif beta > 0:
        why = f"With β = {number(beta)}, adding the last direction would not lead downhill"
    else:
        why = f"Polak and Ribière's β comes to {number(beta)}, which is not positive"
    return f"{why}. So it restarts, with β = 0 and p = −∇J."


def _divisor_beats(step: Step) -> list[Beat]:
    assert step.info.direction.divisor is not None
    sides = vector(step.info.direction.divisor)
    return [Beat(Piece.DIVISOR, f"Each axis is divided by the side of its square of past gradients: {sides}.")]


def _sign_beats(step: Step) -> list[Beat]:
    blend = step.info.direction.signed
    assert blend is not None
    signs = vector(np.sign(blend))
    kept = f"Only the sign is kept, {signs}: " + ("each axis" if blend.all() else "an axis that has one")
    return [
        Beat(Piece.SIGN, f"Blended with the memory m, that makes {vector(blend)}. {kept} is pushed by exactly α."),
    ]


VELOCITY = Part(Piece.CARRIED, _carried_beats, "carried −αβv")
"""The direction must have `carried`."""
MEAN_GRADIENT = Part(Piece.CARRIED, _carried_beats, "carried")
LAST_DIRECTION = Part(Piece.CARRIED, lambda step: [Beat(Piece.CARRIED, _conjugate_sentence(step))], "β × last p")
"""The direction must have `carried` and its `share`."""
SQUARED_GRADIENTS = Part(Piece.DIVISOR, _divisor_beats)
"""The direction must have a `divisor`, which is the root of some sum of squared gradients."""
SIGN = Part(Piece.SIGN, _sign_beats)
"""The direction must have `signed`."""
