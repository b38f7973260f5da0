"""The keys that change the tab, and those whose meaning depends on it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from cutline_tui.widgets.feature import (
    CHOOSE,
    ENTER,
    SORT,
    Hint,
    Host,
    Key,
    SharedKey,
    Tab,
    changing,
)

_ROWS_AROUND_A_LIST = 6


def number_keys(tabs: Sequence[Tab]) -> list[Key]:
    """A digit for each tab."""
    keys = []
    for index, tab in enumerate(tabs):
        open_it = changing(partial(replace, tab=index))
        keys.append(Key(str(index + 1), f"{tab.name} tab", open_it))
    return keys


def selection_keys(tabs: Sequence[Tab]) -> list[Key]:
    """The up and down arrows, described by what each tab selects."""
    nouns = _alternatives([tab.selection.noun for tab in tabs if tab.selection])
    return [
        Key("up k", f"Previous {nouns}", partial(_select, -1)),
        Key("down j", f"Next {nouns}", partial(_select, 1)),
    ]


def shared_key(shared: SharedKey, tabs: Sequence[Tab]) -> Key:
    """One key that does whatever the visible tab means by it, described by all of their meanings."""
    meanings = [key for tab in tabs for key in tab.keys if key.names == shared.names]
    phrases = [key.description for key in meanings if key.description]
    sentence = shared.sentence.format(_alternatives(phrases))
    return Key(
        shared.names,
        _capitalised(sentence),
        partial(_on_this_tab, shared.names),
    )


def own_keys(tabs: Sequence[Tab]) -> list[Key]:
    """The keys that a tab has to itself. On other tabs they do nothing."""
    shared = {ENTER.names, CHOOSE.names, SORT.names}
    return [
        Key(key.names, key.description, partial(_on_this_tab, key.names))
        for tab in tabs
        for key in tab.keys
        if key.names not in shared
    ]


async def _on_this_tab(names: str, host: Host) -> None:
    for key in host.tab.keys:
        if key.names == names:
            await key.action(host)


async def _select(step: int, host: Host) -> None:
    if selection := host.tab.selection:
        host.session.show(selection.move(host.view, step))


async def _page(direction: int, host: Host) -> None:
    """Scroll a page that does not fit, or else move the selection by a screenful."""
    height = host.body.size.height
    if host.body.max_scroll_y:
        host.body.scroll_relative(y=direction * (height - 1), animate=False)
    else:
        await _select(direction * max(height - _ROWS_AROUND_A_LIST, 1), host)


def _alternatives(phrases: Sequence[str]) -> str:
    """Such as "a, b or c", with a comma before "or" if the phrases are more than single words."""
    *others, last = phrases
    if not others:
        return last
    conjunction = ", or " if any(" " in phrase for phrase in phrases) else " or "
    return ", ".join(others) + conjunction + last


def _capitalised(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]


PAGE_UP = Key("K", "Up a page", partial(_page, -1))
PAGE_DOWN = Key("J space", "Down a page", partial(_page, 1))
PAGE_HINT = Hint("J K", "page")
