"""A learned model's curvatures against J's own."""

from typing import NamedTuple

import numpy as np

from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.linear_algebra import SINGULAR, eigen
from ballbowl_gui.maths.wording import number


class Curvatures(NamedTuple):
    """In coordinates stretched so that J's curvatures are all ±1, where its ellipse, if it has one, is a circle."""

    signs: Array
    """J's curvatures, least first."""
    radii: Array
    """The model's ellipse is where this matrix takes the unit circle. Both are empty if J is flat or undefined."""

    @property
    def has_ellipse(self) -> bool:
        return bool(len(self.signs) and (self.signs > 0).all())

    @property
    def ratios(self) -> str:
        """The least and the greatest, over all directions, of the model's curvature divided by J's."""
        ratios = np.sort(np.linalg.norm(self.radii, axis=0) ** -2.0)
        return " to ".join(dict.fromkeys(number(ratio, 2 if ratio < 1 else 3) for ratio in ratios[[0, -1]]))

    @property
    def fault(self) -> str:
        """Why there is no ellipse to compare with."""
        return "J curves down here" if len(self.signs) else "J's Hessian is singular"

    @property
    def sentence(self) -> str:
        if self.has_ellipse:
            return f"Its curvature is {self.ratios} times J's."
        if len(self.signs):
            return "It always curves up, though here J curves down" + (" one way." if self.signs[-1] > 0 else ".")
        return "J's own Hessian is singular or undefined here."


def compared_curvatures(inverse_model: Array, hessian: Array) -> Curvatures:
    values, vectors = eigen(hessian)
    if not (abs(values).min() > SINGULAR * abs(values).max() and np.isfinite(inverse_model).all()):
        return Curvatures(np.empty(0), np.empty((0, 0)))
    # Each axis is turned to point the same way from step to step, or the picture would flip.
    stretch = vectors * np.where(vectors[0] < 0, -1, 1) * np.sqrt(abs(values))
    squares, axes = eigen(stretch.T @ inverse_model @ stretch)
    return Curvatures(np.sign(values), axes * np.sqrt(np.maximum(squares, 0)))
