"""A dialog with fields to type in, and a list of ready answers under them."""

import os
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass

from textual.containers import Container
from textual.events import Key
from textual.widget import Widget
from textual.widgets import Input, OptionList, Static

from cutline.base.errors import CutlineError
from cutline.base.text import inert
from cutline_tui.dialogs.dialog import Dialog, literal
from cutline_tui.lines import clip

Next = Callable[[], Awaitable[None]]


@dataclass(frozen=True)
class Field:
    label: str = ""
    value: str = ""
    placeholder: str = ""
    complete: Callable[[str], list[str]] | None = None
    """The texts that what has been typed could become."""


class Form(Dialog):
    def __init__(
        self, title: str, hint: str, fields: Sequence[Field], check: Callable[..., Next],
        presets: Sequence[tuple[str, Sequence[str]]] = (), cancelled: Callable[[], None] | None = None,
    ) -> None:  # fmt: skip
        """`check` takes each field's text. It raises `CutlineError`, or returns what to do once the form has closed."""
        keys = ["↑↓ choose"] * bool(presets) + ["Tab next"] * (len(fields) > 1)
        keys += ["Tab complete"] * (len(fields) == 1 and fields[0].complete is not None)
        super().__init__(title, " · ".join([*keys, "Enter accept", "Esc cancel"]), cancelled)
        self._hint, self._fields, self._check, self._presets = hint, fields, check, presets
        self.inputs = [
            Input(inert(field.value), inert(field.placeholder), compact=True, select_on_focus=False) for field in fields
        ]
        self.options = OptionList(compact=True)
        self.options.can_focus = False
        self._problem = Static(classes="problem")
        self._problem.display = False

    def contents(self) -> Iterable[Widget]:
        yield Static(literal(self._hint), classes="hint")
        for field, entry in zip(self._fields, self.inputs, strict=True):
            entry.cursor_blink = False
            yield Container(*[Static(field.label)] * bool(field.label), entry, classes="field")
        yield self._problem
        yield self.options

    def on_mount(self) -> None:
        self.list_options([label for label, _ in self._presets])
        self._enter_field(0)
        self.edited()

    def list_options(self, labels: Sequence[str], highlighted: int | None = None) -> None:
        self.options.set_options(literal(clip(label, min(self.app.size.width, 76) - 5)) for label in labels)
        self.options.highlighted, self.options.display = highlighted, bool(labels)

    @property
    def _index(self) -> int:
        return next((index for index, entry in enumerate(self.inputs) if entry is self.focused), 0)

    def _enter_field(self, index: int) -> None:
        entry = self.inputs[index % len(self.inputs)]
        self.set_focus(entry)
        entry.select_all()

    def type(self, text: str) -> None:
        entry = self.inputs[self._index]
        entry.replace(inert(text), *entry.selection)
        self.edited()

    def edited(self) -> None:
        self._problem.display = False

    async def handle(self, key: Key) -> None:
        entry, step = self.inputs[self._index], {"up": -1, "down": 1, "pageup": -10, "pagedown": 10}.get(key.key)
        if key.key == "enter":
            await self.submit()
        elif key.is_printable and key.character:
            self.type(key.character)
        elif step and self.options.option_count:
            at, count = self.options.highlighted, self.options.option_count
            self.options.highlighted = (
                (0 if step > 0 else count - 1) if at is None else min(max(at + step, 0), count - 1)
            )
            self.highlighted(self.options.highlighted or 0)
        elif key.key == "tab" and len(self.inputs) == 1:
            self._complete(entry)
        elif step or key.key in ("tab", "shift+tab"):
            self._enter_field(self._index + (1 if key.key in ("tab", "down") else -1))
        elif (active := self.active_bindings.get(key.key)) and active.node is entry:
            await self.app.run_action(active.binding.action, entry)
            self.edited()

    def highlighted(self, index: int) -> None:
        for entry, value in zip(self.inputs, self._presets[index][1], strict=False):
            entry.value = inert(value)
            entry.action_end()
        if len(self.inputs) > 1:
            self._enter_field(self._index)
        self.edited()

    def _complete(self, entry: Input) -> None:
        complete = self._fields[0].complete
        if complete and (found := complete(entry.value)):
            common = os.path.commonprefix(found)  # noqa: RUF071
            entry.value = inert(max(common, entry.value, key=len) if len(found) > 1 else found[0])
            entry.action_end()
            if len(found) > 1:
                self._presets = [(text, [text]) for text in found[:200]]
                self.list_options(found[:200])

    async def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.highlighted(event.option_index)
        self.app.call_later(self.submit)

    def checked(self) -> Next:
        # A field shows control characters as marks, so one that was not edited gives back what it was given.
        return self._check(*(
            field.value if entry.value == inert(field.value) else entry.value.strip()
            for field, entry in zip(self._fields, self.inputs, strict=True)
        ))  # fmt: skip

    async def submit(self) -> None:
        try:
            then = self.checked()
        except CutlineError as error:
            self._problem.update(literal(str(error)))
            self._problem.display = True
        else:
            self.close()
            await then()


class Choice(Form):
    """One of a list, which typing narrows."""

    def __init__(
        self,
        title: str,
        hint: str,
        choices: Sequence[tuple[str, Next]],
        start: int = 0,
        cancelled: Callable[[], None] | None = None,
    ) -> None:
        field = Field(placeholder="type to search")
        super().__init__(
            title, hint, [field], lambda _: self._chosen(), [(label, ()) for label, _ in choices[:1]], cancelled
        )
        self._choices, self._start = choices, start
        self._matching: list[tuple[str, Next]] = []

    def highlighted(self, index: int) -> None:
        pass

    def edited(self) -> None:
        super().edited()
        wanted = self.inputs[0].value.strip().casefold()
        matching = [choice for choice in self._choices if wanted in choice[0].casefold()]
        self._matching = sorted(matching, key=lambda choice: not choice[0].casefold().startswith(wanted))[:500]
        start = 0 if wanted or self._start >= len(self._matching) else self._start
        self.list_options([label for label, _ in self._matching], start if self._matching else None)

    def _chosen(self) -> Next:
        if not self._matching:
            raise CutlineError("Nothing matches that.")
        return self._matching[self.options.highlighted or 0][1]
