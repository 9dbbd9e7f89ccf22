"""Gives every ball its best step size for the scene, so that the race is a fair one."""

import math
import time
from collections.abc import Hashable, Sequence
from contextlib import closing
from dataclasses import replace
from enum import Enum
from typing import NamedTuple

from ballbowl_gui.jobs import Job, Work, part_of
from ballbowl_gui.maths import wording
from ballbowl_gui.maths.engine.search.line_search import Search
from ballbowl_gui.maths.ensembles.best_alpha import StepSize, finding_best_alpha, finding_goal
from ballbowl_gui.maths.ensembles.trials import SEEDS
from ballbowl_gui.maths.optimisers.config import RunConfig
from ballbowl_gui.maths.optimisers.method import AlphaUnit
from ballbowl_gui.maths.optimisers.user.signature import STEP_SIZES
from ballbowl_gui.maths.parameter import Parameter
from ballbowl_gui.maths.problem import Minimum
from ballbowl_gui.model.ball import Ball
from ballbowl_gui.model.hyperparameters import config_of, default_of
from ballbowl_gui.model.notation import Notation, notated
from ballbowl_gui.model.scene import Scene

USER_SECONDS = 15.0
"""A user's optimiser runs one trial at a time, and may be slow. It is given up after this long."""
_LONGEST_FIRST_TRIAL = 10
"""In gradient descent's default steps."""
_MOST_NAMED = 6
_LONGEST_NAME = 24


class Kept(Enum):
    """Why a ball stays as it was. The values are said in the notice."""

    UNBEATEN = "no better α found"
    HIDDEN = "hidden"
    NO_STEP_SIZE = "no α to tune"
    SELF_TUNING = "the search finds each step"
    REFUSED = "can't run on this surface"
    NO_MINIMUM = "no minimum to tune for"
    TOO_SLOW = "too slow to tune"


class Change(NamedTuple):
    name: str
    """Of the step size, which a user's optimiser may call something other than alpha."""
    alpha: float


Verdict = Change | Kept


def _step_size(ball: Ball) -> Parameter | None:
    return next((each for each in ball.declaration.hyperparameters if each.name in STEP_SIZES and each.log), None)


def _ceiling(config: RunConfig, scene: Scene, goal: Minimum) -> float:
    """Past it, a larger α wins only by a trick."""
    method = config.method
    if method.search is not Search.NONE:  # a huge first trial buys better steps with many more evaluations
        return max(1.0, _LONGEST_FIRST_TRIAL * scene.landscape.defaults.alpha)
    if method.alpha_unit is AlphaUnit.LENGTH:  # a leap far off the plot lets the method measure J's curvature
        return max(scene.problem.domain.scale, 2 * math.dist(config.start, goal.point))
    return math.inf


def _within(seconds: float, work: Work[Verdict]) -> Work[Verdict]:
    job, deadline = Job(work), time.perf_counter() + seconds
    with closing(work):
        while time.perf_counter() < deadline:
            job.run_until(0)
            if job.done:
                return job.result
            yield job.progress
    return Kept.TOO_SLOW


def _tuning_ball(ball: Ball, scene: Scene) -> Work[Verdict]:
    if ball.hidden:
        return Kept.HIDDEN
    if ball.declaration.why_not_on(scene.problem):
        return Kept.REFUSED
    if ball.declaration.finds_its_own_steps:
        return Kept.SELF_TUNING
    parameter = _step_size(ball)
    if parameter is None:
        return Kept.NO_STEP_SIZE
    problem, config = scene.problem, config_of(ball, scene)
    goal = yield from finding_goal(problem, config)
    if goal is None:
        return Kept.NO_MINIMUM
    step_size = StepSize(parameter.name, default_of(parameter, ball, scene) or 1.0, _ceiling(config, scene, goal))
    alpha = yield from finding_best_alpha(problem, config, step_size, scene.horizon, goal)
    return Kept.UNBEATEN if alpha is None else Change(parameter.name, alpha)


def tuning_all(scene: Scene) -> Work[list[Verdict]]:
    """A verdict for each ball."""
    verdicts, progress = [], 0.0
    for index, ball in enumerate(scene.balls):
        work = _tuning_ball(ball, scene)
        job = Job(part_of(work if ball.declaration.is_pure else _within(USER_SECONDS, work), index, len(scene.balls)))
        with closing(work):
            while not job.done:
                job.run_until(0)
                progress = max(progress, job.progress)  # a search that widens starts again
                yield progress
        verdicts.append(job.result)
    return verdicts


def race_of(scene: Scene) -> Hashable:
    """All that the verdicts depend on. They outlast any other change to the scene."""
    methods = tuple(ball.declaration for ball in scene.balls)  # a user's may be loaded again
    return scene.surface, scene.balls, methods, scene.common_start, scene.horizon, scene.seed


def with_verdicts(scene: Scene, verdicts: Sequence[Verdict]) -> Scene:
    pairs = zip(scene.balls, verdicts, strict=True)
    return replace(scene, balls=tuple(ball.with_value(*it) if isinstance(it, Change) else ball for ball, it in pairs))


def _listed(entries: list[str]) -> str:
    if len(entries) > _MOST_NAMED + 1:
        return f"{', '.join(entries[:_MOST_NAMED])} and {len(entries) - _MOST_NAMED} more"
    return ", ".join(entries)


def report(verdicts: Sequence[Verdict], labels: Sequence[str], scene: Scene, notation: Notation) -> str:
    names = [label if len(label) <= _LONGEST_NAME else f"{label[: _LONGEST_NAME - 1]}…" for label in labels]
    pairs = list(zip(names, verdicts, strict=True))
    changes = [f"{name} → {wording.number(it.alpha)}" for name, it in pairs if isinstance(it, Change)]
    aim = f"Tuned α so that J ends lowest after {wording.counted(scene.horizon, 'step')}, or gets there soonest"
    sentences = [f"{notated(aim, notation)}: {_listed(changes)}." if changes else "Nothing was changed."]
    if any(
        isinstance(it, Change) and config_of(ball, scene).sampling
        for ball, it in zip(scene.balls, verdicts, strict=True)
    ):
        sentences[0] += f" A noisy ball is judged by its mean over {SEEDS} seeds."
    for reason in Kept:
        if kept := [name for name, verdict in pairs if verdict is reason]:
            sentences.append(f"{_listed(kept)}: {notated(reason.value, notation)}.")
    return "\n".join(sentences)
