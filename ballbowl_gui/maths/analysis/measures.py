"""The ways in which a run's error is measured."""

from enum import StrEnum


class Measure(StrEnum):
    """The values are the names in lessons and traces."""

    DISTANCE = "distance"
    """‖θ − θ*‖"""
    GAP = "gap"
    """J(θ) − J(θ*)"""
    AVERAGE_GAP = "average_gap"
    """The gap of the iterates' running average."""
    GRADIENT = "gradient"
    """‖∇J(θ)‖; with a lasso or a constraint, the norm of the least subgradient."""
    LEAST_GRADIENT = "least_gradient"
    """The least ‖∇J‖ at any iterate so far."""
    VALUE = "value"
    """J(θ)"""
