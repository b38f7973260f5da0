"""The rows behind a cell of the matrix. Only those on and near the screen are read from the source."""

from dataclasses import replace
from typing import Any

import numpy as np
from rich.text import Text

from cutline.base.progress import Progress
from cutline.base.text import amount, inert, plural
from cutline.datasets.dataset import Dataset
from cutline.evaluation import Evaluation
from cutline.ranking.rows import Listing, ScoredRows
from cutline.ranking.sorting import Array
from cutline_tui.lines import Line, Span, box, cells, left, message, right, spread, window
from cutline_tui.state import View
from cutline_tui.tabs import Tab
from cutline_tui.widgets.panel import Panel

_CELLS = {"fn": "missed", "fp": "false alarms", "tp": "caught", "tn": "left alone", "flipped": "flipped since the pin"}
_ORDERS = {
    "confident": "most confident first",
    "nearest": "nearest the threshold first",
    "costliest": "costliest first",
}
_KEPT_ROWS = 5000

Row = tuple[str, tuple[Any, ...]]


def _cells(view: View) -> list[str]:
    return [cell for cell in _CELLS if cell != "flipped" or view.pinned]


def _cell(view: View) -> str:
    return view.cell if view.cell in _cells(view) else "fn"


def _orders(view: View) -> list[str]:
    per_row = any(side.tail_cost is not None for side in view.model.ranking.classes)
    return [order for order in _ORDERS if order != "costliest" or per_row]


def _order(view: View) -> str:
    return view.row_order if view.row_order in _orders(view) else "confident"


def _by_score(view: View, rows: ScoredRows, cell: str) -> Listing:
    nearest = _order(view) == "nearest"
    if cell == "flipped" and view.pinned:
        return rows.flipped(view.cut, view.model.ranking.cut(view.pinned.threshold), nearest)
    return rows.cell(cell, view.cut, nearest)


def listed_rows(view: View, progress: Progress) -> tuple[ScoredRows, Listing]:
    rows = view.dataset.rows(progress)
    listing = _by_score(view, rows, _cell(view))
    return rows, rows.costliest(listing) if _order(view) == "costliest" else listing


def _ranked_rows(model: Evaluation, progress: Progress) -> ScoredRows:
    rows = model.dataset.rows(progress)
    progress.report("Ordering the rows")
    _ = rows.ranked
    return rows


def _fetched(dataset: Dataset, places: Array, progress: Progress) -> tuple[list[str], dict[int, Row]]:
    fetched = dataset.fetch(places, progress)
    where, frame = fetched.places, fetched.frame
    return frame.columns, dict(zip(places.tolist(), zip(where, frame.rows(), strict=True), strict=True))


class RowList(Panel):
    def __init__(self) -> None:
        super().__init__()
        self.forget(None)

    def forget(self, model: Evaluation | None) -> None:
        self._model = model
        self.columns: list[str] = []
        self.count = self._hidden = 0
        self._known: dict[int, Row] = {}
        self._widths: dict[int, int] = {}
        self._asked: tuple[int, ...] = ()

    def draw(self, view: View, width: int, height: int) -> list[Line]:
        model, background, cell = view.model, self.host.background, _cell(view)
        if self._model is not model:
            self.forget(model)
        job = background.get("rows", model, lambda progress: _ranked_rows(model, progress), patience=0.03)
        if job is None or (rows := job.result) is None:
            return message(job.status if job else "Working…", width, height)
        choices: Line = tuple(
            (
                f" {name.upper() if len(name) == 2 else name} {len(_by_score(view, rows, name)):,} ",
                "selected" if name == cell else "muted",
            )
            for name in _cells(view)
        )
        listing = _by_score(view, rows, cell)
        self.count = len(listing)
        selected, body = min(view.row, self.count - 1), None
        if _order(view) == "costliest":
            sorting = background.get(
                "order", (model, cell, view.cut, view.pins), lambda p: listed_rows(view, p)[1], patience=0.005
            )
            if sorting is None or sorting.result is None:
                body = message("Ordering by cost…", width - 2, height - 3)
            else:
                listing = sorting.result
        if not self.count:
            body = message("No rows here. Move the threshold, or press f for another cell.", width - 2, height - 3)
        body = body or self._table(view, rows, listing, selected, width - 2, height - 4)
        place = f"{selected + 1:,} of {self.count:,}" if self.count else ""
        place = f"< > {plural(self._hidden, 'more column')} · {place}" if self._hidden and place else place
        title = f"{_CELLS[cell].capitalize()}"
        return [spread(choices, (), width), *box(body, width, height - 1, title, _ORDERS[_order(view)], place)]

    def _table(
        self, view: View, rows: ScoredRows, listing: Listing, selected: int, width: int, room: int
    ) -> list[Line]:
        shown = window(selected, self.count, room)
        positions = listing.page(shown.start, shown.stop)
        places = rows.places[positions].tolist()
        nearby = rows.places[listing.page(shown.start - room, shown.stop + 3 * room)]
        if problem := self._fetch(view.dataset, places, nearby):
            return message(problem, width, room, "warning")

        model = view.model
        scores = [f"{model.ranking.sign * float(score):z.6g}" for score in rows.scores[positions]]
        wheres = [self._known[place][0] if place in self._known else "…" for place in places]
        lead = [max(8, *map(cells, wheres)), max(9, *map(len, scores))]
        lead[0] = min(lead[0], width // 3)
        layout = self._layout(view, width - sum(lead) - 4)

        def line(where: str, score: str, values: list[str], role: str, mark: str = " ") -> Line:
            rest = ((f"  {left(value, size)}", role) for value, (_, size) in zip(values, layout, strict=False))
            start: Span = (f"{mark} {left(where, lead[0])} {right(score, lead[1])}", role)
            return spread((start, *rest), (), width, (" ", role))

        self._hidden = len(self.columns) - len(layout)
        lines = [line("place", "score", [self.columns[index] for index, _ in layout], "muted")]
        for index, place, where, score in zip(shown, places, wheres, scores, strict=True):
            values = [_shown(self._known[place][1][column]) for column, _ in layout] if place in self._known else []
            lines.append(line(where, score, values, *(("selected", "▸") if index == selected else ("text", " "))))
        return lines

    def _fetch(self, model: Dataset, needed: list[int], nearby: Array) -> str | None:
        """Take in the rows that have arrived, and ask for any that are still missing. Returns what went wrong."""
        for _ in range(2):
            if not self._asked and any(place not in self._known for place in needed):
                self._known = {} if len(self._known) > _KEPT_ROWS else self._known
                self._asked = tuple(place for place in nearby.tolist() if place not in self._known)
            if not self._asked:
                break
            asked = np.array(self._asked)
            job = self.host.background.get("fetch", (model, self._asked), lambda p: _fetched(model, asked, p))  # noqa: B023
            if job is None or job.result is None:
                return str(job.failure) if job and job.failure else None
            self.columns, arrived = job.result
            self._known |= arrived
            self._asked = ()
            for _, values in arrived.values():
                for index, value in enumerate(values[:500]):
                    self._widths[index] = max(self._widths.get(index, 0), cells(inert(_shown(value)[:200])))
        return None

    def _layout(self, view: View, room: int) -> list[tuple[int, int]]:
        """Columns and their widths. Long text gets what is left, and the label and score, being implied, go last."""
        implied = (view.model.label, view.model.name)
        order = sorted(range(len(self.columns)), key=lambda index: self.columns[index] in implied)
        wanted = {index: max(self._widths.get(index, 8), min(cells(self.columns[index]), 14)) for index in order}
        layout: dict[int, int] = {}
        for index in order[min(view.first_column, max(len(order) - 1, 0)) :]:
            size = min(wanted[index], max(room * 3 // 5, 20), room - 2 - sum(layout.values()) - 2 * len(layout))
            if size < min(wanted[index], 12):
                break
            layout[index] = size
        if layout:
            longest = max(layout, key=lambda index: wanted[index] - layout[index])
            layout[longest] = min(wanted[longest], layout[longest] + room - sum(layout.values()) - 2 * len(layout))
        return list(layout.items())

    def pointed_at(self, view: View, x: int, y: int) -> View:
        shown = window(min(view.row, self.count - 1), self.count, self.outer_size.height - 4)
        return replace(view, row=shown[y - 3]) if 0 <= y - 3 < len(shown) else view


def _shown(value: object) -> str:
    return "" if value is None else str(value)


class RowsTab(Tab):
    def __init__(self) -> None:
        super().__init__()
        self._list = RowList()
        self.panels = (self._list,)

    def opened(self) -> None:
        """Read afresh, so that a file that has changed is noticed."""
        self._list.forget(None)
        self.host.background.forget("fetch")

    def hints(self, view: View) -> list[tuple[str, str]]:
        return [("↑↓", "row"), ("Enter", "read"), ("f", "cell"), ("s", "order"), ("e", "export"), ("J K", "page")]

    def selected(self, view: View, step: int) -> View:
        last = max(self._list.count - 1, 0) if self._list.columns else view.model.rows
        return replace(view, row=min(max(min(view.row, last) + step, 0), last))

    def reordered(self, view: View) -> View:
        orders = _orders(view)
        return replace(view, row_order=orders[(orders.index(_order(view)) + 1) % len(orders)], row=0)

    def scrolled(self, view: View, step: int) -> View:
        return replace(view, first_column=min(max(view.first_column + step, 0), max(len(self._list.columns) - 1, 0)))

    async def choose(self, view: View) -> None:
        choices = _cells(view)
        self.host.show(replace(view, cell=choices[(choices.index(_cell(view)) + 1) % len(choices)], row=0))

    async def enter(self, view: View) -> None:
        from cutline_tui.dialogs.reader import Reader, field_list

        def read(progress: Progress) -> tuple[str, Text] | None:
            rows, listing = listed_rows(view, progress)
            if not len(listing):
                return None
            index = min(view.row, len(listing) - 1)
            fetched = view.dataset.fetch(rows.places[listing.page(index, index + 1)], progress)
            where, frame = fetched.places, fetched.frame
            fields = field_list(zip(frame.columns, map(_shown, frame.row(0)), strict=True))
            return (f"{view.model.source}, {where[0]} · {amount(index + 1)} of {amount(len(listing))}", fields)

        await self.host.perform(read, lambda found: found and self.host.push_screen(Reader(*found)))
