"""Ballbowl: optimisers roll over a surface, beside their theoretical rates.

import ballbowl_gui as bb

scene = bb.scene(surface="rosenbrock", balls=["gd", "adam"])
scene.run().balls[0].points
scene.export("race.gif")
scene.show()
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "1.3.0"
# `open` is left out, so that `import *` doesn't hide Python's own.
__all__ = ["BallTrace", "InputError", "Lesson", "Problem", "Scene", "Trace", "optimiser", "scene"]

_MODULE_OF = {
    "scene": "api.scenes",
    "Scene": "api.scenes",
    "open": "api.lessons",
    "Lesson": "api.lessons",
    "optimiser": "api.optimisers",
    "Problem": "maths.optimisers.user.method",
    "Trace": "model.trace",
    "BallTrace": "model.trace",
    "InputError": "errors",
}
"""Each is imported when it is first used, as the command line imports this package and needs none of them."""

if TYPE_CHECKING:
    from ballbowl_gui.api.lessons import Lesson
    from ballbowl_gui.api.lessons import open as open
    from ballbowl_gui.api.optimisers import optimiser
    from ballbowl_gui.api.scenes import Scene, scene
    from ballbowl_gui.errors import InputError
    from ballbowl_gui.maths.optimisers.user.method import Problem
    from ballbowl_gui.model.trace import BallTrace, Trace
else:

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            hint = "; it is spelt optimiser" if name == "optimizer" else ""
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}{hint}")
        return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)

    def __dir__() -> list[str]:
        return [*_MODULE_OF, "__version__"]
