"""Asking what to slice by: a column, its period, and the order of its dates."""

from collections.abc import Awaitable, Callable, Iterator
from functools import partial

import polars as pl

from cutline.base.progress import Progress
from cutline.columns.question import ColumnPreview
from cutline.datasets.periods import PERIODS
from cutline.datasets.slicing import WhichOrder
from cutline.tables.stamps import Ambiguous, stamps_in
from cutline.tables.where.moments import DAY_FIRST, MONTH_FIRST, ORDERS, YEAR_FIRST
from cutline_tui.features.slices import finding
from cutline_tui.state.view import View
from cutline_tui.widgets.column_options import column_options
from cutline_tui.widgets.dialogs import Choice, Option
from cutline_tui.widgets.feature import Host

_EXAMPLES = {DAY_FIRST: "31/12/2026", MONTH_FIRST: "12/31/2026", YEAR_FIRST: "26/12/31"}


async def ask_for_column(host: Host) -> None:
    view = host.view
    used = {view.model.label, *(model.score for model in view.study.models)}
    search = finding.search_of(view)
    ranks = {name: rank for rank, name in enumerate(search.columns if search else ())}
    # Of those that were not searched, columns with a few values come first, and the label and the scores last.
    columns = sorted(
        view.dataset.previews,
        key=lambda column: (ranks.get(column.name, len(ranks)), column.name in used, not column.classes),
    )
    dated = [column.name for column in columns if _holds_times(column)]

    async def slice_by(column: str) -> None:
        if column in dated:
            await _slice_by_time(host, column)
        else:
            _show(host, column)

    options = column_options(columns, slice_by)
    for name in dated:
        periods = list(_period_options(host, name))
        is_showing = f"{finding.column_of(view)}:".startswith(f"{name}:")
        if is_showing:
            plain, *others = sorted(options, key=lambda option: option.name != name)
            options = [plain, *periods, *others]
        else:
            options += periods
    hint = "Which column splits the rows into groups?"
    if len(ranks) > 1:
        hint += " Those whose mistakes differ most come first."
    if dated:
        hint += f" For periods, type {dated[0]}:week or the like."
    await host.ask(Choice("Slice by", hint, options))


async def ask_order(
    host: Host,
    doubt: WhichOrder,
    slice_by: Callable[[str], Awaitable[None]],
    cancelled: Callable[[], None] | None = None,
) -> None:
    options = [
        Option(f"{ORDERS[order].capitalize()} first, as in {_EXAMPLES[order]}", partial(slice_by, by))
        for order, by in doubt.answers.items()
    ]
    title = " or ".join(ORDERS[order] for order in doubt.answers).capitalize()
    await host.ask(Choice(f"{title} first?", doubt.ask, options, cancelled=cancelled))


def keeping_the_order(view: View, where: str) -> View:
    """The dates of one period may not show whether the day comes first, though those of all did."""
    by = view.options.by
    for order in ORDERS:
        if by and f"({order}(" in where and not _order_in(by):
            return view.with_study(view.study.sliced_by(f"{by}:{order}"))
    return view


def _order_in(by: str) -> str:
    return next((f":{order}" for order in ORDERS if f":{order}:" in f"{by}:"), "")


def _holds_times(column: ColumnPreview) -> bool:
    try:
        return stamps_in([pl.Series(column.values, dtype=pl.String)]) is not None
    except Ambiguous:
        return True


def _period_options(host: Host, column: str) -> Iterator[Option]:
    by = host.view.options.by or ""
    settled = _order_in(by) if by.startswith(f"{column}:") else ""
    for period in PERIODS:
        yield Option(f"{column}:{period}", partial(_slice_by_time, host, f"{column}:{period}{settled}"))


async def _slice_by_time(host: Host, by: str) -> None:
    """The slices are read first, since that may raise a question or find too many periods."""
    view = host.view

    def read(progress: Progress) -> WhichOrder | str:
        try:
            view.study.slices(view.active, by, progress)
        except WhichOrder as doubt:
            return doubt
        return by

    async def go_on(found: WhichOrder | str) -> None:
        if isinstance(found, WhichOrder):
            await ask_order(host, found, partial(_slice_by_time, host))
        else:
            _show(host, found)

    await host.session.perform(read, go_on)


def _show(host: Host, by: str) -> None:
    host.session.show(host.view.with_study(host.view.study.sliced_by(by)))
