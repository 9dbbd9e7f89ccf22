"""The named parts of a step. A method lists those of its direction, and `anatomy.py` adds those of its settings.

Only the parts that a ball has are drawn as arrows and told.
"""

from ballbowl_gui.maths.optimisers.parts.classical import CLASSICAL_ITERATE, OVERSHOOT
from ballbowl_gui.maths.optimisers.parts.gradient import GRADIENT, LOOK_AHEAD, ONE_AXIS
from ballbowl_gui.maths.optimisers.parts.memory import LAST_DIRECTION, MEAN_GRADIENT, SIGN, SQUARED_GRADIENTS, VELOCITY
from ballbowl_gui.maths.optimisers.parts.model import LEARNED_MODEL, QUADRATIC_MODEL
from ballbowl_gui.maths.optimisers.parts.part import Beat, Part, Piece, Step
from ballbowl_gui.maths.optimisers.parts.prox import PROJECTION, SHRINKING
from ballbowl_gui.maths.optimisers.parts.search import SEARCH
from ballbowl_gui.maths.optimisers.parts.tricks import CLIP, DECOUPLED_DECAY, SCHEDULE, WEIGHT_DECAY

__all__ = [
    "CLASSICAL_ITERATE",
    "CLIP",
    "DECOUPLED_DECAY",
    "GRADIENT",
    "LAST_DIRECTION",
    "LEARNED_MODEL",
    "LOOK_AHEAD",
    "MEAN_GRADIENT",
    "ONE_AXIS",
    "OVERSHOOT",
    "PROJECTION",
    "QUADRATIC_MODEL",
    "SCHEDULE",
    "SEARCH",
    "SHRINKING",
    "SIGN",
    "SQUARED_GRADIENTS",
    "VELOCITY",
    "WEIGHT_DECAY",
    "Beat",
    "Part",
    "Piece",
    "Step",
]
