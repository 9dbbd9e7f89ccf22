from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PIL import Image

from ballbowl_gui.drawing.compositor import Compositor
from ballbowl_gui.drawing.context import Moment, RenderOptions
from ballbowl_gui.drawing.figure import Figure
from ballbowl_gui.drawing.inline_maths import latex_in
from ballbowl_gui.drawing.panels.results import row_of
from ballbowl_gui.drawing.paragraph import paragraph
from ballbowl_gui.drawing.strokes import clipped
from ballbowl_gui.drawing.theme import LIGHT, ball_styles
from ballbowl_gui.drawing.typeset import typeset
from ballbowl_gui.jobs import finish
from ballbowl_gui.maths.optimisers.anatomy import step_of
from ballbowl_gui.maths.optimisers.registry import METHODS
from ballbowl_gui.model.notation import notated
from ballbowl_gui.model.scene import VIEWS, opening_scene
from ballbowl_gui.model.simulation import Simulation
from ballbowl_gui.model.step_shapes import shapes_of
from ballbowl_gui.model.walkthrough import Told
from tests.helpers import PENGUINS, SPAM, bowl, result, scene

pytestmark = pytest.mark.usefixtures("qapp")


def drawn(content, step=None):
    figure = Figure(Simulation(content), RenderOptions(1000, 580))
    marks = finish(figure.finished_marks(Moment(content.horizon if step is None else step)))
    compositor = Compositor(1000, 580, 1, LIGHT.paper)
    compositor.show(marks)
    return figure, marks, np.array(Image.fromqimage(compositor.frame))


def has_colour(pixels, colour):
    return (pixels == tuple(bytes.fromhex(colour[1:]))).all(axis=-1)


def arrows_of(ball, k):
    run = ball.outcome.run
    return {each.piece: each for each in shapes_of(run.update(k), step_of(ball.config.method, run, k)).arrows}


@pytest.mark.parametrize("method", METHODS)
def test_the_arrows_sum_to_the_step_taken(method):
    ball = result("rosenbrock", method, steps=9)
    run, arrows = ball.outcome.run, arrows_of(ball, 3)
    taken = run.points[4] - run.points[3]
    assert arrows["step"].vector == pytest.approx(taken)
    last = arrows.get("pull") or arrows.get("carried", arrows["gradient"])
    if last.to_scale:
        assert (0 if last.tail is None else last.tail) + last.vector == pytest.approx(taken)
    else:
        assert last.vector == pytest.approx(-run.problem.gradient(run.points[3]))


@pytest.mark.parametrize("step", [1, 4, 11])
def test_adams_arrows_and_narration_follow_its_moments(step):
    alpha, beta1, beta2 = 0.2, 0.8, 0.95
    theta, mean, mean_square = np.array([0.5, -3.0]), 0, 0
    for k in range(1, step + 2):
        gradient, earlier = np.array([10, 1]) * theta, beta1 * mean
        mean, mean_square = earlier + (1 - beta1) * gradient, beta2 * mean_square + (1 - beta2) * gradient**2
        divisor = np.sqrt(mean_square / (1 - beta2**k)) + 1e-8
        scale = -alpha / (1 - beta1**k) / divisor
        theta = theta + scale * mean
    carried, push = scale * earlier, scale * (1 - beta1) * gradient

    ball = result(bowl(10, 1), {"method": "adam", "alpha": alpha, "beta1": beta1, "beta2": beta2}, start=[0.5, -3])
    arrows = arrows_of(ball, step)
    assert arrows["gradient"].vector == pytest.approx(push) and arrows["carried"].tail == pytest.approx(push)
    assert arrows["carried"].vector == pytest.approx(carried)
    told = {beat.piece: beat.sentence.replace("−", "-") for beat in ball.beats(step)}
    assert "carry over ({:.2g}, {:.2g})".format(*carried) in told["carried"]
    assert ("cancels" in told["carried"]) == (carried * push < 0).any()
    assert "({:.3g}, {:.3g})".format(*divisor) in told["divisor"]


def test_a_ball_is_drawn_where_it_is_and_glides_between_iterates():
    figure, _, pixels = drawn(scene(bowl(), {"method": "gd", "alpha": "2/11"}), 0.5)
    x, y = figure.surface.view.project(1 / 11, 10 / 11)
    assert has_colour(pixels[round(y) - 3 : round(y) + 3, round(x) - 3 : round(x) + 3], LIGHT.balls[0]).all()


def test_coinciding_balls_all_show():
    content = scene(bowl(1, 1), *({"method": "newton"} for _ in range(6)), start=[0, 0])
    figure, _, pixels = drawn(content)
    x, y = map(round, figure.surface.view.project(0, 0))
    assert all(
        has_colour(pixels[y - 25 : y + 25, x - 25 : x + 25], style.colour).sum() > 8
        for style in ball_styles(content, LIGHT)
    )


@pytest.mark.parametrize("step", [0, 1.5, 7, 60])
def test_names_keep_clear_of_each_other(step):
    figure, marks, _ = drawn(opening_scene(), step)
    names = [mark.box for mark in marks if mark.movable and mark.key[0] == "tag" and mark.key[3]]
    assert len(names) == 6 and not any(a.overlap(b) for a, b in combinations(names, 2))
    assert all(figure.surface.view.box.holds(*box.centre) for box in names)


def test_a_diverging_ball_neither_floods_the_plot_nor_squashes_the_others():
    figure, marks, pixels = drawn(scene(bowl(), "momentum", {"method": "gd", "alpha": 3}))
    assert figure.panels["distance"].axes.y.high < 1e3 and has_colour(pixels, LIGHT.balls[0]).mean() < 0.02
    assert any(mark.movable and getattr(mark.key[0], "shape", "") == "pointer" for mark in marks)


def test_nor_does_one_that_falls_for_ever_squash_the_cost():
    assert drawn(scene({"formula": "x^2 - y^2"}, "gd", "adagrad"))[0].panels["value"].axes.y.low > -20


def test_the_axes_hold_still_during_a_run():
    first, last = (drawn(opening_scene(), step)[0].panels["gap"].axes for step in (0, 60))
    assert first == last


def test_curves_end_at_the_rounding_floor():
    axes = drawn(scene("double-well", {"method": "gd", "alpha": 0.3}))[0].panels["gap"].axes
    assert 1e-17 < axes.y.low < 1e-14


def test_undefined_ground_is_hatched():
    figure, _, pixels = drawn(scene({"formula": "sqrt(x) + y^2"}), 0)
    x, y = map(round, figure.surface.view.project(-1, -1))
    patch = pixels[y : y + 20, x : x + 20]
    assert 0.3 < has_colour(patch, LIGHT.paper).mean() < 0.95


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("surface", ["rosenbrock", {"formula": "|x-1|"}, PENGUINS, SPAM], ids=str)
def test_every_view_draws_on_every_kind_of_surface_without_overlap(view, surface):
    plain = scene(surface, "momentum", "sgd", steps=8, swarm=200)
    if view == "fit" and plain.landscape.problem.rows == 1:
        plain = scene(PENGUINS | {"features": ["bill_length_mm", "bill_depth_mm"], "intercept": False}, steps=8)
    figure, _, pixels = drawn(plain.showing(view), 3)
    assert (pixels != drawn(plain, 3)[2]).any()
    assert not any(a.box.overlap(b.box) for a, b in combinations(figure.panels.values(), 2))


def test_the_results_table():
    content = scene(PENGUINS | {"standardize": True}, {"method": "gd", "alpha": 0.5}, "newton", results=True)
    figure, _, _ = drawn(content)
    gd, newton = (row_of(ball, 0.01) for ball in figure.panels["results"].context.visible_balls)
    assert gd == ["15", f"{15 * 342:,}", "0", "0.25", "0.25", "converged in 32 steps"]
    assert newton[:2] == ["1", f"{3 * 342:,}"]


def test_hiding_every_ball_still_draws():
    content = opening_scene()
    _, _, pixels = drawn(replace(content, balls=tuple(replace(ball, hidden=True) for ball in content.balls)))
    assert not has_colour(pixels, LIGHT.balls[1]).any()


def test_24_balls_each_look_different():
    assert len(set(ball_styles(scene("bowl", *["gd"] * 24), LIGHT))) == 24


@pytest.mark.parametrize(
    ("text", "formulas"),
    [("so $x^2$ and $\\beta$.", 2), ("$5 or $6", 0), ("$\\frac{$ <b>", 0), ("$\\def\\a{\\a\\a}\\a$", 0)],
)
def test_only_good_maths_in_a_caption_is_typeset(text, formulas):
    for latex in latex_in(text):
        typeset(latex, "#000000")
    (line,) = paragraph(text, 15, "#000000", 500, 3, maths=True).lines
    assert sum(not isinstance(piece, str) for piece in line) == formulas
    assert formulas or line == (text,)


def test_notation_changes_symbols_and_not_words():
    assert (
        notated("J(θ) takes k steps of α, (1 + ck)·2^{k}; kink", "x") == "f(x) takes t steps of η, (1 + ct)·2^{t}; kink"
    )


def test_segments_are_cut_at_the_edge():
    segments = np.array([[0.5, 0.5, 1e8, 0.5], [-1, -1, 2, 2], [2, 0, 3, 1], [0.2, 0.2, np.nan, 0], [0, 0, 0, 1]])
    cut, kept = clipped(segments, (0, 0), (1, 1))
    assert kept.tolist() == [0, 1, 4] and cut == pytest.approx(
        np.array([[0.5, 0.5, 1, 0.5], [0, 0, 1, 1], [0, 0, 0, 1]])
    )


def test_arrows_do_not_magnify_rounding_error():
    content = scene({"formula": "3.14(x-3)^2 + (y+1)^2"}, {"method": "gd", "alpha": "optimal"}, show=["arrows"])
    figure = Figure(Simulation(content).finish(), RenderOptions(1000, 580))
    figure.marks(Moment(0))
    assert figure.surface._arrows(Moment(20), Told()) and not figure.surface._arrows(Moment(105), Told())
