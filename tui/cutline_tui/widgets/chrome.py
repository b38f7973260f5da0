"""The lines that frame every tab: the heading, the notice and the key hints."""

from dataclasses import replace
from functools import lru_cache
from itertools import accumulate

from cutline.base.text import exact, plural
from cutline_tui.jobs import Job
from cutline_tui.keys import TAB_NAMES
from cutline_tui.lines import Line, Span, bar, cells, clip, message, paragraph, spread, width_of
from cutline_tui.state import View
from cutline_tui.widgets.panel import Panel

_NAME = (" cutline ", "positive strong")


class Heading(Panel):
    def draw_without_data(self, width: int, height: int) -> list[Line]:
        return [(_NAME,)]

    def draw(self, view: View, width: int, height: int) -> list[Line]:
        model = view.model
        size = plural(model.rows, "row")
        sizes = ((model.positives, model.positive), (model.rows - model.positives, model.negative))
        classes = ", ".join(f"{count:,} {'× ' * name[-1:].isdigit()}{clip(name, 16)}" for count, name in sizes)
        columns = f"{clip(model.label, 20)} ← {clip(model.name, 24)}"
        room = width - 10
        choices = (
            f" · {size} · {classes} · {columns}",
            f" · {classes} · {columns}",
            f" · {size} · {columns}",
            f" · {size}",
        )
        facts = next((text for text in choices if cells(text) + min(cells(model.source), 18) <= room), choices[-1])
        whole = cells(model.source) <= room - cells(facts) or "://" in model.source
        source = model.source if whole else model.source.rpartition("/")[2]
        title = (_NAME, (" " + clip(source, max(room - cells(facts), 8)), "strong"), (facts, "muted"))
        return [title, tuple(self._tabs(view, width))]

    def _tabs(self, view: View, width: int) -> list[Span]:
        return [
            (
                f" {index + 1} {name} " if width >= 72 or index == view.tab else f" {index + 1} ",
                "selected" if index == view.tab else "muted",
            )
            for index, name in enumerate(TAB_NAMES)
        ]

    def pointed_at(self, view: View, x: int, y: int) -> View:
        ends = accumulate(len(text) for text, _ in self._tabs(view, self.outer_size.width))
        return replace(view, tab=next((index for index, end in enumerate(ends) if y == 1 and x < end), view.tab))


class Notice(Panel):
    """The goal, the pin, and whatever was assumed or left out."""

    _rows = 0

    def paint(self) -> None:
        view = self.host.view
        rows = len(self.draw(view, self.app.size.width, 0)) if view else 0
        if rows != self._rows:
            self.styles.height = self._rows = rows
        super().paint()

    def draw(self, view: View, width: int, height: int) -> list[Line]:
        decision, lines = view.decision, []
        if decision.unmet:
            lines += paragraph(" ".join(decision.unmet), width, "warning", most=3)
        elif decision.goal:
            goal = f"Goal: {self.host.look.rule(decision.goal)}"
            cautions = (" · optimistic on this data, so check with --holdout", " · optimistic: try --holdout")
            caution = next((text for text in cautions if len(goal + text) < width - 1), cautions[-1])
            lines += paragraph(goal + (" · the holdout was not tuned on" if view.held_out else caution), width, most=2)
        if view.study.holdouts and view.held_out is None:
            lines += paragraph("Press t, then Enter, to have the engine count the holdout here.", width, "muted")
        # The heading shows the columns too, so a guess gives up its line when lines are short.
        routine = all(note.routine for note in view.model.noted)
        if (notes := " ".join(view.model.notes)) and not (routine and lines and self.app.size.height < 30):
            most = 1 if self.app.size.height < 30 else 2
            shown = paragraph(notes, width, "muted" if routine else "warning")
            if len(shown) > most:
                shown = [*shown[: most - 1], spread(shown[most - 1], ((" n", "strong"), (" more ", "muted")), width)]
            lines += shown
        return lines


def _progress(job: Job[object], width: int) -> Line:
    fraction = job.progress.fraction
    return ((bar(fraction, width), "positive"), (f" {fraction:4.0%}", "muted")) if fraction is not None else ()


class Hints(Panel):
    def draw_without_data(self, width: int, height: int) -> list[Line]:
        return [((" q", "strong"), (" cancel and quit", "muted"))]

    def draw(self, view: View, width: int, height: int) -> list[Line]:
        if (job := self.host.job) is not None:
            return [
                spread(
                    ((f" {job.status}", "text"),),
                    (*_progress(job, 12), ("  Esc", "strong"), (" cancel ", "muted")),
                    width,
                )
            ]
        hints = [("←→", "move"), *self.host.main.tab.hints(view)]
        if len(view.study.models) > 1:
            hints.append(("m", "model"))
        if view.wider:
            hints.insert(1, ("Bksp", "widen"))
        pin = "pin" if view.pinned is None else f"pinned at {exact(view.pinned.threshold)}"
        hints += [("t", "type"), ("b", "best"), ("p", pin), ("e", "export"), ("o", "open"), ("g", "generate")]
        hints += [("$", "costs"), ("/", "filter"), ("c", "columns")]
        return [_as_many_as_fit(tuple(dict(hints).items()), width)]


@lru_cache(8)
def _as_many_as_fit(hints: tuple[tuple[str, str], ...], width: int) -> Line:
    line: Line = ()
    last: Line = ((" ?", "strong"), (" help ", "muted"), (" q", "strong"), (" quit", "muted"))
    for key, meaning in hints:
        hint = ((f" {key}", "strong"), (f" {meaning} ", "muted"))
        if width_of((*line, *hint, *last)) <= width:
            line += hint
    return line + last


class Welcome(Panel):
    """Progress, until there is data to show."""

    def draw_without_data(self, width: int, height: int) -> list[Line]:
        if (job := self.host.job) is None:
            return []
        gauge = _progress(job, min(width - 10, 40))
        return [
            *message(job.status, width, height - 4, "text"),
            (),
            ((" " * ((width - width_of(gauge)) // 2), "text"), *gauge),
        ]

    def draw(self, view: View, width: int, height: int) -> list[Line]:
        return []
