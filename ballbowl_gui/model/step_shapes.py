"""A step as arrows, spots and lines. They are in θ's own space and units, and start from the ball."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.engine.update import Update, carried_move, decay_move, fresh_move
from ballbowl_gui.maths.linear_algebra import norm
from ballbowl_gui.maths.optimisers.parts import Piece, Step
from ballbowl_gui.maths.optimisers.parts.classical import classical_iterates
from ballbowl_gui.maths.theory.theorem import Extra
from ballbowl_gui.maths.wording import subscript

_RESHAPING = (Piece.DIVISOR, Piece.MODEL, Piece.LEARNED_MODEL, Piece.AXIS, Piece.SIGN)
"""With any of these, −α∇J is no part of the step."""
_GUIDE_SPAN = np.linspace(-0.9, 0.9, 25)
"""How far a guide runs each way from where the ball lands, in steps."""
_JUST_OUTSIDE = 1 + 1e-6
_CORRECTIONS = {"proj": "projection", "prox": "prox"}


class Role(Enum):
    """What an arrow is to the step, which decides its colour."""

    PUSH = auto()
    """It comes from this step's gradient."""
    METHOD = auto()
    """The method's own doing: what it carries over, or picks out."""
    RESTRAINT = auto()
    """Weight decay, a projection or a proximal step."""
    ASIDE = auto()
    """It is only for comparison, and no part of the step."""
    WHOLE = auto()


@dataclass(frozen=True, eq=False)
class Arrow:
    piece: Piece
    """It is drawn once the walk-through reaches this."""
    label: str
    vector: Array
    tail: Array | None = None
    """None is at the ball."""
    unit: Array | None = None
    """If it is not to scale: the vector that is drawn at a fixed length. Those that share one can be compared."""
    role: Role = Role.PUSH

    @property
    def is_aside(self) -> bool:
        return self.role is Role.ASIDE

    @property
    def to_scale(self) -> bool:
        return self.unit is None


class Spot(NamedTuple):
    piece: Piece
    label: str
    offset: Array


class Ring(NamedTuple):
    """A circle on the same scale as an arrow, around its tail."""

    piece: Piece
    label: str
    arrow: Arrow
    radius: float


class Guide(NamedTuple):
    """A dashed line."""

    piece: Piece
    label: str
    offsets: Array
    """As columns."""
    role: Role
    is_on_plot: bool = False
    """Whether the plot shows it already, so that it is wanted only where the step is magnified."""


@dataclass
class Shapes:
    """The arrows that are to scale, and not asides, run head to tail. They add up to the last, which is the step."""

    arrows: list[Arrow] = field(default_factory=list)
    spots: list[Spot] = field(default_factory=list)
    rings: list[Ring] = field(default_factory=list)
    guides: list[Guide] = field(default_factory=list)
    tip: Array | None = None
    """Where the chain has got to."""

    @property
    def is_intricate(self) -> bool:
        """Whether it needs more room than a push and a carried part do."""
        return bool(self.spots) or any(each.role is Role.RESTRAINT for each in self.arrows)

    def chain(self, piece: Piece, label: str, vector: Array, role: Role = Role.PUSH) -> None:
        self.arrows.append(Arrow(piece, label, vector, self.tip, role=role))
        self.tip = vector if self.tip is None else self.tip + vector


def _add_clip(shapes: Shapes, step: Step, clipped: Arrow, size: float) -> None:
    """`clipped` is −size times the clipped gradient."""
    clip, gradient = step.hyperparameters[Extra.CLIP.value], step.info.sampled_gradient
    shapes.rings.append(Ring(Piece.CLIP, "clip circle", clipped, size * clip))
    if norm(gradient) > clip:  # it is what the gradient's own beat speaks of, so it is drawn from then
        shapes.arrows.append(replace(clipped, vector=-size * gradient, role=Role.ASIDE))
        shapes.arrows[shapes.arrows.index(clipped)] = replace(clipped, piece=Piece.CLIP, label="clipped")


def _add_gradient_to_scale(shapes: Shapes, step: Step) -> None:
    info, size, is_sampled = step.info, float(step.info.alpha), bool(step.run.sampling)
    name = "−t∇J" if step.searched else "−α∇J"
    if step.run.optimiser.is_proximal and step.run.problem.penalty.lasso:
        name += "_{smooth}"
    if is_sampled:
        true = -size * step.update.true_gradient
        shapes.arrows.append(Arrow(Piece.TRUE_GRADIENT, f"true {name}", true, shapes.tip, role=Role.ASIDE))
    shapes.chain(Piece.GRADIENT, f"sampled {name}" if is_sampled else name, -size * step.clipped_gradient)
    if step.has(Piece.CLIP):
        _add_clip(shapes, step, shapes.arrows[-1], size)
    if info.decay is not None:
        shapes.chain(Piece.DECAY, "decay", -size * info.decay, Role.RESTRAINT)


def _add_gradient_as_direction(shapes: Shapes, step: Step) -> None:
    gradient, decay = step.clipped_gradient, step.info.decay
    unit = gradient if decay is None or norm(decay) < norm(gradient) else decay
    shapes.arrows.append(Arrow(Piece.GRADIENT, "sampled −∇J" if step.run.sampling else "−∇J", -gradient, unit=unit))
    if step.has(Piece.CLIP):
        _add_clip(shapes, step, shapes.arrows[-1], 1.0)
    if decay is not None:
        shapes.arrows.append(Arrow(Piece.DECAY, "decay", -decay, tail=-gradient, unit=unit, role=Role.RESTRAINT))


def _add_reshaped_gradient(shapes: Shapes, step: Step) -> None:
    """The gradient's direction, and the push that the method makes of it if that is not the whole step."""
    info, true = step.info, step.update.true_gradient
    if step.run.sampling:
        shapes.arrows.append(Arrow(Piece.TRUE_GRADIENT, "true −∇J", -true, unit=true, role=Role.ASIDE))
    is_carried = info.direction.carried is not None and carried_move(info).any()
    if not is_carried or info.raw_gradient is not None:
        _add_gradient_as_direction(shapes, step)
    if is_carried and info.raw_gradient is None:
        shapes.chain(Piece.GRADIENT, "sampled push from ∇J" if step.run.sampling else "push from ∇J", fresh_move(info))
    elif is_carried:
        shapes.chain(Piece.CARRIED, "push from g", fresh_move(info))
    elif step.has(Piece.SIGN):
        shapes.chain(Piece.SIGN, "−α·sign", fresh_move(info))
    elif decay_move(info).any() or step.update.correction.any():
        shapes.chain(Piece.PULL if decay_move(info).any() else Piece.AIM, "push", fresh_move(info))


def _add_axis(shapes: Shapes, step: Step) -> None:
    """The gradient's shadow on the axis whose turn it is."""
    gradient = next(each for each in reversed(shapes.arrows) if not each.to_scale and not each.is_aside)
    if len(step.update.point) > 1:
        shapes.arrows.append(
            Arrow(Piece.AXIS, "along the axis", -step.info.direction.vector, unit=gradient.unit, role=Role.METHOD)
        )


def _add_classical_iterates(shapes: Shapes, step: Step) -> None:
    if iterates := classical_iterates(step):
        if step.k:
            shapes.spots.append(Spot(Piece.CLASSICAL, "classical iterate", iterates.latest))
        shapes.spots.append(Spot(Piece.CARRIED, "next iterate", iterates.following))
        shapes.guides.append(Guide(Piece.CARRIED, "", np.column_stack(iterates), Role.METHOD))


def _add_correction(shapes: Shapes, step: Step, operator: str) -> None:
    """With what the ball lands on, since a magnified step doesn't meet the plot's own axis or edge."""
    update, problem = step.update, step.run.problem
    shapes.spots.append(Spot(Piece.AIM, f"before {_CORRECTIONS[operator]}", update.aim - update.point))
    shapes.chain(Piece.PROX, _CORRECTIONS[operator], update.correction, Role.RESTRAINT)
    if len(update.point) != 2:
        return
    along = _GUIDE_SPAN * max(norm(update.move), norm(update.correction))
    if problem.penalty.constraint and not problem.penalty.constraint.holds(update.landing * _JUST_OUTSIDE):
        (x, y), outside = update.correction / norm(update.correction), update.aim[:, None]
        edge = problem.penalty.constraint.onto_edge(problem.project(outside + np.outer([y, -x], along)))
        shapes.guides.append(
            Guide(Piece.PROX, "magnified edge", edge - update.point[:, None], Role.RESTRAINT, is_on_plot=True)
        )
        return
    for axis in np.flatnonzero((update.landing == 0) & (update.aim != 0)).tolist():
        line = update.move[:, None] + np.outer(np.eye(2)[1 - axis], along)
        shapes.guides.append(Guide(Piece.PROX, f"θ{subscript(axis + 1)} = 0", line, Role.RESTRAINT))


def _direction_only(step: Step) -> Shapes:
    """For a search that has no t, or none yet."""
    shapes, gradient, direction = Shapes(), step.info.gradient, step.info.direction
    is_carried = direction.carried is not None and direction.carried.any()
    # A triangle needs more room than one arrow.
    unit = max(gradient, direction.vector, key=lambda each: float(norm(each))) / 2 if is_carried else gradient
    shapes.arrows.append(Arrow(Piece.GRADIENT, "−∇J", -gradient, unit=unit))
    for part in step.parts:
        if part.piece is Piece.CARRIED and is_carried:
            shapes.arrows.append(
                Arrow(part.piece, part.label, gradient - direction.vector, -gradient, unit, Role.METHOD)
            )
            shapes.arrows.append(Arrow(part.piece, "p", -direction.vector, unit=unit, role=Role.ASIDE))
        elif part.piece is Piece.AXIS:
            _add_axis(shapes, step)
    return shapes


def _parts(step: Step) -> Shapes:
    shapes, update, info = Shapes(), step.update, step.info
    if (lead := update.origin - update.point).any():
        shapes.chain(Piece.LOOK_AHEAD, "look ahead", lead, Role.METHOD)
        shapes.spots.append(Spot(Piece.LOOK_AHEAD, "z", lead))
    carried = carried_move(info) if step.has(Piece.CARRIED) else np.zeros_like(lead)
    is_as_given = np.allclose(fresh_move(info), -info.alpha * info.gradient, rtol=1e-9, atol=1e-9 * abs(carried).max())
    for part in step.parts:
        match part.piece:
            case Piece.GRADIENT if is_as_given and not any(map(step.has, _RESHAPING)):
                _add_gradient_to_scale(shapes, step)
            case Piece.GRADIENT:
                _add_reshaped_gradient(shapes, step)
            case Piece.CLASSICAL:
                _add_classical_iterates(shapes, step)
            case Piece.AXIS:
                _add_axis(shapes, step)
            case Piece.CARRIED if carried.any():
                shapes.chain(part.piece, f"t × {part.label}" if step.searched else part.label, carried, Role.METHOD)
            case Piece.PULL if decay_move(info).any():
                shapes.chain(part.piece, "decay −αλθ", decay_move(info), Role.RESTRAINT)
            case Piece.PROX if update.correction.any():
                _add_correction(shapes, step, part.label)
    return shapes


def shapes_of(update: Update, step: Step | None, knows_size: bool = True) -> Shapes:
    """`step` is None for a method that doesn't tell its steps. Until its search ends, a step's size is not known."""
    shapes = Shapes()
    if step:
        shapes = _direction_only(step) if step.searched and not (knows_size and step.searched.t) else _parts(step)
    shapes.arrows.append(Arrow(Piece.STEP, "step", update.move, role=Role.WHOLE))
    return shapes
