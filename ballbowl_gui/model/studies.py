"""The many-ball views of a scene. Each follows the selected ball, and is kept until what it depends on changes."""

from dataclasses import dataclass, replace

import numpy as np

from ballbowl_gui.maths import crowds
from ballbowl_gui.maths.basics import Array, Parameter, Point, Region
from ballbowl_gui.maths.engine import Setup, work_per_step
from ballbowl_gui.model.settings import alpha_range, curvature_for
from ballbowl_gui.model.simulation import Simulation, Study

MAP_STEPS = 1_000
"""The map measures over this many steps at most."""


def _selected(simulation: Simulation) -> Setup:
    return replace(simulation.setups[simulation.scene.selected], average=None)


def resolutions(simulation: Simulation) -> tuple[int, ...]:
    """Cells a side at each stage. Where every ball's step reads thousands of rows, the finer ones are left out."""
    work = work_per_step(simulation.surface, _selected(simulation))
    return (20, 60, 200) if work <= 64 else (12, 40) if work <= 5_000 else (8,)


def basins(simulation: Simulation, region: Region) -> Study:
    """Its result is a `crowds.Ends` over `region.cells`."""
    setup, surface, steps = (replace(_selected(simulation), start=(0, 0)), simulation.surface, simulation.horizon)
    stages = (crowds.ends_from(surface, setup, region.cells(side), steps) for side in resolutions(simulation))
    return simulation.kept("basins", (setup, region), lambda: Study(stages))


def basin_centre(simulation: Simulation, region: Region, point: Point) -> Point:
    """The centre of the finest cell that holds the point."""
    centres = (axis[1::2] for axis in region.axes(2 * resolutions(simulation)[-1] + 1))
    x, y = (float(axis[abs(axis - at).argmin()]) for axis, at in zip(centres, point, strict=True))
    return x, y


def swarm(simulation: Simulation) -> tuple[crowds.Swarm, Study]:
    """The moving swarm, and a study of where its members end."""
    setup, surface, steps = (replace(_selected(simulation), start=(0, 0)), simulation.surface, simulation.horizon)

    def make() -> crowds.Swarm:
        return crowds.Swarm(surface, setup, crowds.scattered(surface.region, simulation.scene.swarm), steps)

    moving = simulation.kept("swarm", (setup, simulation.scene.swarm), make)
    return moving, simulation.kept(
        "swarm ends", moving, lambda: Study([crowds.ends_from(surface, setup, moving.starts, steps)])
    )


def band(simulation: Simulation, index: int) -> Study:
    setup = replace(simulation.setups[index], average=None)
    return simulation.kept(
        f"band {index}", setup, lambda: Study([crowds.band_over_seeds(simulation.surface, setup, simulation.horizon)])
    )


@dataclass(frozen=True)
class Range:
    parameter: Parameter
    low: float
    high: float
    log: bool = False

    def centres(self, count: int) -> Array:
        return (np.geomspace if self.log else np.linspace)(self.low, self.high, 2 * count + 1)[1::2]


def map_ranges(simulation: Simulation) -> tuple[Range, ...]:
    """α, then the method's next number unless it is a mere safeguard."""
    setup = _selected(simulation)
    method = setup.method
    alpha, *others = (each for each in method.parameters if not each.tucked)
    curvature = curvature_for(simulation.surface, method)
    if curvature and method.recurrence:
        widest = max(method.recurrence.edge(0.0), method.recurrence.edge(1.0))
        first = Range(alpha, 0.0, (1.05 if others else 1.2) * widest / curvature[1])
    elif method.second_order:
        first = Range(alpha, 0.0, 2.2)
    else:
        first = Range(alpha, *alpha_range(simulation.scene, setup), log=True)
    return first, *(Range(each, *each.slider, each.log) for each in others[:1])


def tuning_map(simulation: Simulation) -> Study:
    """Its result is the measured rate at each cell's centre, row by row of the second number."""
    ranges, setup = map_ranges(simulation), _selected(simulation)
    setup = replace(setup, alpha=0.0, numbers=(*(0.0 for _ in ranges[1:]), *setup.numbers[len(ranges) - 1 :]))
    sides = resolutions(simulation) if len(ranges) == 2 else (min(36, resolutions(simulation)[-1]),)
    grids = ([each.ravel() for each in np.meshgrid(*(each.centres(side) for each in ranges))] for side in sides)
    surface, steps = simulation.surface, min(simulation.horizon, MAP_STEPS)
    stages = (crowds.rates_over(surface, setup, grid, steps) for grid in grids)
    return simulation.kept("map", (setup, ranges), lambda: Study(stages))
