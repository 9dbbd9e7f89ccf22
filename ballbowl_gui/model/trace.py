"""The numbers behind the picture, as arrays, JSON or CSV. Text comes a piece at a time, so long runs stay small."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import repeat
from typing import Any

import numpy as np

from ballbowl_gui.maths.analysis.measures import Measure
from ballbowl_gui.maths.analysis.rates import RateKind
from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.theory.proof import Proof
from ballbowl_gui.maths.theory.theorem import Line
from ballbowl_gui.model.labels import labels_of
from ballbowl_gui.model.notation import Notation
from ballbowl_gui.model.result import Result
from ballbowl_gui.model.simulation import Simulation

ROWS_A_PIECE = 1_000
_LEAST_SUBGRADIENT = " Here gradient_norm is that of the least subgradient, which is 0 at a minimum."
_MEASURES = (Measure.DISTANCE, Measure.GAP, Measure.AVERAGE_GAP, Measure.LEAST_GRADIENT)
_COLUMNS = [
    *("ball", "method", "k", "evaluations", "x", "y", "value", "gradient_norm"),
    *(name for measure in _MEASURES for name in (measure, f"{measure}_theory", f"{measure}_theory_kind")),
]


def _listed(values: Array) -> list[Any]:
    finite = np.isfinite(values)
    return (values if finite.all() else np.where(finite, values, None)).tolist()  # type: ignore[call-overload]


@dataclass(frozen=True, eq=False)
class TracedMinimum:
    """A local minimum of the surface."""

    point: Array
    value: float


@dataclass(frozen=True, eq=False)
class TracedLine:
    """A line that theory gives for one measure. `rate` is its factor per step, if it is geometric."""

    kind: str
    measure: str
    rate: float | None
    label: str
    values: Array = field(repr=False)


@dataclass(frozen=True)
class TracedCurvature:
    """Proved bounds on the Hessian's eigenvalues, from `first_step` on."""

    where: str
    """One of "everywhere", "steps" and "chords", which run from each iterate to the minimum."""
    first_step: int
    mu: float
    L: float


@dataclass(frozen=True, eq=False, repr=False)
class BallTrace:
    """One ball's run. In each array, index k is the state after k steps, and NaN is undefined."""

    label: str
    method: str
    hyperparameters: dict[str, float]
    """As they ran, with defaults and "optimal"s worked out."""
    status: str
    outcome: str
    target: Array | None
    """The minimum that errors are measured to."""
    points: Array
    evaluations: Array
    """Of values, gradients and Hessians, so far."""
    value: Array
    gradient_norm: Array
    """With a lasso or a constraint, that of the least subgradient, as `note` then says."""
    distance: Array
    gap: Array
    average_gap: Array | None
    rounding_floor: dict[str, float] | None
    theory: tuple[TracedLine, ...]
    note: str
    least_gradient: Array
    """The least `gradient_norm` so far."""
    proved: tuple[TracedCurvature, ...]
    search: str

    def __repr__(self) -> str:
        return (
            f"<BallTrace {self.label!r}: {self.outcome}; value {self.value[-1]:.6g} at step {len(self.points) - 1:,}>"
        )


@dataclass(frozen=True, eq=False)
class Trace:
    """A scene's numbers."""

    variables: tuple[str, ...]
    minima: tuple[TracedMinimum, ...]
    """Lowest first."""
    balls: tuple[BallTrace, ...]


def _traced_line(line: Line, steps: Array) -> TracedLine:
    factor = line.rate.value if line.rate.kind is RateKind.FACTOR else None
    return TracedLine(line.kind.value, line.measure.value, factor, line.label, line.at(steps.astype(float)))


def _traced_curvatures(proof: Proof | None) -> Iterator[TracedCurvature]:
    if proof:
        for where, bounds in (("steps", proof.smooth), ("chords", proof.convex)):
            if bounds:
                yield TracedCurvature(where if bounds.segments else "everywhere", proof.first_step, bounds.mu, bounds.L)


def _evaluations(result: Result, steps: Array) -> Array:
    return np.rint(result.evaluations_at(steps)).astype(np.int64)


def _traced_ball(label: str, result: Result) -> BallTrace:
    outcome, path, steps = result.outcome, result.path, np.arange(result.outcome.last + 1)
    target = rounding_floor = None
    if outcome.minimum:
        target = path.plane.project(outcome.minimum.point, path.height).copy()
        rounding_floor = {measure.value: outcome.floor(measure) for measure in _measures_of(result)}
    return BallTrace(
        label=label,
        method=result.config.method.name,
        hyperparameters={name: float(each) for name, each in result.config.method.hyperparameter_values.items()},
        status=outcome.status.value,
        outcome=outcome.sentence,
        target=target,
        points=path.points().copy(),
        evaluations=_evaluations(result, steps),
        value=outcome.errors(Measure.VALUE).copy(),
        gradient_norm=outcome.errors(Measure.GRADIENT).copy(),
        distance=outcome.errors(Measure.DISTANCE),
        gap=outcome.errors(Measure.GAP),
        average_gap=outcome.errors(Measure.AVERAGE_GAP) if result.config.average else None,
        rounding_floor=rounding_floor,
        theory=tuple(_traced_line(line, steps) for line in result.theory.lines),
        note=result.theory.sentence + (_LEAST_SUBGRADIENT if outcome.run.problem.has_prox else ""),
        least_gradient=outcome.errors(Measure.LEAST_GRADIENT).copy(),
        proved=tuple(_traced_curvatures(result.constants)),
        search=result.config.method.search.value,
    )


def _measures_of(result: Result) -> tuple[Measure, ...]:
    return tuple(each for each in _MEASURES if each != Measure.AVERAGE_GAP or result.config.average)


def _labelled_results(simulation: Simulation) -> Iterator[tuple[str, Result]]:
    """With the labels as written. The method's name says which balls are recorded."""
    labels = labels_of(simulation.scene, simulation.configs, Notation.THETA)
    return zip(labels, simulation.results(), strict=True)


def traced(simulation: Simulation) -> Trace:
    """Of a finished simulation. Its arrays are the caller's own."""
    points, minima = simulation.landscape.minimum_points(), simulation.problem.minima
    return Trace(
        variables=simulation.scene.variables or ("x", "y"),
        minima=tuple(TracedMinimum(np.array(point), each.value) for point, each in zip(points, minima, strict=True)),
        balls=tuple(_traced_ball(label, result) for label, result in _labelled_results(simulation)),
    )


def _json_value(value: Array | TracedMinimum | TracedLine | TracedCurvature | BallTrace) -> object:
    """For what `json` can't write by itself."""
    if isinstance(value, np.ndarray):
        return _listed(value)
    return {key: each for key, each in vars(value).items() if key != "average_gap" or each is not None}


def as_json(simulation: Simulation) -> Iterator[str]:
    trace, dumps = traced(simulation), partial(json.dumps, default=_json_value, allow_nan=False)
    yield f'{{"variables": {dumps(trace.variables)},\n "minima": {dumps(trace.minima)},\n "balls": ['
    for index, ball in enumerate(trace.balls):
        yield (",\n  " if index else "\n  ") + dumps(ball)
    yield "]}\n"


def _csv_row(cells: list[str]) -> str:
    out = io.StringIO()
    # A leading apostrophe stops a spreadsheet from running a label as a formula.
    csv.writer(out).writerow(
        "'" + cell if cell.lstrip()[:1] in set("=+-@") or cell[:1] in set("\t\r") else cell for cell in cells
    )
    return out.getvalue().removesuffix("\r\n")


def _texts(values: Array) -> Iterable[str]:
    if np.isfinite(values).all():
        return map(repr, values.tolist())
    return ["" if value is None else repr(value) for value in _listed(values)]


def _csv_columns(result: Result, rows: slice) -> list[Iterable[str]]:
    """Those after the ball's name. A column that is the same on every row never ends."""
    outcome, steps = result.outcome, np.arange(rows.start, rows.stop)
    numbers = [steps, _evaluations(result, steps), *result.path.points(rows).T]
    numbers += [outcome.errors(Measure.VALUE, rows), outcome.errors(Measure.GRADIENT, rows)]
    columns = [_texts(each) for each in numbers]
    for measure in _MEASURES:
        columns.append(_texts(outcome.errors(measure, rows)) if measure in _measures_of(result) else repeat(""))
        if line := result.theory.first(measure):
            columns += [_texts(line.at(steps.astype(float))), repeat(line.kind.value)]
        else:
            columns += [repeat(""), repeat("")]
    return columns


def as_csv(simulation: Simulation) -> Iterator[str]:
    """A row for each ball and step. The theory columns hold the line that the panel draws."""
    yield _csv_row(_COLUMNS) + "\n"
    for label, result in _labelled_results(simulation):
        name, count = _csv_row([label, result.config.method.name]), result.outcome.last + 1
        for first in range(0, count, ROWS_A_PIECE):
            columns = _csv_columns(result, slice(first, min(first + ROWS_A_PIECE, count)))
            yield "\n".join(map(",".join, zip(repeat(name), *columns, strict=False))) + "\n"
