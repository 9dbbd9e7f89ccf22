"""AdamW."""

from dataclasses import dataclass, replace

from ballbowl_gui.maths.arrays import Array, Numbers
from ballbowl_gui.maths.engine.optimiser import Direction
from ballbowl_gui.maths.engine.oracle import Oracle
from ballbowl_gui.maths.optimisers import parts
from ballbowl_gui.maths.optimisers.adam import Adam, AdamState
from ballbowl_gui.maths.optimisers.descent import DECOUPLED_DECAY, with_decay
from ballbowl_gui.maths.optimisers.method import ASSIGNMENT
from ballbowl_gui.maths.parameter import hyperparameter


@dataclass(frozen=True)
class AdamW(Adam):
    """Adam, with a weight decay that goes round the moments instead of through them.

    θ ← θ − α(m̂/(√ŝ + ε) + λθ)

    The rule and the default λ are those of PyTorch's `AdamW`.
    """

    weight_decay: Numbers = hyperparameter(replace(DECOUPLED_DECAY, default=0.01))

    name = "adamw"
    title = "AdamW"
    latex = (
        r"m \leftarrow ⟦carried:β_1 m⟧ + ⟦gradient:(1 - β_1)g⟧,\quad "
        + ASSIGNMENT
        + r"(\hat{m}\,/\,⟦divisor:(\sqrt{\hat{s}} + ε)⟧ + ⟦pull:λθ⟧)"
    )
    parts = (*Adam.parts, parts.DECOUPLED_DECAY)  # type: ignore[assignment]

    def direction(
        self, problem: Oracle, theta: Array, gradient: Array, state: AdamState
    ) -> tuple[Direction, AdamState]:
        direction, state = super().direction(problem, theta, gradient, state)
        return with_decay(direction, self.weight_decay * theta), state
