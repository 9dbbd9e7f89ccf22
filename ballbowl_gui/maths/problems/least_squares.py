"""Linear regression."""

import numpy as np

from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.problems.quadratic import Quadratic
from ballbowl_gui.maths.problems.regression import OBSERVED, SCORE, Loss, Regression, domain_around


class LeastSquares(Quadratic, Regression):
    """The loss is half the squared residual. Its mean is a quadratic, so a full gradient takes no pass over rows."""

    def __init__(self, inputs: Array, targets: Array) -> None:
        Regression.__init__(self, inputs, targets, Loss((SCORE - OBSERVED) ** 2 * 0.5))
        scales = np.sqrt((inputs**2).mean(axis=1))
        best = np.linalg.lstsq(inputs.T / scales, targets)[0] / scales
        lowest = float(np.mean((best @ inputs - targets) ** 2) / 2)
        domain = domain_around(best, self.moments, usual_score=float(np.sqrt(np.mean(targets**2))) or 1.0)
        Quadratic.__init__(self, self.moments, best, lowest, domain)

    def predict(self, scores: Array) -> Array:
        return scores

    @property
    def safe_alpha(self) -> float:
        squared_lengths = (self.inputs**2).sum(axis=0)
        curvature_of_a_row = (squared_lengths**2).mean() / squared_lengths.mean()
        return float(0.5 / max(self.function_class.smoothness or 1.0, curvature_of_a_row / 2))
