"""Clipping, weight decay and schedules."""

from ballbowl_gui.maths.engine.step_rules import Decay, Schedule
from ballbowl_gui.maths.engine.update import decay_move
from ballbowl_gui.maths.linear_algebra import norm
from ballbowl_gui.maths.optimisers.parts.part import Beat, Part, Piece, Step
from ballbowl_gui.maths.theory.theorem import Extra
from ballbowl_gui.maths.wording import number, number_beside, vector


def _clip_beats(step: Step) -> list[Beat]:
    length, clip = float(norm(step.info.sampled_gradient)), step.hyperparameters[Extra.CLIP.value]
    its_length, limit = f"Its length is {number_beside(length, clip)}", f"c = {number_beside(clip, length)}"
    if length > clip:
        shortened = f"so the clip shortens it to {vector(step.clipped_gradient)}. Its direction is kept"
        return [Beat(Piece.CLIP, f"{its_length}, over {limit}, {shortened}.")]
    return [Beat(Piece.CLIP, f"{its_length}, within {limit}, so the clip leaves it alone.")]


def _decay_beats(step: Step) -> list[Beat]:
    strength, point = step.hyperparameters[Extra.WEIGHT_DECAY.value], "θ" if step.info.look_ahead is None else "z"
    assert step.info.decay is not None
    added = f"Weight decay adds {number(strength)}·{point} = {vector(step.info.decay)} to the gradient"
    return [Beat(Piece.DECAY, f"{added}, which makes it {vector(step.info.gradient)}: a pull towards 0.")]


def _pull_beats(step: Step) -> list[Beat]:
    if not step.hyperparameters.get(Extra.WEIGHT_DECAY.value):
        return []
    pull = f"Weight decay pulls the ball straight towards 0, by −αλθ = {vector(decay_move(step.info))}"
    return [Beat(Piece.PULL, f"{pull}. Being decoupled, it bypasses the memory.")]


def _schedule_beats(step: Step) -> list[Beat]:
    schedule, alpha = step.run.optimiser.step_rule, number(step.hyperparameters["alpha"])
    assert isinstance(schedule, Schedule)
    decayed = schedule.decay.factor(step.k / schedule.delay)
    by_decay, by_warm_up = number_beside(decayed, 1), f"{step.k + 1:,}/{schedule.warmup:,}"
    if schedule.is_warming_up(step.k):
        sentence = f"The warm-up multiplies α = {alpha} by {by_warm_up} at this step"
        sentence += "." if decayed == 1 else f", and the schedule by {by_decay}."
    elif schedule.decay is Decay.CONSTANT:
        sentence = f"The warm-up is over, so α has its full size, {alpha}."
    elif decayed == 1:
        sentence = f"The schedule still leaves α at its full size, {alpha}."
    else:
        sentence = f"The schedule multiplies α = {alpha} by {by_decay} at this step."
    return [Beat(Piece.SCHEDULE, sentence)]


CLIP = Part(Piece.CLIP, _clip_beats)
WEIGHT_DECAY = Part(Piece.DECAY, _decay_beats)
DECOUPLED_DECAY = Part(Piece.PULL, _pull_beats)
"""The direction must have a `decay`."""
SCHEDULE = Part(Piece.SCHEDULE, _schedule_beats)
