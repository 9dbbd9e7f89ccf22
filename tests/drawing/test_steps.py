"""Searches and learned models, as they are exported."""

import numpy as np
import pytest
from scipy.optimize import rosen, rosen_der, rosen_hess

from ballbowl_gui.drawing.compositor import Compositor
from ballbowl_gui.drawing.context import Moment, RenderOptions
from ballbowl_gui.drawing.figure import Figure
from ballbowl_gui.drawing.surface.step.models import contour_through_ball
from ballbowl_gui.drawing.theme import LIGHT, ball_styles, mixed
from ballbowl_gui.jobs import finish
from ballbowl_gui.maths.analysis.taylor import Slice
from ballbowl_gui.model.simulation import Simulation
from tests.drawing.pictures import Picture, Word, export, shapes_in
from tests.helpers import bowl, result, scene
from tests.model.test_step_parts import numbers

pytestmark = pytest.mark.usefixtures("qapp")
BACKTRACKING = {"method": "gd", "search": "backtracking"}


def words_in(folder, content, **choices):
    return [each.text for each in shapes_in(export(folder / "all.svg", content, **choices)) if isinstance(each, Word)]


def test_the_slice_shows_j_along_the_ray_armijos_line_and_the_trials(tmp_path):
    picture = Picture(tmp_path, scene("rosenbrock", BACKTRACKING, steps=5, show=["slice"]), "slice", step=0)
    theta = np.array([-1.2, 1])
    g = rosen_der(theta)

    def change(t):
        return rosen(theta[:, None] - np.atleast_1d(t) * g[:, None]) - rosen(theta)

    assert picture.miss(picture.longest(LIGHT.ink)[:-1], change) < 1
    assert picture.miss(picture.longest(LIGHT.ball_inks[1], dashed=True), lambda t: -0.1 * t * (g @ g)) < 1
    assert picture.has_ink(LIGHT.warning, 0.5**9, change(0.5**9)[0])
    assert {"8", "9", "10", "11", "trials 1–7 out to t = 1", "t = 0.000977, found in 11 trials"} <= set(picture.words)


def test_the_plot_marks_each_trial_where_it_was_made(tmp_path):
    content = scene(bowl(4, 1), BACKTRACKING | {"alpha": 0.6}, start=[1, 0.5], show=["arrows"])
    picture = Picture(tmp_path, content, "surface", step=0)
    assert picture.has_ink(LIGHT.warning, 1 - 0.6 * 4, 0.5 - 0.6 * 0.5)
    assert "Arrows to scale" in picture.words


def test_bfgs_ellipse_is_a_contour_of_its_model_and_the_dashed_one_of_the_hessians(tmp_path):
    content, k = scene("rosenbrock", "bfgs", steps=40, show=["arrows"]), 28
    picture = Picture(tmp_path, content, "surface", step=k)
    update = Simulation(content).finish().results()[0].outcome.run.update(k)
    (magnification,) = numbers(next(each for each in picture.words if each.startswith("Arrows")))
    gradient, B = rosen_der(update.point), update.info.direction.model
    pale = mixed(ball_styles(content, LIGHT)[0].colour, LIGHT.paper, 0.3)
    for points, hessian in (
        (picture.longest(pale, dashed=False), np.linalg.inv(B)),
        (picture.longest(LIGHT.ink, dashed=True), rosen_hess(update.point)),
    ):
        d = (np.column_stack([picture.x.value(points[:, 0]), picture.y.value(points[:, 1])]) - update.point).T
        d /= magnification
        heights = gradient @ d + np.einsum("in,ij,jn->n", d, hessian, d) / 2
        assert magnification > 1 and abs(heights).max() < 0.02 * (gradient @ B @ gradient)


@pytest.mark.parametrize("curvatures", [(1, 2500), (-3, 40), (-2, -1)])
def test_a_contour_through_the_ball_is_level_whatever_the_curvatures(curvatures):
    axes, gradient = np.array([[0.6, -0.8], [0.8, 0.6]]), np.array([1.0, -2.0])
    hessian = axes * curvatures @ axes.T
    d = contour_through_ball(gradient, np.array(curvatures, float), axes)
    is_break = np.isnan(d[0])
    assert is_break.sum() == (2 if np.prod(curvatures) < 0 else 0)
    assert (-2 * gradient @ d)[~is_break] == pytest.approx(np.einsum("in,ij,jn->n", d, hessian, d)[~is_break])


def test_the_card_lists_bfgs_error_ratios_up_to_the_step_shown(tmp_path):
    content = scene("rosenbrock", "bfgs", "cg", steps=40, show=["arrows"])
    errors = np.linalg.norm(Simulation(content).finish().results()[0].outcome.points - 1, axis=1)
    words = words_in(tmp_path, content, step=28)
    assert f"{errors[29] / errors[28]:.2g}" in words and "model, step 28" in words
    assert any(each.endswith(f"{errors[28] / errors[27]:.2g}") for each in words)
    assert "distance e" in words and "distance e" not in words_in(tmp_path, scene("rosenbrock", "cg", steps=9))


def test_a_ball_that_has_arrived_keeps_its_last_search_and_model(tmp_path):
    words = words_in(tmp_path, scene(bowl(), {"method": "bfgs", "search": "exact"}, show=["arrows", "slice"]))
    assert {"Change in J along the ray, step 1", "model, step 1"} <= set(words)


@pytest.mark.parametrize(
    ("surface", "ball", "start"),
    [
        ("saddle", "bfgs", [1, 0.1]),
        ({"formula": "x + y"}, "cg", [0, 0]),
        ({"formula": "x - log(x)"}, {"method": "bfgs", "alpha": 1e6}, [4, 0]),
        ({"formula": "abs(x) + 3abs(y)"}, BACKTRACKING | {"shrink": 0.99}, [1, 0]),
        ({**bowl(), "constraint": {"box": 2}}, "bfgs", [1, 1]),
        ({**bowl(), "lasso": 1, "constraint": {"diamond": 0.2}}, {"method": "fista", "clip": 1e-9}, [1, 1]),
        (bowl(), "coordinate", [0, 1]),
    ],
)
@pytest.mark.parametrize("view", ["slice", "3d"])
def test_every_beat_of_an_awkward_step_can_be_drawn(surface, ball, start, view):
    simulation = Simulation(scene(surface, ball, start=start, steps=3, show=["arrows", view])).finish()
    figure, compositor = (
        Figure(simulation, RenderOptions(900, 520, in_walkthrough=True)),
        Compositor(450, 260, 0.5, "#fff"),
    )
    pictures = []
    for beat in range(max(1, len(simulation.results()[0].beats(0)))):
        compositor.show(finish(figure.finished_marks(Moment(0, beat))))
        pictures.append(bytes(compositor.frame.constBits()))
    assert len(set(pictures)) == len(pictures)


@pytest.mark.parametrize(
    ("keys", "ball"),
    [
        ({}, {"method": "gd", "clip": 1, "weight_decay": 2}),
        ({}, "fista"),
        ({"lasso": 0.3}, {"method": "gd", "alpha": 0.1}),
    ],
)
def test_the_taylor_slices_tangent_is_js_own_whatever_gradient_the_ball_used(keys, ball):
    run = result(bowl(10, 1, 30) | keys, ball, start=[0, 1]).outcome.run
    for k in (0, 3):
        line = Slice.along(run.problem, run.update(k))
        assert line.slope == pytest.approx(line.change(1e-7) / 1e-7, rel=1e-4)
