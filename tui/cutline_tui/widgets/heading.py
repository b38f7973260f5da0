"""The top two lines: what is open, and the tabs."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from textual.geometry import Offset

from cutline.base.text import class_in_words, plural
from cutline.datasets.engine.address import EngineSource
from cutline.evaluation import Evaluation
from cutline_tui.drawing.lines import Line, Span, spread
from cutline_tui.drawing.text import cells, clip, first_that_fits
from cutline_tui.state.jobs import Status
from cutline_tui.state.view import View
from cutline_tui.widgets.panel import NARROW_BELOW, Panel, Space

_PROGRAM_TEXT = " cutline "
_PROGRAM: Span = (_PROGRAM_TEXT, "positive strong")
_TABS_ROW = 1
_SOURCE_WORTH_KEEPING = 18
_SHORTEST_SOURCE = 8
_LONGEST_CLASS = 16
_LONGEST_LABEL = 20
_LONGEST_SCORE = 24


def heading(tab_names: Sequence[str]) -> Panel:
    """The heading, where a click on a tab opens it."""
    return Panel(
        partial(_draw, tab_names),
        id="heading",
        point_at=partial(_point_at, tab_names),
        without_data=_draw_name,
    )


def _draw_name(status: Status | None, space: Space) -> list[Line]:
    return [(_PROGRAM,)]


def _draw(tab_names: Sequence[str], view: View, space: Space) -> list[Line]:
    tabs = _tabs(tab_names, view, space.width)
    if following := _following(view):
        tabs = spread(tabs, following, space.width)
    return [_title(view, space.width), tabs]


def _following(view: View) -> Line:
    followed = [source for source in view.study.request.sources if source.is_followed]
    if not followed:
        return ()
    if view.is_stalled:
        return (("stalled ", "warning"),)
    return (("ended " if all(source.has_ended for source in followed) else "following ", "muted"),)


def _title(view: View, width: int) -> Line:
    source = view.model.source
    room = width - len(_PROGRAM_TEXT) - 1
    waiting = _unlabelled(view)
    facts = _facts(view.model, room - cells(waiting) - min(cells(source), _SOURCE_WORTH_KEEPING)) + waiting
    room -= cells(facts)
    # A path can lose its folders, but the end of an address says little alone.
    if cells(source) > room and not _is_on_an_engine(view):
        _, _, source = source.rpartition("/")
    source = clip(source, max(room, _SHORTEST_SOURCE))
    return (_PROGRAM, (f" {source}", "strong"), (facts, "muted"))


def _unlabelled(view: View) -> str:
    found = view.model.unlabelled_at(view.threshold)
    return f" · +{found.rows:,} with no label, {found.flagged:,} flagged" if found else ""


def _is_on_an_engine(view: View) -> bool:
    engines = [source.name for source in view.study.request.sources if isinstance(source, EngineSource)]
    return view.model.source in engines


def _facts(model: Evaluation, room: int) -> str:
    size = plural(model.rows, "row")
    positives = _class_size(model.positives, model.positive, model.label)
    negatives = _class_size(model.rows - model.positives, model.negative, model.label)
    columns = f"{clip(model.label, _LONGEST_LABEL)} by {clip(model.name, _LONGEST_SCORE)}"
    wordings = (
        f" · {size} · {positives}, {negatives} · {columns}",
        f" · {positives}, {negatives} · {columns}",
        f" · {size} · {columns}",
        f" · {size}",
    )
    return first_that_fits(wordings, room)


def _class_size(count: int, name: str, label: str) -> str:
    in_words = class_in_words(name, label)
    link = " " if in_words == name else " are "
    return f"{count:,}{link}{clip(in_words, _LONGEST_CLASS)}"


def _tabs(tab_names: Sequence[str], view: View, width: int) -> Line:
    titles = [f" {number} {name} " for number, name in enumerate(tab_names, 1)]
    numbers_only = width < max(NARROW_BELOW, len("".join(titles)))
    spans = []
    for index, title in enumerate(titles):
        if index == view.tab:
            spans.append((title, "selected"))
        else:
            spans.append((f" {index + 1} " if numbers_only else title, "muted"))
    return tuple(spans)


def _point_at(tab_names: Sequence[str], view: View, space: Space, cell: Offset) -> View:
    if cell.y != _TABS_ROW:
        return view
    end = 0
    for index, (text, _) in enumerate(_tabs(tab_names, view, space.width)):
        end += len(text)
        if cell.x < end:
            return replace(view, tab=index)
    return view
