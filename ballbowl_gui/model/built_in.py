"""A surface from the catalogue."""

from dataclasses import dataclass

from ballbowl_gui.jobs import Work, finish
from ballbowl_gui.maths.formula.printing import plain
from ballbowl_gui.maths.formula.tree import Node
from ballbowl_gui.maths.landscape import Landscape
from ballbowl_gui.maths.parameter import Parameter
from ballbowl_gui.maths.problems.catalogue import SURFACES
from ballbowl_gui.model.surface_choice import SurfaceChoice
from ballbowl_gui.model.typed import Typed


@dataclass(frozen=True)
class BuiltIn(SurfaceChoice):
    name: str

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return SURFACES[self.name].parameters

    @property
    def definitions(self) -> tuple[tuple[str, Node], ...]:
        return SURFACES[self.name].definitions(self.values())

    def _building_anew(self) -> Work[Landscape]:
        yield from ()
        return SURFACES[self.name].landscape(self.values())

    @property
    def landscape(self) -> Landscape:
        """It takes a millisecond to build, so that need not be asked for."""
        return self._landscape or finish(self.building())

    def as_typed(self) -> Typed:
        entry = SURFACES[self.name]
        return Typed(plain(entry.tree(self.values())), home=entry.region, penalty=self.penalty)
