"""What the ways of naming a surface have in common: each builds a landscape, and then owns it."""

from abc import ABC, abstractmethod
from collections import deque
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Self
from weakref import WeakValueDictionary

from ballbowl_gui.jobs import Work, finish
from ballbowl_gui.maths.landscape import Landscape
from ballbowl_gui.maths.penalty import NO_PENALTY, Penalty
from ballbowl_gui.maths.problems.penalised_framing import penalising
from ballbowl_gui.model.numbers import HasParameters

_shared: "WeakValueDictionary[SurfaceChoice, Landscape]" = WeakValueDictionary()
"""Equal choices get one landscape while it is in use, and so share its runs and pictures."""
_recent: deque[Landscape] = deque(maxlen=4)
"""Keeps the last few in use, for a slider that is dragged to and fro."""


@dataclass(frozen=True, kw_only=True)
class SurfaceChoice(HasParameters, ABC):
    """A scene's `surface` key."""

    penalty: Penalty = NO_PENALTY
    _landscape: Landscape | None = field(default=None, init=False, compare=False, repr=False)

    @abstractmethod
    def _building_anew(self) -> Work[Landscape]:
        """It has no penalty."""

    def _building_penalised(self) -> Work[Landscape]:
        """On the bare surface, which is shared, so that a change of penalty fits and compiles nothing."""
        return (yield from penalising((yield from self._bare.building()), self.penalty))

    @property
    def _bare(self) -> Self:
        return self.with_penalty(NO_PENALTY)

    def with_penalty(self, penalty: Penalty) -> Self:
        if penalty == self.penalty:
            return self
        changed = copy(self)  # which, unlike `replace`, keeps a formula that has been read
        vars(changed).update(penalty=penalty, _landscape=None)
        return changed

    def building(self) -> Work[Landscape]:
        """A formula or data can take seconds the first time, and raises InputError if it makes no surface."""
        landscape = self._landscape or _shared.get(self)
        if landscape is None:
            built = yield from self._building_penalised() if self.penalty else self._building_anew()
            # Under a copy, or the choice and its landscape would keep each other for ever.
            landscape = _shared.setdefault(replace(self), built)
            _recent.append(landscape)
        object.__setattr__(self, "_landscape", landscape)
        return landscape

    @property
    def landscape(self) -> Landscape:
        """Only after `building`, so that reading it is never slow."""
        assert self._landscape or self in _shared, "this surface has not been built"
        return self._landscape or finish(self.building())

    def spelled_out(self) -> Self:
        """With nothing left to a default."""
        return replace(self, given=tuple(sorted((self.values() | dict(self.given)).items())))
