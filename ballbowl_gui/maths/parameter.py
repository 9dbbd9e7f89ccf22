"""An adjustable number, and the values that it may take."""

import math
from dataclasses import dataclass, field, fields
from typing import Any

from ballbowl_gui.errors import InputError


@dataclass(frozen=True)
class Parameter:
    """One adjustable number. Its controls, its validation in files and its map axis all come from this."""

    name: str
    label: str
    symbol: str
    default: float | None = None
    slider: tuple[float, float] = (0.0, 1.0)
    log: bool = False
    low: float = -math.inf
    high: float = math.inf
    open_low: bool = False
    open_high: bool = False
    whole: bool = False
    advanced: bool = False
    """Rarely changed, so its control is folded away."""
    per: str = ""
    """The control shows the ratio to this other parameter, as κ = λ₁/λ₂."""
    optional: bool = False
    """At its default it does nothing, and so is left out of lessons and traces."""

    def checked(self, value: float) -> float:
        if not math.isfinite(value):
            raise InputError(f"must be a finite number, not {value}")
        if value < self.low or (self.open_low and value == self.low):
            raise InputError(f"must be {'above' if self.open_low else 'at least'} {self.low:,g}, not {value:g}")
        if value > self.high or (self.open_high and value == self.high):
            limit = "below" if self.open_high else "at most"
            raise InputError(f"must be {limit} {self.high:,.10g}, not {value:,.10g}")
        if self.whole and value != int(value):
            raise InputError(f"must be a whole number, not {value:g}")
        return int(value) if self.whole else float(value)


def hyperparameter(parameter: Parameter) -> Any:
    """Declares a field of a method or a line search, which must have the parameter's name."""
    return field(default=math.nan if parameter.default is None else parameter.default, metadata={"is": parameter})


def declared_parameters(owner: Any) -> tuple[Parameter, ...]:
    """A dataclass's hyperparameters, with the optional ones last."""
    declared = (each.metadata["is"] for each in fields(owner) if each.metadata)
    return tuple(sorted(declared, key=lambda each: each.optional))
