"""A scene is a frozen value, and the picture is a function of a scene and a step. A lesson is a list of them.

A field that is annotated with a `Key` is a key of the lesson file. To add one, add such a field here, and run
`python -m tests.key_tables` to put it in the manual.
"""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import partial
from typing import Annotated, Any

from ballbowl_gui.errors import MAX_BALLS, MAX_STEPS, MAX_SWARM
from ballbowl_gui.maths.analysis.measures import Measure
from ballbowl_gui.maths.landscape import Landscape
from ballbowl_gui.maths.parameter import Parameter
from ballbowl_gui.maths.problem import Problem
from ballbowl_gui.maths.region import Point, Region
from ballbowl_gui.model.ball import Ball
from ballbowl_gui.model.built_in import BuiltIn
from ballbowl_gui.model.keys.declaration import Key, listed_options
from ballbowl_gui.model.keys.readers import (
    COORDINATE,
    Toml,
    TomlTable,
    as_given,
    read_caption,
    read_choice,
    read_list,
    read_real,
    read_region,
    read_start,
    read_switch,
    read_text,
)
from ballbowl_gui.model.notation import Notation
from ballbowl_gui.model.numbers import TUNED, Number
from ballbowl_gui.model.source import Source
from ballbowl_gui.model.surface_choice import SurfaceChoice
from ballbowl_gui.model.typed import Typed


class View(StrEnum):
    """What a scene may show as well as its balls and error panels."""

    THREE_D = "3d"
    ARROWS = "arrows"
    SLICE = "slice"
    MAP = "map"
    SWARM = "swarm"
    BASINS = "basins"
    FIT = "fit"
    PROOF = "proof"


class PanelName(StrEnum):
    """A part of the figure that can be exported alone. An error panel is named for its measure."""

    SURFACE = "surface"
    DISTANCE = "distance"
    GAP = "gap"
    GRADIENT = "gradient"
    VALUE = "value"
    LEAST_GRADIENT = "least_gradient"
    FIT = "fit"
    SLICE = "slice"
    MAP = "map"
    CARD = "card"
    RESULTS = "results"


VIEWS = tuple(View)
MEASURES = (Measure.DISTANCE, Measure.GAP, Measure.GRADIENT, Measure.VALUE, Measure.LEAST_GRADIENT)
"""Those that have an error panel."""
_MAX_VIEWS_LISTED = 20
"""More than there are, as a view that is listed twice does no harm."""
CLEARANCE = 0.08
"""A minimum closer to the edge than this share of the view has no room for the balls that overshoot it."""

STEPS = Parameter("steps", "Horizon", "", low=1, high=MAX_STEPS, whole=True)
SPEED = Parameter("speed", "Speed", "", low=0, open_low=True, high=1e6)
SEED = Parameter("seed", "Seed", "", low=0, high=2**53 - 1, whole=True)
SWARM = Parameter("swarm", "Swarm size", "", None, (100, MAX_SWARM), True, 1, MAX_SWARM, whole=True)
TARGET = Parameter("target", "Target", "ε", low=0, open_low=True)
ELEVATION = Parameter("elevation", "", "", low=10, high=90)
ZOOM = Parameter("zoom", "", "", low=0.4, high=6)
_BALL_NUMBER = Parameter("selected", "", "", low=1, high=MAX_BALLS, whole=True)
_STEP_NUMBER = Parameter("explain", "", "", low=0, high=MAX_STEPS, whole=True)


def _read_views(given: Toml) -> tuple[View, ...]:
    views = read_list(partial(read_choice, "view", VIEWS), 0, _MAX_VIEWS_LISTED, given)
    return tuple(view for view in View if view in views)


def _read_panels(given: Toml) -> tuple[Measure, ...]:
    return read_list(partial(read_choice, "panel", MEASURES), 0, 2, given)


def _written_region(region: Region) -> TomlTable:
    left, right, bottom, top = region
    return {"x": [left, right], "y": [bottom, top]}


@dataclass(frozen=True)
class Scene:
    """One slide of a lesson. What is None follows from the surface."""

    title: Annotated[str, Key("Text", read_text)] = field(default="", kw_only=True)
    caption: Annotated[str, Key("Text, which may hold `$…$` maths", read_caption)] = field(default="", kw_only=True)
    prompt: Annotated[str, Key("Something to try, written as a caption is", read_caption)] = field(
        default="", kw_only=True
    )
    # These two hold tables with keys of their own, which lesson_io reads and writes.
    surface: Annotated[SurfaceChoice, Key("[A surface](#a-surface)", as_given)]
    balls: Annotated[tuple[Ball, ...], Key("A list of [balls](#a-ball)", partial(read_list, as_given, 1, MAX_BALLS))]

    start: Annotated[
        Point | None, Key("`[x, y]`, or `[x]` for a formula in one variable", read_start, if_absent="The surface's own")
    ] = None
    steps: Annotated[int | None, Key("The horizon", partial(read_real, STEPS), if_absent="The surface's own")] = None
    speed: Annotated[float | None, Key("Steps a second", partial(read_real, SPEED), if_absent="The surface's own")] = (
        None
    )
    seed: Annotated[int, Key("A whole number from 0", partial(read_real, SEED), always_written=True)] = 0
    selected: Annotated[
        int,
        Key(
            "The ball that the card and views follow, counting from 1",
            read=lambda number: read_real(_BALL_NUMBER, number) - 1,
            write=lambda index: index + 1,
        ),
    ] = 0

    view: Annotated[
        Region | None,
        Key(
            "`{ x = [low, high], y = [low, high] }`, widened to fill the plot",
            read_region,
            _written_region,
            if_absent="The surface's region, grown to hold every start",
        ),
    ] = None
    equal_scales: Annotated[
        bool | None,
        Key(
            "Whether both axes have one scale",
            read_switch,
            if_absent="`true`, unless the region is over five times as long as wide",
        ),
    ] = None
    show: Annotated[tuple[View, ...], Key(f"A list of any of {listed_options(View)}", _read_views)] = ()
    swarm: Annotated[int, Key("The swarm's size", partial(read_real, SWARM), written_with=View.SWARM)] = 10_000
    azimuth: Annotated[
        float, Key("The 3-D camera's bearing, in degrees", partial(read_real, COORDINATE), written_with=View.THREE_D)
    ] = 30.0
    elevation: Annotated[
        float, Key("Its height, from 10 to 90 degrees", partial(read_real, ELEVATION), written_with=View.THREE_D)
    ] = 52.0
    zoom: Annotated[float, Key("Its zoom, from 0.4 to 6", partial(read_real, ZOOM), written_with=View.THREE_D)] = 1.0

    panels: Annotated[tuple[Measure, ...], Key(f"A list of up to two of {listed_options(MEASURES)}", _read_panels)] = (
        MEASURES[:2]
    )
    loglog: Annotated[bool, Key("Whether the error panels have both axes logarithmic", read_switch)] = False
    evaluations: Annotated[bool, Key("Whether they count evaluations in place of steps", read_switch)] = False
    selected_theory_only: Annotated[bool, Key("Whether only the selected ball has theory lines", read_switch)] = False
    band: Annotated[bool, Key("Whether a noisy ball has a band over many seeds", read_switch)] = False
    target: Annotated[float | None, Key("ε, on the gap panel", partial(read_real, TARGET))] = None
    results: Annotated[bool, Key("Whether the table of results shows", read_switch)] = False
    card: Annotated[bool, Key("Whether the step card shows", read_switch)] = True

    tangent: Annotated[bool, Key("Whether the slice has its tangent", read_switch)] = True
    parabola: Annotated[bool, Key("Whether the slice has its parabola", read_switch)] = True
    delta: Annotated[float, Key("The slice's δ, in steps", partial(read_real, COORDINATE), written_with=View.SLICE)] = (
        1.0
    )
    explain: Annotated[
        int | None, Key("The step at which the clicker stops for a walk-through", partial(read_real, _STEP_NUMBER))
    ] = None

    held_view: Region | None = field(default=None, compare=False)
    """The default view as a gesture last held it still. While `view` is this, the user has not chosen one."""
    origin: int | None = field(default=None, compare=False)
    """Which scene of the lesson's `source` this grew from, so that its comments follow it. It is not a key."""

    @property
    def landscape(self) -> Landscape:
        return self.surface.landscape

    @property
    def problem(self) -> Problem:
        return self.surface.landscape.problem

    @property
    def horizon(self) -> int:
        recorded = [ball.points.shape[0] - 1 for ball in self.balls if ball.points]
        return self.steps or max([self.landscape.defaults.steps, *recorded])

    @property
    def pace(self) -> float:
        return self.speed or self.landscape.defaults.speed

    @property
    def common_start(self) -> Point:
        return self.start or self.landscape.defaults.start

    @property
    def region(self) -> Region:
        return self.view or self.whole_view

    def start_of(self, ball: Ball) -> Point:
        """On the plot."""
        x, y = ball.start or self.common_start
        fixed = ball.declaration.fixed_start
        if fixed is not None and len(fixed) == self.problem.dimension:
            x, y = self.landscape.plane.project(fixed, height=y).tolist()
        return x, y

    @property
    def starts(self) -> list[Point]:
        """The common one, then any others."""
        return list(dict.fromkeys([self.common_start, *map(self.start_of, self.balls)]))

    @property
    def whole_view(self) -> Region:
        """The surface's region, grown to hold every start."""
        landscape = self.landscape
        return landscape.region.grown_to(landscape.landmarks, CLEARANCE).grown_to(self.starts)

    @property
    def variables(self) -> tuple[str, ...]:
        """The user's own names for the coordinates that J depends on. Only a typed surface has any."""
        if not isinstance(self.surface, Typed):
            return ()
        return self.surface.reading.variables[: self.problem.dimension]

    @property
    def has_equal_scales(self) -> bool:
        left, right, bottom, top = self.landscape.region
        squarish = 0.2 < (right - left) / (top - bottom) < 5
        return squarish if self.equal_scales is None else self.equal_scales

    @property
    def ball(self) -> Ball:
        return self.balls[self.selected]

    def with_ball(self, ball: Ball, index: int | None = None) -> "Scene":
        at = self.selected if index is None else index
        return replace(self, balls=(*self.balls[:at], ball, *self.balls[at + 1 :]))

    def with_ball_changed(self, **changes: Any) -> "Scene":
        return self.with_ball(replace(self.ball, **changes))

    def with_ball_value(self, name: str, number: Number | None) -> "Scene":
        return self.with_ball(self.ball.with_value(name, number))

    def showing(self, view: View, on: bool = True) -> "Scene":
        shown = {*self.show, view} if on else set(self.show) - {view}
        return replace(self, show=tuple(each for each in View if each in shown))


@dataclass(frozen=True)
class Lesson:
    """The scenes of one file."""

    scenes: tuple[Scene, ...]
    title: str = ""
    notation: Notation = Notation.THETA
    source: Source = field(default_factory=Source, compare=False, repr=False)
    """The file that it was read from, in which saving changes only what it must."""


def panel_names(scene: Scene) -> list[PanelName]:
    """The panels that can be drawn alone."""
    lacking = set()
    if not scene.problem.minima:
        lacking |= {PanelName.DISTANCE, PanelName.GAP}
    if not scene.problem.has_data:
        lacking.add(PanelName.FIT)
    return [name for name in PanelName if name not in lacking]


OPENING_VIEW = Region(-1.1, 1.2, -0.45, 1.5)


def opening_scene() -> Scene:
    """The race that a new window shows."""
    balls = (
        Ball("gd", given=(("alpha", TUNED),)),
        Ball("momentum", given=(("alpha", TUNED), ("beta", TUNED))),
        Ball("adagrad"),
        # With the usual ρ it would dive far under its final cycle, and not settle there within the horizon.
        Ball("rmsprop", given=(("rho", 0.3),)),
        Ball("sgd"),
        Ball("newton"),
    )
    return Scene(BuiltIn("bowl"), balls, start=(-0.7, 1.3), view=OPENING_VIEW)
