"""The keys that any surface may have, read and written."""

from functools import partial

from ballbowl_gui.errors import InputError, place, quoted, unknown
from ballbowl_gui.maths.constraints import SHAPES, Constraint
from ballbowl_gui.maths.penalty import LASSO, RADIUS, RIDGE, Penalty
from ballbowl_gui.model.keys.readers import Reader, Toml, TomlTable, read_keys, read_real

_EXAMPLES = "{ box = 1 }, { disc = 1 } or { diamond = 1 }"


def _read_constraint(given: Toml) -> Constraint:
    if not isinstance(given, dict):
        raise InputError(f"must be a shape and its size, as in {_EXAMPLES}, not {quoted(given)}")
    for shape in given:
        if shape not in SHAPES:
            raise InputError(f"{unknown('shape', shape, SHAPES)} (write {_EXAMPLES})")
    if len(given) != 1:
        raise InputError(f"must have exactly one shape, as in {_EXAMPLES}")
    ((shape, radius),) = given.items()
    with place(shape):
        return SHAPES[shape](read_real(RADIUS, radius))


PENALTY_KEYS: dict[str, Reader] = {
    "ridge": partial(read_real, RIDGE),
    "lasso": partial(read_real, LASSO),
    "constraint": _read_constraint,
}


def read_penalty(surface: TomlTable) -> Penalty:
    return Penalty(**read_keys({key: surface[key] for key in PENALTY_KEYS if key in surface}, PENALTY_KEYS))


def penalty_keys(penalty: Penalty) -> TomlTable:
    """What is off is left out."""
    constraint = penalty.constraint and {penalty.constraint.name: penalty.constraint.radius}
    keys = {"ridge": penalty.ridge, "lasso": penalty.lasso, "constraint": constraint}
    return {key: value for key, value in keys.items() if value}
