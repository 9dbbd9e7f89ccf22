"""Surfaces, optimisers and theory. Everything here takes one point or an array of points alike."""

import numpy as np

# Overflow and 0/0 are outcomes that the engine reads from the numbers, not events to warn about.
np.seterr(all="ignore")
