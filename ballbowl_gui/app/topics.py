"""What tasks and notices are about. A topic has at most one task and one notice at a time."""

from enum import StrEnum, auto


class Topic(StrEnum):
    """The fixed topics. Each export makes its own, from its file's path."""

    OPEN = auto()
    SAVE = auto()
    RELOAD = auto()
    RECOVERY = auto()
    """Writing the recovery copy."""
    COPY = auto()
    DATA = auto()
    """Reading a table, before the import dialog opens."""
    LAYOUT = auto()
    """Reading a table again, in the import dialog."""
    FIT = auto()
    """Fitting the chosen columns, in the import dialog."""
    SURFACE = auto()
    """Making a surface that has been chosen."""
    FORMULA = auto()
    """Making the surface of a formula that is being edited."""
    OPTIMISERS = auto()
    """Loading the user's Python files."""
    ITERATES = auto()
    TUNE = auto()

    # These have a notice but no task.
    PROBLEM = auto()
    SUCCESS = auto()
    RELOAD_OFFER = auto()
    RESTORE_OFFER = auto()
