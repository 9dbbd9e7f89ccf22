"""The selected ball's controls, generated from its method's declaration."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from PySide6.QtGui import QStandardItemModel
from PySide6.QtWidgets import QComboBox, QWidget

from ballbowl_gui.app.command_names import Actions, CommandName
from ballbowl_gui.app.controls.ball_layout import Layout
from ballbowl_gui.app.controls.fields import Field, NumberControl, PairControl
from ballbowl_gui.app.controls.parts import STRETCH, button, choice, column, holder, label, row, say
from ballbowl_gui.app.document import Document
from ballbowl_gui.app.notices import as_sentence
from ballbowl_gui.app.style import px
from ballbowl_gui.drawing.theme import BallStyle
from ballbowl_gui.maths import wording
from ballbowl_gui.maths.engine.averages import Average
from ballbowl_gui.maths.engine.search.line_search import Search
from ballbowl_gui.maths.engine.step_rules import Decay
from ballbowl_gui.maths.optimisers.config import RunConfig
from ballbowl_gui.maths.optimisers.method import ALPHA
from ballbowl_gui.maths.region import Point
from ballbowl_gui.model import edits, hyperparameters, recording
from ballbowl_gui.model.ball import BATCH, DELAY, WARMUP
from ballbowl_gui.model.notation import notated
from ballbowl_gui.model.numbers import OPTIMAL, Number
from ballbowl_gui.model.result import Result
from ballbowl_gui.model.scene import Scene
from ballbowl_gui.model.searches import with_search_changed

Option = TypeVar("Option", bound=str | None)
_CHOOSER_WIDTH = 126
"""That of the fields below them."""


class BallControls(QWidget):
    def __init__(self, document: Document, layout: Layout, commands: Actions, fold: Callable[[], None]) -> None:
        super().__init__()
        self._document, self._layout = document, layout
        self.parameter_controls = {
            each.name: NumberControl(each, partial(self._set_value, each.name), on_card=True)
            for each in layout.parameters
        }
        if BATCH in layout.parameters:
            self.parameter_controls[BATCH.name].field.setPlaceholderText("all")
        self._edge, self._past_edge = label(kind="quiet", wrap=True), label(kind="warning", wrap=True)
        self.optimal = button(
            "Optimal", "Keep the best settings while the surface changes", self._toggle_optimal, "chip"
        )
        self.optimal.setCheckable(True)
        self.reseed = button("Reseed", "Draw other noise (N)", commands[CommandName.RESEED].trigger, "chip")
        self.run_again = button(
            "Run again", "Replace this recording with your optimiser, live", self._run_again, "chip"
        )
        more = "Less" if layout.is_unfolded else "More"
        self.more = button(more, "Show or hide the ball's other settings", fold, "link")
        self.search = self._chooser(
            "How each step's length is found. A change resets α, and turns off any tricks",
            layout.searches,
            self._set_search,
        )
        self.schedule = self._chooser("How the step size shrinks", tuple(Decay), self._set_schedule)
        of_schedule = (DELAY.name, WARMUP.name) if layout.has_schedule else ()
        others = [control for name, control in self.parameter_controls.items() if name not in of_schedule]
        controls = [control for control in others if not control.parameter.optional]
        self.setLayout(
            column(
                *controls[:1],
                self._edge,
                self._past_edge,
                self._titled("Search", self.search, is_offered=bool(layout.searches)),
                *controls[1:],
                self._titled("Schedule", self.schedule, layout.has_schedule),
                *(control for name, control in self.parameter_controls.items() if name in of_schedule),
                *(control for control in others if control.parameter.optional),
                *(self._options(commands) if layout.is_unfolded else []),
                row(self.optimal, self.reseed, self.run_again, STRETCH, self.more),
                spacing=3,
            )
        )

    @staticmethod
    def _chooser(description: str, options: Sequence[Option], chosen: Callable[[Option], None]) -> QComboBox:
        chooser = choice(description, [str(each or "none") for each in options], lambda i: chosen(options[i]), "chip")
        chooser.setFixedWidth(px(_CHOOSER_WIDTH))
        return chooser

    @staticmethod
    def _titled(title: str, control: QWidget, is_offered: bool = True) -> QWidget:
        titled = holder(row(label(title), STRETCH, control))
        if not is_offered:
            titled.hide()
        return titled

    def _options(self, commands: Actions) -> list[QWidget]:
        self.average = self._chooser(
            "Roll the average of the iterates too", (None, *Average), lambda kind: self._change(average=kind)
        )
        self.start = PairControl("Own start", "This ball's own start; Shift-click sets it too", self._set_start)
        self.start.field.setPlaceholderText("shared")
        message = label(kind="warning", wrap=True)
        self.name = Field("The ball's name", lambda text: self._change(label=text), message, 126)
        self.name.takes_spaces = True
        self.name.setMaxLength(200)
        duplicate = button("Duplicate", "Duplicate this ball (D)", commands[CommandName.DUPLICATE_BALL].trigger, "chip")
        if not self._layout.has_start:
            self.start.hide()
        return [
            self._titled("Average", self.average),
            self.start,
            self._titled("Name", self.name),
            holder(row(duplicate, STRETCH)),
        ]

    def _set_search(self, search: Search) -> None:
        scene = self._document.scene
        self._document.edit(scene.with_ball(with_search_changed(scene.ball, search)))

    def _set_schedule(self, schedule: Decay) -> None:
        scene = self._document.scene
        self._document.edit(scene.with_ball(scene.ball.with_schedule(schedule)))

    def _change(self, **changes: object) -> None:
        self._document.edit(self._document.scene.with_ball_changed(**changes))

    def _set_start(self, point: Point | None) -> None:
        scene = self._document.scene
        self._document.edit(edits.with_start_typed(scene, scene.selected, point))

    def _set_value(self, name: str, number: Number | None, gesture: Hashable) -> None:
        self._document.edit(self._document.scene.with_ball_value(name, number), gesture)

    def _run_again(self) -> None:
        scene = self._document.scene
        self._document.edit(scene.with_ball(recording.running_again(scene.ball)))

    def _toggle_optimal(self) -> None:
        """Letting go keeps the numbers where they are."""
        before = after = self._document.scene
        optimal = hyperparameters.optimal_values(before.ball, before.problem)
        for parameter in (each for each in before.ball.parameters if each.name in optimal):
            kept = hyperparameters.resolved(parameter, before.ball, before)
            after = after.with_ball_value(parameter.name, OPTIMAL if self.optimal.isChecked() else kept)
        self._document.edit(after)

    def _notated(self, text: str) -> str:
        return notated(text, self._document.lesson.notation)

    def _refresh_search(self, scene: Scene) -> None:
        """One that can't run on this surface is greyed out, and says why."""
        items = self.search.model()
        assert isinstance(items, QStandardItemModel)
        for index, search in enumerate(self._layout.searches):
            refusal = replace(scene.ball, search=search).declaration.why_not_on(scene.problem)
            items.item(index).setEnabled(not refusal)
            items.item(index).setToolTip(refusal and as_sentence(refusal))
        self.search.setCurrentText(scene.ball.declaration.search)

    def refresh(self, config: RunConfig, style: BallStyle, name: str) -> None:
        scene = self._document.scene
        ball, problem = scene.ball, scene.problem
        optimal = hyperparameters.optimal_values(ball, problem) if hyperparameters.has_plain_steps(config) else {}
        for key, control in self.parameter_controls.items():
            parameter = control.parameter
            symbol = self._notated(parameter.symbol) if config.method.is_built_in else parameter.symbol
            control.title.setText(f"{parameter.label} {symbol}".strip())
            value = hyperparameters.resolved(parameter, ball, scene)
            is_own = parameter in config.method.hyperparameters
            beside = config.method.telling_values(key, problem.minima[0] if problem.minima else None) if is_own else ()
            control.show_number(value, ball.given_value(key), hyperparameters.range_of(parameter, ball, scene), beside)
            control.slider.colour = style.colour
            control.slider.best = control.share(optimal[key]) if key in optimal else None
            control.slider.update()
        self.optimal.setVisible(bool(optimal))
        self.optimal.setText("Optimal" if problem.bowl else "Locally optimal")
        self.optimal.setChecked(all(hyperparameters.asks_for_optimal(ball, key, problem) for key in optimal))
        self.reseed.setVisible(bool(config.sampling))
        self.run_again.setVisible(recording.can_run_again(ball))
        self._refresh_search(scene)
        self.schedule.setCurrentText(ball.schedule)
        if self._layout.is_unfolded:
            self.average.setCurrentText(ball.average or "none")
            self.start.show_point(ball.start, scene.landscape.plane.is_line)
            self.name.show_text(ball.label[:200])
            self.name.setPlaceholderText(name)

    def show_stability_limit(self, result: Result) -> None:
        limit, words, is_past = result.stability_limit, "", False
        if limit == 0:
            words, is_past = self._notated("no α is stable with this β"), True
        elif limit:
            alpha = result.config.method.value_of(ALPHA.name)
            verb = "diverges" if self._document.scene.problem.bowl else "can't settle"
            words, is_past = self._notated(f"{verb} past α = {wording.number_beside(limit, alpha)}"), alpha >= limit
        if control := self.parameter_controls.get(ALPHA.name):
            control.slider.unstable = None if limit is None else control.share(limit)
            control.slider.update()
        say(self._edge, "" if is_past else words)
        say(self._past_edge, words if is_past else "")
