"""A problem whose minima have no formula."""

from ballbowl_gui.jobs import Work, finish
from ballbowl_gui.maths.analysis.minima import finding_minima
from ballbowl_gui.maths.problem import Minimum, Problem


class WithSoughtMinima(Problem):
    """They are sought in its domain, once, unless it turns out to be a bowl."""

    _minima: tuple[Minimum, ...] | None = None

    @property
    def minima(self) -> tuple[Minimum, ...]:
        return finish(self.finding_minima()) if self._minima is None else self._minima

    def finding_minima(self) -> Work[tuple[Minimum, ...]]:
        """Finds `minima` a slice at a time, so that reading them later is no wait."""
        self._minima = (self.bowl,) if self.bowl else (yield from finding_minima(self))
        return self._minima
