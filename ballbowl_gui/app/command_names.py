"""Names for the commands that have a button, or another place besides their own menu."""

from enum import StrEnum

from PySide6.QtGui import QAction


class CommandName(StrEnum):
    """Each is given to one command in `commands.py`. The others there need no name."""

    SAVE = "save"
    DUPLICATE_BALL = "duplicate ball"
    REMOVE_BALL = "remove ball"
    TUNE_ALL = "tune all"
    RESEED = "reseed"
    NEXT_SCENE = "next scene"
    PREVIOUS_SCENE = "previous scene"
    EDIT_CAPTION = "edit caption"
    DUPLICATE_SCENE = "duplicate scene"
    PLAY = "play"
    RESTART = "restart"
    STEP = "step"
    STEP_BACK = "step back"
    PRESENT = "present"
    SHOW_3D = "show 3d"
    SHOW_ARROWS = "show arrows"
    SHOW_SLICE = "show slice"
    SHOW_MAP = "show map"
    SHOW_SWARM = "show swarm"
    SHOW_BASINS = "show basins"
    SHOW_FIT = "show fit"


Actions = dict[CommandName, QAction]
