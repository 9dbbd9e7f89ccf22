"""Turns a user's optimiser into a recorded ball and back, and adds recorded balls from other tools."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ballbowl_gui.jobs import Work
from ballbowl_gui.maths.arrays import FrozenArray
from ballbowl_gui.maths.engine.run import Run
from ballbowl_gui.maths.engine.stops import Status
from ballbowl_gui.maths.optimisers.config import RunConfig
from ballbowl_gui.maths.optimisers.recorded import RECORDED, RecordedFrom
from ballbowl_gui.maths.optimisers.user.loading import user_methods
from ballbowl_gui.maths.optimisers.user.method import UserMethod
from ballbowl_gui.model.ball import BATCH, NOISE, Ball
from ballbowl_gui.model.edits import with_ball_added
from ballbowl_gui.model.hyperparameters import config_of
from ballbowl_gui.model.labels import labels_of
from ballbowl_gui.model.notation import Notation
from ballbowl_gui.model.scene import CLEARANCE, Scene
from ballbowl_gui.model.simulation import run_for

if TYPE_CHECKING:  # the table reader is slow to import, and start-up doesn't need it
    from ballbowl_gui.model.iterates import Iterates


def runs_users_code(scene: Scene) -> bool:
    return any(isinstance(ball.declaration, UserMethod) for ball in scene.balls)


def _origin(config: RunConfig, run: Run) -> RecordedFrom:
    values = config.method.hyperparameter_values
    if config.sampling:
        values[BATCH.name] = config.sampling.batch
        if not run.problem.has_data:
            values[NOISE.name] = config.sampling.noise
    is_stuck = run.stop and run.stop.status is Status.STUCK
    return RecordedFrom(config.method.name, tuple(values.items()), run.stop.sentence if run.stop and is_stuck else "")


def recording(scene: Scene) -> Work[Scene]:
    """The scene with each of the user's optimisers replaced by its path, so that it opens without their code."""
    configs = [config_of(ball, scene) for ball in scene.balls]
    balls = []
    for ball, config, label in zip(scene.balls, configs, labels_of(scene, configs, Notation.THETA), strict=True):
        if not isinstance(config.method, UserMethod):
            balls.append(ball)
            continue
        run = run_for(scene.problem, config, scene.horizon)
        while not run.done:
            run.extend()
            yield run.last / scene.horizon
        points = run.points_taken
        recorded = Ball(
            RECORDED,
            label="" if label == config.method.title else label,
            start=ball.start,
            average=ball.average,
            hidden=ball.hidden,
            points=FrozenArray.of(points),
            evaluations=FrozenArray.of(run.evaluations.at(np.arange(len(points)))),
            recorded_from=_origin(config, run),
        )
        balls.append(recorded)
    return replace(scene, balls=tuple(balls))


def can_run_again(ball: Ball) -> bool:
    """Whether it was recorded from an optimiser that the user has loaded."""
    return ball.recorded_from is not None and ball.recorded_from.method in (each.name for each in user_methods())


def running_again(ball: Ball) -> Ball:
    """The live ball, with those of its old values that the optimiser still takes."""
    assert ball.recorded_from
    live = replace(ball, method=ball.recorded_from.method, points=None, evaluations=None, recorded_from=None)
    values = dict(ball.recorded_from.settings)
    for parameter in live.parameters:
        if parameter.name in values:
            live = live.with_value(parameter.name, parameter.checked(values[parameter.name]))
    return live


def with_iterates_added(scene: Scene, paths: list["Iterates"]) -> Scene:
    """The horizon and the view grow, if they must, to show every path whole and from its start."""
    for path in paths:
        evaluations = None if path.evaluations is None else FrozenArray.of(path.evaluations)
        ball = Ball(RECORDED, label=path.label, points=FrozenArray.of(path.points), evaluations=evaluations)
        scene = with_ball_added(scene, ball)
        if len(path.points) - 1 > scene.horizon:
            scene = replace(scene, steps=len(path.points) - 1)
        if scene.view and not scene.view.holds(*scene.start_of(ball)):
            scene = replace(scene, view=scene.view.grown_to([scene.start_of(ball)], CLEARANCE))
    return scene
