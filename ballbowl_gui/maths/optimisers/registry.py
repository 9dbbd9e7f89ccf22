"""Every method that a ball can name."""

from typing import Any

from ballbowl_gui.maths.optimisers.adagrad import AdaGrad
from ballbowl_gui.maths.optimisers.adam import Adam
from ballbowl_gui.maths.optimisers.adamw import AdamW
from ballbowl_gui.maths.optimisers.bfgs import BFGS
from ballbowl_gui.maths.optimisers.conjugate_gradient import ConjugateGradient
from ballbowl_gui.maths.optimisers.coordinate import CoordinateDescent
from ballbowl_gui.maths.optimisers.fista import FISTA
from ballbowl_gui.maths.optimisers.gradient_descent import GradientDescent, StochasticGradientDescent
from ballbowl_gui.maths.optimisers.lion import Lion
from ballbowl_gui.maths.optimisers.method import Method
from ballbowl_gui.maths.optimisers.momentum import Momentum
from ballbowl_gui.maths.optimisers.nesterov import Nesterov
from ballbowl_gui.maths.optimisers.newton import Newton
from ballbowl_gui.maths.optimisers.rmsprop import RMSProp

BUILT_IN: tuple[Method[Any], ...] = (
    GradientDescent(),
    Momentum(),
    Nesterov(),
    AdaGrad(),
    RMSProp(),
    Adam(),
    StochasticGradientDescent(),
    Newton(),
    CoordinateDescent(),
    ConjugateGradient(),
    BFGS(),
    FISTA(),
    AdamW(),
    Lion(),
)
"""In the order of the colours, and of the Add menu within each family."""
RESERVED_NAMES = tuple(method.name for method in BUILT_IN[:8])
"""Writing one of the others is a common exercise, so a user's optimiser may take its name, and then its place."""

METHODS: dict[str, Method[Any]] = {method.name: method for method in BUILT_IN}
"""The built-in ones, and then those that the user has loaded."""
