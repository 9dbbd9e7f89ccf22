"""Numbers as they are written on a board. `^{…}` marks a superscript, which the figure raises."""

import math
from collections.abc import Collection, Iterable
from itertools import islice

_MOST_ENTRIES = 3
_MOST_DIGITS = 14
_SAME_NUMBER = 1e-12
"""Numbers this close, as a share of their size, differ only by the arithmetic's rounding."""


def number(value: float, digits: int = 3) -> str:
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "∞" if value > 0 else "−∞"
    if 10**digits - 1 < abs(value) < 1e6:
        return f"{value:.0f}".replace("-", "−")
    mantissa, _, exponent = f"{value + 0.0:.{digits}g}".partition("e")
    return (f"{mantissa}e{int(exponent)}" if exponent else mantissa).replace("-", "−")


def _as_printed(value: float, digits: int) -> float:
    return float(number(value, digits).replace("−", "-"))


def _keeps_its_side(value: float, other: float, shown: int, digits: int) -> bool:
    """Whether `value`, to `shown` digits, is on its true side of `other` and of the ways in which that is printed."""
    if not (math.isfinite(value) and math.isfinite(other)) or math.isclose(value, other, rel_tol=_SAME_NUMBER):
        return True
    side = 1 if value > other else -1
    marks = [mark for mark in (other, _as_printed(other, digits)) if side * (value - mark) > 0]
    return all(side * (_as_printed(value, shown) - mark) > 0 for mark in (*marks, _as_printed(other, shown)))


def digits_beside(value: float, others: Collection[float], digits: int = 3) -> int:
    """How many it takes, from `digits` up, to keep `value` on its true side of each of the others."""
    enough = (
        shown
        for shown in range(digits, _MOST_DIGITS)
        if all(_keeps_its_side(value, other, shown, digits) for other in others)
    )
    return next(enough, _MOST_DIGITS)


def number_among(value: float, others: Collection[float], digits: int = 3) -> str:
    return number(value, digits_beside(value, others, digits))


def number_beside(value: float, other: float, digits: int = 3) -> str:
    """With as many more digits as it takes to stay on the true side of `other`: 0.195 beside 0.2 is never "0.2".

    Where both are shown, print each beside the other, as `other` may itself round across `value`.
    """
    return number_among(value, [other], digits)


def rate(value: float) -> str:
    """With enough digits to tell 0.99995 from 1."""
    shortfall = abs(1 - value)
    if _SAME_NUMBER < 1 - value <= 1e-9:
        return f"(1 − {number(shortfall, 2)})"
    if 1e-9 < shortfall < 0.005:
        return f"{value:.{1 - math.floor(math.log10(shortfall))}f}"
    return number(round(value, 7))


def vector(entries: Iterable[float], digits: int = 3) -> str:
    """One number stands alone, and a long vector shows its first few."""
    texts = [number(entry, digits) for entry in islice(entries, _MOST_ENTRIES + 1)]
    if len(texts) > _MOST_ENTRIES:
        texts[-1] = "…"
    return texts[0] if len(texts) == 1 else f"({', '.join(texts)})"


def subscript(index: int | str) -> str:
    return str(index).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def power_of_ten(exponent: int) -> str:
    return f"10^{{{number(exponent)}}}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
