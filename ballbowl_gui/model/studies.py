"""The many-ball views of a scene. Each follows the selected ball, and is kept until what it depends on changes."""

from dataclasses import dataclass, replace

import numpy as np

from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.ensembles.bands import Band, band_over_seeds
from ballbowl_gui.maths.ensembles.basins import Ends, finding_ends
from ballbowl_gui.maths.ensembles.swarm import Swarm, scattered
from ballbowl_gui.maths.ensembles.tuning import measuring_rates
from ballbowl_gui.maths.optimisers.config import RunConfig
from ballbowl_gui.maths.optimisers.method import AlphaUnit
from ballbowl_gui.maths.parameter import Parameter
from ballbowl_gui.maths.region import Point, Region
from ballbowl_gui.model.hyperparameters import curvature_for, has_plain_steps, range_of
from ballbowl_gui.model.scene import Scene
from ballbowl_gui.model.simulation import Simulation, Study

MAP_STEPS = 1_000
"""The map measures over this many steps at most."""
_SMALL_EFFORT, _GREAT_EFFORT = 64, 5_000
"""For one step. Up to the first is any formula's, and past the second even a coarse grid takes seconds."""
_COARSE, _FINE = (12, 40), (20, 60, 200)
_LONG_MAP = 3_000
"""In gradients for each cell. Past it, as for a line search over a long horizon, a fine map would take a minute."""
_CURVE_POINTS = 36
"""For a map of one hyperparameter."""
_LARGEST_IMPURE_SWARM = 500
"""One ball at a time, no more could keep up with the playhead."""


def _selected(simulation: Simulation) -> RunConfig:
    return replace(simulation.selected_config, average=None)


def _from_anywhere(simulation: Simulation) -> RunConfig:
    """Without its start, so that moving that leaves the study as it is."""
    return replace(_selected(simulation), start=())


def has_other_starts(simulation: Simulation) -> bool:
    """Whether the selected ball can have a swarm and basins."""
    return simulation.selected_config.method.fixed_start is None


def resolutions(simulation: Simulation) -> tuple[int, ...]:
    """Cells a side at each stage. Where a step is slow, the finer ones are left out."""
    config = simulation.selected_config
    effort = simulation.problem.step_effort(config.sampling).total
    if effort > _GREAT_EFFORT:
        return (8,)
    return _FINE if effort <= _SMALL_EFFORT and config.method.is_pure else _COARSE


def basins(simulation: Simulation, region: Region) -> Study[Ends]:
    """Over `region.cells`."""
    config, problem, steps = _from_anywhere(simulation), simulation.problem, simulation.horizon
    plane = simulation.landscape.plane
    starts = (plane.lift(*region.cells(side)) for side in resolutions(simulation))
    stages = (finding_ends(problem, config, each, steps) for each in starts)
    return simulation.kept("basins", (config, region), lambda: Study(stages))


def basin_centre(simulation: Simulation, region: Region, point: Point) -> Point:
    """The centre of the finest cell that holds the point."""
    centres = (axis[1::2] for axis in region.axes(2 * resolutions(simulation)[-1] + 1))
    x, y = (float(axis[abs(axis - at).argmin()]) for axis, at in zip(centres, point, strict=True))
    return x, y


def swarm_size(scene: Scene) -> int:
    return scene.swarm if scene.ball.declaration.is_pure else min(scene.swarm, _LARGEST_IMPURE_SWARM)


def swarm(simulation: Simulation) -> tuple[Swarm, Study[Ends]]:
    """The moving swarm, and a study of where its members end."""
    config, landscape, size = _from_anywhere(simulation), simulation.landscape, swarm_size(simulation.scene)
    moving = simulation.kept(
        "swarm", (config, size), lambda: Swarm(landscape, config, scattered(landscape.region, size))
    )

    def ends() -> Study[Ends]:
        starts = landscape.plane.lift(*moving.starts)
        return Study([finding_ends(landscape.problem, config, starts, simulation.horizon)])

    return moving, simulation.kept("swarm ends", moving, ends)


def band(simulation: Simulation, index: int) -> Study[Band]:
    config, problem, steps = replace(simulation.configs[index], average=None), simulation.problem, simulation.horizon
    return simulation.kept(f"band {index}", config, lambda: Study([band_over_seeds(problem, config, steps)]))


@dataclass(frozen=True)
class Range:
    """An axis of the map."""

    parameter: Parameter
    low: float
    high: float
    log: bool = False

    def centres(self, count: int) -> Array:
        return (np.geomspace if self.log else np.linspace)(self.low, self.high, 2 * count + 1)[1::2]


def map_ranges(simulation: Simulation) -> tuple[Range, ...]:
    """The method's first two hyperparameters, mere safeguards aside. It may have fewer, or none."""
    scene, method = simulation.scene, simulation.selected_config.method
    mapped = [each for each in method.hyperparameters if not each.advanced][:2]
    ranges = [Range(each, *range_of(each, scene.ball, scene), each.log) for each in mapped]
    # Where the edge of stability is known, α runs evenly from zero to a little past it.
    curvature = curvature_for(simulation.problem, method)
    if curvature and method.recurrence and has_plain_steps(simulation.selected_config):
        widest = max(method.recurrence.edge(0.0), method.recurrence.edge(1.0))
        margin = 1.05 if len(ranges) == 2 else 1.2
        ranges[0] = Range(mapped[0], 0.0, margin * widest / curvature.L)
    elif method.alpha_unit is AlphaUnit.FRACTION:
        ranges[0] = replace(ranges[0], low=0.0, log=False)
    return tuple(ranges)


def tuning_map(simulation: Simulation) -> Study[Array]:
    """The measured rate at each cell's centre, row by row of the second range. There must be a range."""
    ranges, config = map_ranges(simulation), _selected(simulation)
    names = [each.parameter.name for each in ranges]
    config = replace(config, method=config.method.tuned(dict.fromkeys(names, 0.0)))  # so that retuning keeps the map
    problem, steps, sides = simulation.problem, min(simulation.horizon, MAP_STEPS), resolutions(simulation)
    if len(ranges) == 1:
        sides = (min(_CURVE_POINTS, sides[-1]),)
    elif sides is _FINE and steps * config.method.relative_effort > _LONG_MAP:
        sides = _COARSE

    def grid(side: int) -> dict[str, Array]:
        values = np.meshgrid(*(each.centres(side) for each in ranges))
        return {name: each.ravel() for name, each in zip(names, values, strict=True)}

    stages = (measuring_rates(problem, config, grid(side), steps) for side in sides)
    return simulation.kept("map", (config, ranges), lambda: Study(stages))
