"""The screens for a `Form` and for a `Choice`."""

import os
from collections.abc import Iterable, Sequence

from textual.containers import Container
from textual.events import Key
from textual.widget import Widget
from textual.widgets import Input, OptionList, Static

from cutline.base.errors import CutlineError
from cutline.base.text import inert
from cutline_tui.drawing.tables import clamp
from cutline_tui.drawing.text import clip
from cutline_tui.widgets.dialog_screens import DialogScreen
from cutline_tui.widgets.dialogs import (
    Choice,
    Field,
    Form,
    Next,
    Option,
    Preset,
    literal,
)

_LIST_STEPS = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10}
_FIELD_STEPS = {
    "tab": 1,
    "down": 1,
    "shift+tab": -1,
    "up": -1,
    "pageup": -1,
    "pagedown": -1,
}
_DIALOG_WIDTH = 76  # As in app.tcss.
_AROUND_AN_OPTION = 5  # The border, the padding and the scroll bar.
_MOST_COMPLETIONS = 200
_MOST_OPTIONS = 500


class FormScreen(DialogScreen):
    """Shows a `Form`."""

    def __init__(self, form: Form) -> None:
        super().__init__(form.title, _key_hints(form))
        self._form = form
        self._presets = form.presets
        self._inputs = [_input_for(field) for field in form.fields]
        self._list = OptionList(compact=True)
        self._list.can_focus = False
        self._problem = Static(classes="problem")
        self._problem.display = False

    def contents(self) -> Iterable[Widget]:
        yield Static(literal(self._form.hint), classes="hint")
        for field, entry in zip(self._form.fields, self._inputs, strict=True):
            entry.cursor_blink = False
            label = [Static(field.label)] if field.label else []
            yield Container(*label, entry, classes="field")
        yield self._problem
        yield self._list

    def on_mount(self) -> None:
        self._show_list([preset.label for preset in self._presets])
        self._step_field(0)
        self._edited()

    async def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        # A key that came after the click may have changed the list since.
        if event.option in self._list.options:
            self._highlighted(event.option_index)
            self.app.call_later(self._submit)

    async def handle(self, key: Key) -> None:
        if key.key == "enter":
            await self._submit()
        elif key.is_printable and key.character:
            self.insert(key.character)
        elif key.key in _LIST_STEPS and self._list.option_count:
            self._step_list(_LIST_STEPS[key.key])
        elif key.key == "tab" and len(self._inputs) == 1:
            self._complete()
        elif key.key in _FIELD_STEPS:
            self._step_field(_FIELD_STEPS[key.key])
        else:
            await self._edit(key)

    def insert(self, text: str) -> None:
        self._entry.replace(inert(text), *self._entry.selection)
        self._edited()

    @property
    def _entry(self) -> Input:
        """The field that is being typed in."""
        if isinstance(self.focused, Input):
            return self.focused
        return self._inputs[0]

    async def _edit(self, key: Key) -> None:
        """Run what Textual binds to this key in a field, such as deleting a word."""
        active = self.active_bindings.get(key.key)
        if active and active.node is self._entry:
            await self.app.run_action(active.binding.action, self._entry)
            self._edited()

    def _edited(self) -> None:
        self._problem.display = False

    def _step_field(self, step: int) -> None:
        index = self._inputs.index(self._entry) + step
        entry = self._inputs[index % len(self._inputs)]
        self.set_focus(entry)
        entry.select_all()

    def _show_list(self, labels: Sequence[str], highlighted: int | None = None) -> None:
        room = min(self.app.size.width, _DIALOG_WIDTH) - _AROUND_AN_OPTION
        self._list.set_options(literal(clip(label, room)) for label in labels)
        self._list.highlighted = highlighted
        self._list.display = bool(labels)

    def _step_list(self, step: int) -> None:
        count = self._list.option_count
        if self._list.highlighted is None:
            index = 0 if step > 0 else count - 1
        else:
            index = clamp(self._list.highlighted + step, count)
        self._list.highlighted = index
        self._highlighted(index)

    def _highlighted(self, index: int) -> None:
        for entry, value in zip(self._inputs, self._presets[index].values, strict=True):
            _fill(entry, value)
        if len(self._inputs) > 1:
            self._step_field(0)
        self._edited()

    def _complete(self) -> None:
        complete = self._form.fields[0].complete
        typed = self._entry.value
        completions = complete(typed) if complete else []
        if len(completions) == 1:
            _fill(self._entry, completions[0])
        elif completions:
            shared_start = os.path.commonprefix(completions)  # noqa: RUF071
            _fill(self._entry, max(shared_start, typed, key=len))
            listed = completions[:_MOST_COMPLETIONS]
            self._presets = [Preset.of(text) for text in listed]
            self._show_list(listed)

    async def _submit(self) -> None:
        if self.app.screen is not self:  # A double click answers only once.
            return
        try:
            then = self._form.check(*map(_answer, self._form.fields, self._inputs))
        except CutlineError as error:
            self._problem.update(literal(str(error)))
            self._problem.display = True
        else:
            self.close()
            await then()


class ChoiceScreen(FormScreen):
    """Shows a `Choice`, as a form whose one field searches its list."""

    def __init__(self, choice: Choice) -> None:
        search = Field(placeholder="type to search")
        presets = [Preset.of(option.label) for option in choice.options[:1]]  # Replaced by the first search.
        super().__init__(Form(choice.title, choice.hint, [search], self._chosen, presets))
        self._choice = choice
        self._matching: list[Option] = []

    def cancel(self) -> None:
        super().cancel()
        if self._choice.cancelled:
            self._choice.cancelled()

    def _highlighted(self, index: int) -> None:
        """Moving through the list leaves the search as it is."""

    def _edited(self) -> None:
        super()._edited()
        wanted = self._entry.value.strip().casefold()
        self._matching = _matching(self._choice, wanted)
        start = self._choice.start
        if wanted or start >= len(self._matching):
            start = 0
        labels = [option.label for option in self._matching]
        self._show_list(labels, start if labels else None)

    def _chosen(self, _search: str) -> Next:
        if not self._matching:
            raise CutlineError("Nothing matches that.")
        return self._matching[self._list.highlighted or 0].then


def _key_hints(form: Form) -> Iterable[str]:
    if form.presets:
        yield "↑↓ choose"
    if len(form.fields) > 1:
        yield "Tab next"
    elif form.fields[0].complete:
        yield "Tab complete"
    yield "Enter accept"
    yield "Esc cancel"


def _input_for(field: Field) -> Input:
    return Input(
        inert(field.value),
        inert(field.placeholder),
        compact=True,
        select_on_focus=False,
    )


def _fill(entry: Input, text: str) -> None:
    entry.value = inert(text)
    entry.action_end()


def _answer(field: Field, entry: Input) -> str:
    """A field shows control characters as marks, so one that was not edited gives back what it was given."""
    if entry.value == inert(field.value):
        return field.value
    return entry.value.strip()


def _matching(choice: Choice, wanted: str) -> list[Option]:
    """The options that hold the text, with the one that it names first, and then those that start with it."""
    holding = [option for option in choice.options if wanted in option.label.casefold()]
    if choice.fuzzy and not holding:
        holding = [option for option in choice.options if _holds_in_order(option.label.casefold(), wanted)]
    holding.sort(key=lambda option: not (option.name or option.label).casefold().startswith(wanted))
    holding.sort(key=lambda option: bool(wanted) and option.name.casefold() != wanted)
    return holding[:_MOST_OPTIONS]


def _holds_in_order(label: str, letters: str) -> bool:
    rest = iter(label)
    return all(letter in rest for letter in letters)
