"""How the shared threshold treats each group of rows."""

from dataclasses import dataclass, replace

from cutline.base.progress import Progress
from cutline.base.text import fixed, percent, span
from cutline.evaluation import Evaluation, Slice
from cutline.metrics.point import Point
from cutline.metrics.table import METRICS
from cutline.statistics.slices import TESTED
from cutline_tui.lines import Line, box, clip, message, paragraph, table, window
from cutline_tui.state import View
from cutline_tui.tabs import Tab
from cutline_tui.widgets.panel import Panel

_HEADERS = ("Slice", "Rows", "Pos.", "Flagged", "Prec.", "Recall", "FPR", "AUC")
_RATES = (*TESTED, "roc_auc")


@dataclass(frozen=True)
class _Row:
    name: str
    model: Evaluation
    point: Point
    part: Slice | None = None

    def value(self, column: int) -> float | None:
        sizes = (0, self.model.rows, self.model.positives)
        return sizes[column] if column < len(sizes) else self.rate(("flag_rate", *_RATES)[column - len(sizes)])

    def rate(self, name: str) -> float | None:
        return self.model.roc_auc if name == "roc_auc" else self.point.value(METRICS[name])

    def interval(self, name: str) -> tuple[float, float] | None:
        return self.model.roc_auc_interval if name == "roc_auc" else self.model.interval(METRICS[name], self.point)


def _sliced(view: View, column: str, progress: Progress) -> list[Slice]:
    slices = list(view.study.slices(view.active, column, progress).values())
    for model in (view.model, *(each.evaluation for each in slices)):
        progress.report("Measuring the slices")
        _ = model.roc_auc_interval
    return slices


class SliceTable(Panel):
    slices: list[Slice] = []  # noqa: RUF012

    def rows(self, view: View) -> list[_Row]:
        rows = [_Row(each.name, each.evaluation, each.evaluation.at(view.threshold), each) for each in self.slices]
        column = view.slice_order
        # Whatever is most in need of a look comes first: the largest, the most flagged, the least precise.
        sign = 1 if _HEADERS[column] in ("Prec.", "Recall", "AUC") else -1
        return sorted(rows, key=lambda row: ((value := row.value(column)) is None, sign * (value or 0)))

    @staticmethod
    def index(view: View, rows: list[_Row]) -> int:
        return next((index for index, row in enumerate(rows) if row.name == view.slice_name), 0)

    def draw(self, view: View, width: int, height: int) -> list[Line]:
        column, self.slices = view.options.by, []
        if column is None:
            return message(
                "See whom the mistakes fall on.\nPress f to choose a column, or start with --by COLUMN.", width, height
            )
        job = self.host.background.get(
            "slices", (view.model, column), lambda p: _sliced(view, column, p), patience=0.05
        )
        if job is None or job.result is None:
            return message(job.status if job else "Working…", width, height)
        self.slices = job.result
        rows = self.rows(view)
        selected = self.index(view, rows)
        shown = window(selected, len(rows), height - 6)
        listed = [_Row("(all)", view.model, view.point), *(rows[index] for index in shown)]
        headers = [name + "↓" * (index == view.slice_order > 0) for index, name in enumerate(_HEADERS)]
        texts = [self._texts(view, row, width) for row in listed]
        body = table([headers, *texts], selected - shown.start + 2, width - 2)
        legend = (
            "no marks for weighted rows"
            if view.model.ranking.weighted
            else "▲▼ differs beyond noise · ? too few to judge"
        )
        framed = box(body, width, height - 2, f"By {clip(column, 24)}", legend, f"{selected + 1} of {len(rows)}")
        return [*framed, *self._detail(rows[selected], width)]

    def _texts(self, view: View, row: _Row, width: int) -> list[str]:
        marks = row.part.differences(row.point, view.point, len(self.slices)) if row.part else {}
        rates = [{1: "▲", -1: "▼"}.get(marks.get(name, 0), " ") + fixed(row.rate(name)) for name in _RATES]
        if width >= 120:
            rates = [
                f"{text} {span(row.interval(name), 2 + (width >= 140)):9}"
                for text, name in zip(rates, _RATES, strict=True)
            ]
        sizes = [f"{row.model.rows:,}", f"{row.model.positives:,}"]
        room = (
            width - 46 - len(f"{view.model.rows:,}{view.model.positives:,}") - 40 * (width >= 120) - 8 * (width >= 140)
        )
        small = " ?" if row.part and row.part.small else ""
        return [
            clip(row.name, max(room, 8) - len(small)) + small,
            *sizes,
            percent(row.rate("flag_rate")).rjust(7),
            *rates,
        ]

    @staticmethod
    def _detail(row: _Row, width: int) -> list[Line]:
        named = zip(("precision", "recall", "FPR", "AUC"), _RATES, strict=True)
        intervals = ", ".join(f"{label} {span(found)}" for label, name in named if (found := row.interval(name)))
        return paragraph(
            f"{clip(row.name, 40)}, 95% intervals: {intervals}." if intervals else "", width, "muted", most=2
        )

    def pointed_at(self, view: View, x: int, y: int) -> View:
        rows = self.rows(view)
        shown = window(self.index(view, rows), len(rows), self.outer_size.height - 6)
        return replace(view, slice_name=rows[shown[y - 3]].name) if 0 <= y - 3 < len(shown) else view


class SlicesTab(Tab):
    def __init__(self) -> None:
        super().__init__()
        self._table = SliceTable()
        self.panels = (self._table,)

    def hints(self, view: View) -> list[tuple[str, str]]:
        return [("f", "column"), *([("↑↓", "slice"), ("Enter", "narrow"), ("s", "sort")] if view.options.by else [])]

    def selected(self, view: View, step: int) -> View:
        if not (rows := self._table.rows(view)):
            return view
        return replace(view, slice_name=rows[min(max(self._table.index(view, rows) + step, 0), len(rows) - 1)].name)

    def reordered(self, view: View) -> View:
        return replace(view, slice_order=(view.slice_order + 1) % len(_HEADERS), slice_name=None)

    async def choose(self, view: View) -> None:
        from cutline_tui.dialogs.columns import ask_slices

        await ask_slices(self.host, view)

    async def enter(self, view: View) -> None:
        rows = self._table.rows(view)
        if not rows:
            await self.choose(view)
        elif view.options.fit:
            self.host.say("Narrowing would fit the model again on this slice alone. To do that, filter with /.")
        elif (part := rows[self._table.index(view, rows)].part) is not None:
            before = view.options.where
            options = replace(view.options, where=f"({before}) AND {part.where}" if before else part.where)
            await self.host.reopen(replace(view.study.request, options=options), wider=(*view.wider, before))
