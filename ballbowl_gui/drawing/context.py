"""What a panel is given: the scene's results, and how they are to be shown."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ballbowl_gui.drawing.marks import Box, Mark
from ballbowl_gui.drawing.placing import LabelAnchors
from ballbowl_gui.drawing.theme import LIGHT, BallStyle, Theme, ball_styles
from ballbowl_gui.jobs import Work
from ballbowl_gui.maths.analysis.measures import Measure
from ballbowl_gui.maths.arrays import FloatOrArray
from ballbowl_gui.maths.engine.search.line_search import Search
from ballbowl_gui.maths.region import Point
from ballbowl_gui.model.notation import Notation, notated
from ballbowl_gui.model.result import Result
from ballbowl_gui.model.scene import Scene
from ballbowl_gui.model.simulation import Simulation


@dataclass(frozen=True)
class RenderOptions:
    """All that shapes the picture besides the scene and the step."""

    width: float
    height: float
    theme: Theme = LIGHT
    notation: Notation = Notation.THETA
    presenting: bool = False
    caption: bool = True
    only: str | None = None
    """One panel, filling the figure."""
    interactive: bool = False
    """In a window: hints and handles are shown."""
    place: str = ""
    """Where the scene stands in its lesson."""
    ghost: Simulation | None = None
    """A pinned race, drawn faintly behind this one."""
    tilt: float | None = None
    """Between flat at 0 and 3-D at 1, while changing from one to the other."""
    draft: bool = False
    """Coarser contours, for while the surface is being dragged."""
    dragging: bool = False
    """During any drag, labels stay at `RenderContext.label_anchors`."""
    in_walkthrough: bool = False


class Moment(NamedTuple):
    """The point in time that is drawn, and where the pointer is."""

    position: float
    """The playhead. Between whole steps the balls glide."""
    beat: int | None = None
    """How far into the walk-through of the next step."""
    hover: Point | None = None
    readout: int | None = None
    """In fast play, the slightly earlier step that the numbers show, so that they can be read."""

    @property
    def step(self) -> int:
        return int(self.position)

    @property
    def readout_step(self) -> int:
        return self.step if self.readout is None else self.readout


class DrawnBall(NamedTuple):
    """A ball as the panels need it: its name, its style and its results."""

    number: int
    """Its index among the scene's balls."""
    label: str
    style: BallStyle
    result: Result
    is_selected: bool

    @property
    def searches(self) -> bool:
        return self.result.config.method.search is not Search.NONE


def _drawn_balls(simulation: Simulation, results: tuple[Result, ...], options: RenderOptions) -> tuple[DrawnBall, ...]:
    scene = simulation.scene
    rows = zip(simulation.labels(options.notation), ball_styles(scene, options.theme), results, strict=True)
    return tuple(
        DrawnBall(number, label, style, result, is_selected=number == scene.selected)
        for number, (label, style, result) in enumerate(rows)
    )


@dataclass(frozen=True)
class RenderContext:
    """A simulation as it stands, and how it is to be shown."""

    simulation: Simulation
    results: tuple[Result, ...]
    options: RenderOptions
    label_anchors: LabelAnchors
    """During a drag, each figure hands these on to the next."""

    @property
    def scene(self) -> Scene:
        return self.simulation.scene

    @property
    def theme(self) -> Theme:
        return self.options.theme

    @cached_property
    def all_balls(self) -> tuple[DrawnBall, ...]:
        return _drawn_balls(self.simulation, self.results, self.options)

    @cached_property
    def visible_balls(self) -> tuple[DrawnBall, ...]:
        return tuple(each for each in self.all_balls if not self.scene.balls[each.number].hidden)

    @property
    def selected(self) -> DrawnBall:
        return self.all_balls[self.scene.selected]

    @cached_property
    def ghosts(self) -> tuple[DrawnBall, ...]:
        """The visible balls of the pinned race."""
        ghost = self.options.ghost
        if not ghost:
            return ()
        balls = _drawn_balls(ghost, ghost.results(ghost.horizon), self.options)
        return tuple(ball for ball in balls if not ghost.scene.balls[ball.number].hidden)

    @property
    def has_minimum(self) -> bool:
        """Whether there is one to measure to. A ball can find its own where the surface lists none, as in a trough."""
        return bool(self.scene.problem.minima) or any(ball.result.outcome.minimum for ball in self.visible_balls)

    @property
    def rate_measure(self) -> Measure:
        """Rates are quoted for the distance, unless another error's panel is there without it."""
        shown = (each for each in (Measure.DISTANCE, Measure.GAP, Measure.LEAST_GRADIENT) if each in self.scene.panels)
        return next(shown, Measure.DISTANCE)

    def x_at(self, ball: DrawnBall, steps: FloatOrArray) -> FloatOrArray:
        """Where a ball is on an error panel's x axis after these steps."""
        return ball.result.evaluations_at(steps) if self.scene.evaluations else steps

    def notated(self, text: str) -> str:
        """The app's own words, in the lesson's notation and the formula's variables."""
        return notated(text, self.options.notation, self.scene.variables)


Drag = Callable[[float, float], Scene]
"""From where the pointer is now to the scene that results."""


class Layers(NamedTuple):
    """Marks that go under and over something else."""

    below: list[Mark]
    above: list[Mark]


class Panel:
    """One part of the figure, in a box of its own."""

    def __init__(self, context: RenderContext, box: Box) -> None:
        self.context, self.box = context, box
        self.scene, self.theme, self.landscape = context.scene, context.theme, context.simulation.landscape
        self.problem = self.landscape.problem

    def preparing(self) -> Work[None]:
        """Long work that must be done before the marks are asked for."""
        yield from ()

    def marks(self, moment: Moment) -> list[Mark]:
        """What it shows at this moment, from back to front."""
        raise NotImplementedError

    def release(self) -> None:
        """Drops its kept marks. They refer back to it, which would hold old runs in memory until a full collection."""
        for name in list(vars(self)):
            if isinstance(getattr(type(self), name, None), cached_property):
                delattr(self, name)

    def grab(self, x: float, y: float) -> Drag | None:
        """What dragging from here would do."""
        return None
