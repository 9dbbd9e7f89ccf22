"""The contours of the quadratic model that a step aims by."""

import numpy as np
from PySide6.QtGui import QPainter, QPen

from ballbowl_gui.drawing.context import RenderContext
from ballbowl_gui.drawing.strokes import dashed, draw_segments, draw_smoothly, pen
from ballbowl_gui.drawing.surface.contours import Contours
from ballbowl_gui.drawing.surface.step.lens import Lens
from ballbowl_gui.drawing.theme import mixed, translucent
from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.linear_algebra import eigen
from ballbowl_gui.maths.optimisers.parts import Step
from ballbowl_gui.maths.optimisers.parts.model import model_hessian

TRUE_DASHES = (6, 4)
_ANGLES = np.linspace(0, np.pi, 361)


def learned_pen(context: RenderContext) -> QPen:
    """Wide and pale, so that the true curve's dashes still read when they lie on it."""
    return pen(mixed(context.selected.style.colour, context.theme.paper, 0.3), 4.2, flat=True)


def draw_hessian_model(painter: QPainter, context: RenderContext, lens: Lens, step: Step) -> None:
    """Several contours, of which one runs through the ball. They are magnified only along with a search's trials."""
    view, plane, (x, y), info = lens.view, lens.plane, lens.point, step.info
    magnification = lens.magnification if step.searched else 1.0
    gx, gy = plane.components(info.gradient)
    (xx, xy), (_, yy) = plane.restrict(model_hessian(step))
    xs, ys = view.region.axes(121)
    dx, dy = (xs[None, :] - x) / magnification, (ys[:, None] - y) / magnification
    model = gx * dx + gy * dy + (xx * dx * dx + 2 * xy * dx * dy + yy * dy * dy) / 2
    drop = info.gradient @ info.direction.vector / 2
    if np.isfinite(drop) and np.isfinite(model).all():
        levels = np.unique(drop * (np.array([0.25, 0.5, 0.75, 1, 1.25]) ** 2 - 1))
        pieces, _, hidden = view.project_segments(Contours(xs, ys, model, levels).segments)
        draw_segments(painter, pieces[~hidden], pen(translucent(context.selected.style.colour, 0.55), 1.5, flat=True))


def contour_through_ball(gradient: Array, curvatures: Array, axes: Array) -> Array:
    """Offsets d, as columns, at which g·d + d·Hd/2 = 0, given H's eigenvalues and eigenvectors.

    Each line through the ball meets it once more. A column of NaN parts a hyperbola's branches.
    """
    stretch = axes / np.sqrt(abs(curvatures))
    slopes = gradient @ stretch
    angles = _ANGLES + np.arctan2(slopes[0], -slopes[1])  # from the tangent round to the tangent
    units = np.array([np.cos(angles), np.sin(angles)])
    bends = np.sign(curvatures) @ units**2
    is_at_break = np.append(bends[1:] * bends[:-1] <= 0, False)
    return stretch @ units * np.where(is_at_break, np.nan, -2 * (slopes @ units) / bends)


def draw_learned_model(painter: QPainter, context: RenderContext, lens: Lens, step: Step) -> None:
    """Its ellipse through the ball, and the true Hessian's curve, dashed. On a line neither is a curve."""
    B, gradient = step.info.direction.model, step.info.gradient
    assert B is not None
    if len(gradient) != 2:
        return
    inverses, axes = eigen(B)
    learned = lens.curve(contour_through_ball(gradient, 1 / inverses, axes))
    true = lens.curve(contour_through_ball(gradient, *eigen(step.run.problem.hessian(step.update.point))))
    draw_smoothly(painter, learned, learned_pen(context))
    draw_segments(painter, dashed(true, *TRUE_DASHES), pen(context.theme.ink, 1.7, flat=True))
