"""A surface that is the loss of a model on some columns of a table."""

from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from enum import Enum, StrEnum
from typing import cast

import numpy as np

from ballbowl_gui.errors import InputError, place, quoted
from ballbowl_gui.jobs import Work
from ballbowl_gui.maths.arrays import Array
from ballbowl_gui.maths.landscape import Landscape
from ballbowl_gui.maths.penalty import NO_PENALTY
from ballbowl_gui.maths.plane import coordinate_plane
from ballbowl_gui.maths.problems import logistic
from ballbowl_gui.maths.problems.least_squares import LeastSquares
from ballbowl_gui.maths.problems.regression import Regression
from ballbowl_gui.maths.wording import number
from ballbowl_gui.model.surface_choice import SurfaceChoice
from ballbowl_gui.model.tables import Column, Table

_LARGEST_KAPPA = 1e13
"""Past this, too few digits of the fit are left."""


class Model(StrEnum):
    """The values are the names in lessons."""

    LINEAR = "linear"
    LOGISTIC = "logistic"


class Scaling(Enum):
    """What is done to the features before fitting. The values are how the window says it."""

    NONE = "as they are"
    MIN_MAX = "scaled to 0–1"
    STANDARD = "standardized"

    def centres_and_spreads(self, features: Array) -> tuple[Array, Array]:
        """A feature is shifted only if there is an intercept, so that scaling never changes the best fit."""
        has_intercept, zeros = len(features) == 1, np.zeros(len(features))
        if self is Scaling.STANDARD:
            return features.mean(axis=1) if has_intercept else zeros, features.std(axis=1)
        if self is Scaling.MIN_MAX and has_intercept:
            return features.min(axis=1), np.ptp(features, axis=1)
        if self is Scaling.MIN_MAX:
            return zeros, abs(features).max(axis=1)
        return zeros, np.ones(len(features))


@dataclass(frozen=True)
class Design:
    """The complete rows of the chosen columns. `features` is in the file's own units."""

    features: Array
    target: Column
    dropped: int
    centres: Array
    spreads: Array

    @property
    def has_intercept(self) -> bool:
        return len(self.features) == 1

    def inputs(self, features: Array) -> Array:
        """The two numbers of each row that θ multiplies."""
        scaled = (features - self.centres[:, None]) / self.spreads[:, None]
        return np.vstack([scaled, np.ones_like(scaled)]) if self.has_intercept else scaled

    def in_original_units(self, x: float, y: float) -> tuple[float, float]:
        slope = x / self.spreads[0]
        return slope, y - slope * self.centres[0] if self.has_intercept else y / self.spreads[1]


@dataclass(frozen=True, eq=False)
class DataLandscape(Landscape):
    regression: Regression = field(kw_only=True)
    """The problem with no penalty."""
    design: Design = field(kw_only=True)

    @property
    def has_intercept(self) -> bool:
        return self.design.has_intercept


def _are_collinear(features: Array) -> bool:
    return len(features) == 2 and bool(np.linalg.cond(features / abs(features).max(axis=1, keepdims=True)) > 1e7)


@dataclass(frozen=True)
class Data(SurfaceChoice):
    table: Table
    model: Model
    features: tuple[str, ...]
    target: str
    standardize: bool = False
    min_max: bool = False
    """Scales each feature to run from 0 to 1. Standardizing overrides it."""
    awaits_penalty: bool = field(default=False, repr=False)
    """Whether it is only what a penalty is added to. Then it needs no minimum of its own."""

    @property
    def scaling(self) -> Scaling:
        if self.standardize:
            return Scaling.STANDARD
        return Scaling.MIN_MAX if self.min_max else Scaling.NONE

    def with_scaling(self, scaling: Scaling) -> "Data":
        return replace(self, standardize=scaling is Scaling.STANDARD, min_max=scaling is Scaling.MIN_MAX)

    def _designing(self) -> Work[Design]:
        names = (*self.features, self.target)
        if len({self.table.index(name) for name in names}) < len(names):
            raise InputError("the same column is chosen twice; the features and the target must all differ")
        columns = []
        for name in names:
            columns.append((yield from self.table.column(name)))
        for name, column in zip(names, columns, strict=True):
            if np.isnan(column.values).all():
                raise InputError(f"column {quoted(name)} has no values")
        rows = np.array([column.values for column in columns])
        complete = np.isfinite(rows).all(axis=0)
        rows = rows[:, complete]
        if rows.shape[1] < 2:
            raise InputError("fewer than two rows have a value in every chosen column")
        for name, values in zip(names, rows, strict=True):
            if np.ptp(values) == 0:
                raise InputError(f"column {quoted(name)} is constant, so there is nothing to fit")
        features = rows[:-1]
        if _are_collinear(features) and not self.awaits_penalty:
            raise InputError(
                "the two features are the same column but for a factor, so no one fit is best without a ridge"
            )
        yield 1.0
        centres, spreads = self.scaling.centres_and_spreads(features)
        return Design(features, self._target(rows[-1], columns[-1].classes), int((~complete).sum()), centres, spreads)

    @property
    def _bare(self) -> "Data":
        return replace(self, penalty=NO_PENALTY, awaits_penalty=True)

    def _building_anew(self) -> Work[Landscape]:
        if self.awaits_penalty:
            with suppress(InputError):  # whatever a penalty can't cure is raised again below
                return (yield from replace(self, awaits_penalty=False).building())
        with place(self.table.name):
            design = yield from self._designing()
            yield 1.0
            inputs, targets = design.inputs(design.features), design.target.values
            if np.linalg.cond(inputs @ inputs.T) > _LARGEST_KAPPA and not _are_collinear(design.features):
                raise InputError("the columns' scales differ too much to compute with (κ > 10¹³); standardize them")
            problem: Regression
            if self.model == Model.LINEAR:
                problem = LeastSquares(inputs, targets)
            elif self.awaits_penalty:
                problem = yield from logistic.fitting(inputs, targets, has_minimum=False)
            else:
                logistic.refuse_separable(inputs, targets)
                yield 0.0
                problem = yield from logistic.fitting(inputs, targets)
        plane = coordinate_plane(problem.dimension)
        return DataLandscape(problem, plane, problem.region, problem.defaults, regression=problem, design=design)

    def _building_penalised(self) -> Work[Landscape]:
        made = yield from super()._building_penalised()
        assert isinstance(made.bare, DataLandscape)
        if not made.problem.minima:
            raise InputError("with this penalty no one fit is best, as far as can be computed; try a stronger one")
        parts = {each.name: getattr(made, each.name) for each in fields(made)}
        return DataLandscape(**parts, regression=made.bare.regression, design=made.bare.design)

    @property
    def landscape(self) -> DataLandscape:
        return cast(DataLandscape, super().landscape)

    @property
    def kappa(self) -> float:
        """That of the Hessian at the best fit."""
        problem = self.landscape.problem
        low, high = np.linalg.eigvalsh(problem.hessian(problem.minima[0].point))[[0, -1]]
        return float(high / low) if low > 0 else np.inf

    @property
    def best_equation(self) -> str:
        return self.equation(*self.landscape.problem.minima[0].point)

    @property
    def proviso(self) -> str:
        """What must follow "best fit" for it to be true."""
        if self.penalty.constraint:
            return " allowed"
        return " with the penalty" if self.penalty else ""

    def equation(self, x: float, y: float) -> str:
        """The fit at θ = (x, y), in the file's own units."""
        first, second = self.landscape.design.in_original_units(x, y)
        tail = "".join(f"·{name}" for name in self.features[1:])
        sum_ = f"{number(first, 4)}·{self.features[0]} {'−' if second < 0 else '+'} {number(abs(second), 4)}{tail}"
        return sum_ if self.model == Model.LINEAR else f"log-odds {sum_}"

    def _target(self, values: Array, classes: tuple[str, ...]) -> Column:
        if self.model == Model.LINEAR or classes:
            return Column(values, classes)
        levels = np.unique(values)
        if len(levels) > 2:
            problem = f"has {len(levels):,} different values"
            raise InputError(f"a logistic target needs two classes, and {quoted(self.target)} {problem}")
        return Column((values == levels[1]).astype(float), tuple(f"{level:g}" for level in levels))
