"""Gets a scene ready to run or to save."""

from dataclasses import replace

from ballbowl_gui.errors import InputError, place
from ballbowl_gui.jobs import Work, finish
from ballbowl_gui.maths.engine.search.line_search import Search
from ballbowl_gui.maths.engine.step_rules import Decay
from ballbowl_gui.maths.optimisers import step_sizes
from ballbowl_gui.model.ball import NOISE, Ball
from ballbowl_gui.model.hyperparameters import asks_for_optimal, config_of, has_effect, optimal_values, resolved
from ballbowl_gui.model.numbers import OPTIMAL, TUNED
from ballbowl_gui.model.scene import Scene, View
from ballbowl_gui.model.typed import Typed


def preparing(scene: Scene) -> Work[None]:
    """Builds the scene's landscape and default step sizes, so that no later use of the scene has to wait for them."""
    landscape = yield from scene.surface.building()
    if isinstance(scene.surface, Typed):
        for method in (ball.declaration for ball in scene.balls):
            if method.alpha_unit:
                yield from step_sizes.finding_alpha(landscape, method)


def _check_ball(ball: Ball, scene: Scene) -> None:
    for parameter in ball.parameters:
        given = ball.given_value(parameter.name)
        if given == OPTIMAL:
            resolved(parameter, ball, scene)
        if parameter is NOISE and given is not None and scene.problem.has_data:
            raise InputError("noise: on data the noise comes from the batch's rows, so it can't be set")
    if conflict := config_of(ball, scene).method.conflict():
        raise InputError(conflict)
    if ball.schedule is not Decay.CONSTANT and not ball.declaration.step_rule:
        chooser = ball.method if ball.declaration.search is Search.NONE else "a ball with a line search"
        raise InputError(f"schedule: {chooser} chooses its own steps, so it can't have one")


def check(scene: Scene) -> None:
    """Raises if the scene can't run."""
    with place("surface"):
        finish(scene.surface.building())
    for number, ball in enumerate(scene.balls, 1):
        with place(f"ball {number}"):
            _check_ball(ball, scene)


def adapted(scene: Scene) -> Scene:
    """After a change of surface: lets go of any setting that the new one has no place for."""
    problem = finish(scene.surface.building()).problem

    def fitted(ball: Ball) -> Ball:
        for name, given in ball.given:
            if given == OPTIMAL and name not in optimal_values(ball, problem):
                ball = ball.with_value(name, TUNED)
        return ball.with_value(NOISE.name, None) if problem.has_data and ball.declaration.takes_batches else ball

    shows_fit = View.FIT in scene.show and problem.has_data
    return replace(scene.showing(View.FIT, shows_fit), balls=tuple(map(fitted, scene.balls)))


def _spelled_out_ball(ball: Ball, scene: Scene) -> Ball:
    search = ball.declaration.search
    complete = ball if search is Search.NONE else replace(ball, search=search)
    for parameter in ball.parameters:
        if asks_for_optimal(ball, parameter.name, scene.problem):
            complete = complete.with_value(parameter.name, OPTIMAL)
        elif parameter.optional:
            continue
        elif ball.given_value(parameter.name) in (None, TUNED) and has_effect(parameter, ball, scene):
            complete = complete.with_value(parameter.name, resolved(parameter, ball, scene))
    return complete


def spelled_out(scene: Scene) -> Scene:
    """The same scene with nothing left to a default, so that a later release can't change it."""
    return replace(
        scene,
        surface=scene.surface.spelled_out(),
        balls=tuple(_spelled_out_ball(ball, scene) for ball in scene.balls),
        start=scene.common_start,
        steps=scene.horizon,
        speed=float(scene.pace),
        view=scene.region,
        equal_scales=scene.has_equal_scales,
    )
