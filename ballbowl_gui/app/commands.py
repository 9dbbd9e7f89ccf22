"""One table of commands, behind the menus, the keys, the buttons and the list of keys."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from ballbowl_gui.app.command_names import CommandName
from ballbowl_gui.app.window_parts import WindowParts
from ballbowl_gui.drawing.theme import DARK
from ballbowl_gui.errors import MAX_BALLS
from ballbowl_gui.maths.analysis.measures import Measure
from ballbowl_gui.maths.arrays import rounded
from ballbowl_gui.model import edits
from ballbowl_gui.model.notation import Notation
from ballbowl_gui.model.scene import SEED, SPEED, Scene, View

_SLOWEST_SPEED = 0.1
"""In steps a second. Any slower looks paused."""
_MAGNIFY_FACTOR = 1.1


@dataclass(frozen=True)
class Command:
    """A menu entry and its keys."""

    title: str
    keys: str
    """Separated by spaces. Qt reads Ctrl as Cmd on macOS."""
    run: Callable[[], object]
    checked: Callable[[], bool] | None = None
    enabled: Callable[[], bool] | None = None
    name: CommandName | None = None


SEPARATOR = None
Entries = Iterator[Command | None]


def _edit(window: WindowParts, change: Callable[[Scene], Scene]) -> Callable[[], None]:
    """What a command runs to change the open scene."""
    return lambda: window.document.edit(change(window.document.scene))


def _switch(
    window: WindowParts, title: str, keys: str, is_on: Callable[[Scene], bool], turn: Callable[[Scene, bool], Scene]
) -> Command:
    """A command with a tick, which turns something in the open scene on or off."""
    toggle = _edit(window, lambda scene: turn(scene, not is_on(scene)))
    return Command(title, keys, toggle, checked=lambda: is_on(window.document.scene))


def _field_switch(window: WindowParts, title: str, keys: str, field: str) -> Command:
    def turn(scene: Scene, on: bool) -> Scene:
        return replace(scene, **{field: on})  # type: ignore[arg-type]

    return _switch(window, title, keys, lambda scene: getattr(scene, field), turn)


def _view_switch(window: WindowParts, title: str, keys: str, view: View, name: CommandName | None = None) -> Command:
    switch = _switch(window, title, keys, lambda scene: view in scene.show, lambda scene, on: scene.showing(view, on))
    return replace(switch, name=name)


def _panel_switch(window: WindowParts, title: str, keys: str, measure: Measure) -> Command:
    def turn(scene: Scene, on: bool) -> Scene:
        return edits.with_panel(scene, measure, on)

    return _switch(window, title, keys, lambda scene: measure in scene.panels, turn)


def _file_menu(window: WindowParts) -> Entries:
    files = window.file_actions
    yield Command("New Lesson", "Ctrl+N", files.new)
    yield Command("Open…", "Ctrl+O", files.open)
    yield Command("Save", "Ctrl+S", files.save, name=CommandName.SAVE)
    yield Command("Save As…", "Ctrl+Shift+S", partial(files.save, ask_for_name=True))
    yield SEPARATOR
    yield Command("Open Data…", "Ctrl+D", window.importer.open)
    yield Command("Paste Data", "Ctrl+V", window.importer.paste)
    yield SEPARATOR
    yield Command("Load Your Optimisers…", "Ctrl+Shift+O", window.optimiser_files.open)
    yield Command("Add a Ball from Iterates…", "Ctrl+Shift+I", window.importer.open_iterates)
    yield SEPARATOR
    yield Command("Quit", "Ctrl+Q", window.close)


def _edit_menu(window: WindowParts) -> Entries:
    document = window.document

    def with_duplicate(scene: Scene) -> Scene:
        return edits.with_ball_added(scene, replace(scene.ball, label=""))

    def with_hidden(scene: Scene, hidden: bool) -> Scene:
        return scene.with_ball_changed(hidden=hidden)

    def with_next_seed(scene: Scene) -> Scene:
        return replace(scene, seed=(scene.seed + 1) % int(SEED.high))

    yield Command("Undo", "Ctrl+Z", document.undo, enabled=lambda: document.can_undo)
    yield Command("Redo", "Ctrl+Shift+Z Ctrl+Y", document.redo, enabled=lambda: document.can_redo)
    yield SEPARATOR
    yield Command("Add a Ball…", "Ctrl+B", lambda: window.show_sidebar().balls.offer_methods())
    yield Command(
        "Duplicate the Ball",
        "D",
        _edit(window, with_duplicate),
        enabled=lambda: len(document.scene.balls) < MAX_BALLS,
        name=CommandName.DUPLICATE_BALL,
    )
    yield _switch(window, "Hide the Ball", "H", lambda scene: scene.ball.hidden, with_hidden)
    yield Command(
        "Remove the Ball",
        "Del Backspace",
        _edit(window, edits.without_ball),
        enabled=lambda: len(document.scene.balls) > 1,
        name=CommandName.REMOVE_BALL,
    )
    yield Command("Next Ball", "Down", lambda: document.select(document.scene.selected + 1))
    yield Command("Previous Ball", "Up", lambda: document.select(document.scene.selected - 1))
    yield SEPARATOR
    yield Command("Tune All", "Shift+T", window.tuner.start, name=CommandName.TUNE_ALL)
    yield Command("Type a Formula", "F", lambda: window.show_sidebar().surface.edit_formula())
    yield Command("Reseed the Noise", "N", _edit(window, with_next_seed), name=CommandName.RESEED)


def _scene_menu(window: WindowParts) -> Entries:
    document = window.document

    def has_next() -> bool:
        return document.index + 1 < len(document.lesson.scenes)

    def has_previous() -> bool:
        return document.index > 0

    def go(by: int) -> None:
        document.go_to(document.index + by)

    def uses_x() -> bool:
        return document.lesson.notation is Notation.X

    yield Command("Next Scene", "] Ctrl+Right", partial(go, 1), enabled=has_next, name=CommandName.NEXT_SCENE)
    yield Command(
        "Previous Scene", "[ Ctrl+Left", partial(go, -1), enabled=has_previous, name=CommandName.PREVIOUS_SCENE
    )
    yield SEPARATOR
    yield Command("Title and Caption…", "F2", window.edit_caption, name=CommandName.EDIT_CAPTION)
    yield Command("Add a Scene", "Ctrl+T", document.add_scene)
    yield Command("Duplicate the Scene", "Ctrl+Shift+D", document.duplicate_scene, name=CommandName.DUPLICATE_SCENE)
    yield Command("Move Earlier", "Ctrl+Shift+Left", partial(document.move_scene, -1), enabled=has_previous)
    yield Command("Move Later", "Ctrl+Shift+Right", partial(document.move_scene, 1), enabled=has_next)
    yield Command(
        "Delete the Scene", "Ctrl+Del", document.delete_scene, enabled=lambda: len(document.lesson.scenes) > 1
    )
    yield SEPARATOR
    yield Command("Pin the Run as a Ghost", "G", window.stage.pin_ghost)
    yield Command("Remove the Ghost", "Shift+G", window.stage.remove_ghost, enabled=lambda: bool(window.stage.ghost))
    yield Command("Return to the Scene as Written", "U", document.revert)
    yield SEPARATOR
    yield Command(
        "Write x, f, η and t",
        "X",
        lambda: document.set_notation(Notation.THETA if uses_x() else Notation.X),
        checked=uses_x,
    )


def _play_menu(window: WindowParts) -> Entries:
    player, presenter = window.player, window.presenter

    def scale_speed(factor: float) -> None:
        scene = window.document.scene
        speed = min(max(rounded(scene.pace * factor), _SLOWEST_SPEED), SPEED.high)
        window.document.edit(replace(scene, speed=speed))

    def with_stop_here(scene: Scene, on: bool) -> Scene:
        step = min(round(player.position), scene.horizon - 1)
        return replace(scene, explain=step if on else None)

    def has_stop(scene: Scene) -> bool:
        return scene.explain is not None

    yield Command("Play or Pause", "Space", player.toggle, name=CommandName.PLAY)
    yield Command("Restart", "R Home", player.replay, name=CommandName.RESTART)
    yield Command("Step", "Shift+Right", partial(player.step, 1), name=CommandName.STEP)
    yield Command("Step Back", "Shift+Left", partial(player.step, -1), name=CommandName.STEP_BACK)
    yield Command("Go to the End", "End", lambda: player.seek(player.simulation.horizon))
    yield Command("Faster", "Shift+Up", partial(scale_speed, 2))
    yield Command("Slower", "Shift+Down", partial(scale_speed, 0.5))
    yield SEPARATOR
    yield Command("Explain This Step", "E", player.explain)
    yield _switch(window, "Clicker Stops Here to Explain", "Shift+E", has_stop, with_stop_here)
    yield SEPARATOR
    yield Command("Present", "F5 Shift+F5", presenter.start, name=CommandName.PRESENT)
    yield Command("One Beat Forward", "PgDown", presenter.forward)
    yield Command("One Beat Back", "PgUp", presenter.back)
    yield Command("Step, or a Beat if Presenting", "Right", partial(presenter.step_or_beat, 1))
    yield Command("Step Back, or a Beat Back", "Left", partial(presenter.step_or_beat, -1))
    yield Command("Show or Hide the Controls", "Q", presenter.toggle_controls)
    yield Command("Blank the Screen", "B .", presenter.toggle_blank, enabled=lambda: presenter.is_on)
    yield Command("Stop Presenting or Explaining", "Esc", presenter.escape)


def _view_menu(window: WindowParts) -> Entries:
    def with_default_view(scene: Scene) -> Scene:
        return replace(scene, view=None, azimuth=Scene.azimuth, elevation=Scene.elevation, zoom=Scene.zoom)

    def with_equal_scales(scene: Scene, on: bool) -> Scene:
        return replace(scene, equal_scales=on)

    yield _view_switch(window, "3-D", "3", View.THREE_D, CommandName.SHOW_3D)
    yield _view_switch(window, "Arrows", "A", View.ARROWS, CommandName.SHOW_ARROWS)
    yield _view_switch(window, "Taylor Slice", "S", View.SLICE, CommandName.SHOW_SLICE)
    yield _view_switch(window, "Tuning Map", "M", View.MAP, CommandName.SHOW_MAP)
    yield _view_switch(window, "Swarm", "W", View.SWARM, CommandName.SHOW_SWARM)
    yield _view_switch(window, "Basins", "V", View.BASINS, CommandName.SHOW_BASINS)
    yield _view_switch(window, "Where the Proof Holds", "P", View.PROOF)
    fit = _view_switch(window, "Fit to the Data", "I", View.FIT, CommandName.SHOW_FIT)
    yield replace(fit, enabled=lambda: window.document.scene.problem.has_data)
    yield SEPARATOR
    yield Command("Show the Whole Surface", "0", _edit(window, with_default_view))
    yield _switch(window, "Equal Scales", "Ctrl+L", lambda scene: scene.has_equal_scales, with_equal_scales)
    yield Command("Larger Type and Lines", "+ =", partial(window.stage.magnify, _MAGNIFY_FACTOR))
    yield Command("Smaller Type and Lines", "-", partial(window.stage.magnify, 1 / _MAGNIFY_FACTOR))
    yield Command("Dark Theme", "Ctrl+Shift+L", window.toggle_theme, checked=lambda: window.stage.theme is DARK)


def _panels_menu(window: WindowParts) -> Entries:
    yield _panel_switch(window, "Distance to the Minimum", "Ctrl+1", Measure.DISTANCE)
    yield _panel_switch(window, "Gap", "Ctrl+2", Measure.GAP)
    yield _panel_switch(window, "Gradient Norm", "Ctrl+3", Measure.GRADIENT)
    yield _panel_switch(window, "Cost J", "Ctrl+4", Measure.VALUE)
    yield _panel_switch(window, "Least Gradient So Far", "Ctrl+5", Measure.LEAST_GRADIENT)
    yield SEPARATOR
    yield _field_switch(window, "Log-Log", "L", "loglog")
    yield _field_switch(window, "Evaluations on the x Axis", "K", "evaluations")
    yield _field_switch(window, "Only the Selected Ball's Theory", "O", "selected_theory_only")
    yield _field_switch(window, "Band over Many Seeds", "J", "band")
    yield _switch(window, "Target ε", "T", lambda scene: bool(scene.target), edits.with_target)
    yield SEPARATOR
    yield _field_switch(window, "Results Table", "Y", "results")
    yield _field_switch(window, "Step Card", "Ctrl+K", "card")


def _export_menu(window: WindowParts) -> Entries:
    open_dialog = window.exporter.open_dialog
    yield Command("Picture…", "Ctrl+E", partial(open_dialog, ".png"))
    yield Command("Clip…", "Ctrl+Shift+E", partial(open_dialog, ".gif"))
    yield Command("Handout of Every Scene…", "Ctrl+P", partial(open_dialog, ".pdf", every_scene=True))
    yield Command("Numbers…", "Ctrl+Shift+N", partial(open_dialog, ".csv"))
    yield SEPARATOR
    yield Command("Copy Picture", "C Ctrl+C", window.exporter.copy)


def _help_menu(window: WindowParts) -> Entries:
    yield Command("Keys", "? F1", window.show_keys)


MENUS: dict[str, Callable[[WindowParts], Entries]] = {
    "File": _file_menu,
    "Edit": _edit_menu,
    "Scene": _scene_menu,
    "Play": _play_menu,
    "View": _view_menu,
    "Panels": _panels_menu,
    "Export": _export_menu,
    "Help": _help_menu,
}
