"""The two themes, and the style of each role. Blue and orange stay apart under every common colour blindness."""

from functools import cache

from rich.style import Style
from textual.color import Color
from textual.theme import Theme

from cutline.metrics.counts import RIGHT, Counts

DARK, LIGHT = "cutline-dark", "cutline-light"

_COLOURS = {
    DARK: {
        "background": "#12151b",
        "surface": "#1c212b",
        "text": "#dfe3ea",
        "muted": "#98a1b0",
        "frame": "#5b6576",
        "positive": "#56b4e9",
        "negative": "#f0a030",
        "accent": "#f5e663",
        "review": "#d2a8ff",
        "warning": "#f0a030",
        "model0": "#56b4e9",
        "model1": "#f0a030",
        "model2": "#e092c0",
        "model3": "#3cc9a0",
        "model4": "#dfe3ea",
        "model5": "#ff7a5c",
    },
    LIGHT: {
        "background": "#fcfcfa",
        "surface": "#eceef1",
        "text": "#1c212b",
        "muted": "#565f6e",
        "frame": "#8e96a3",
        "positive": "#0063b0",
        "negative": "#b85400",
        "accent": "#a0158c",
        "review": "#00705a",
        "warning": "#a34a00",
        "model0": "#0063b0",
        "model1": "#b85400",
        "model2": "#8a4fa8",
        "model3": "#007a5a",
        "model4": "#1c212b",
        "model5": "#c2304a",
    },
}
_WITHOUT_COLOUR = {
    "muted": "dim",
    "frame": "dim",
    "strong": "bold",
    "accent": "bold",
    "warning": "bold",
    "selected": "reverse",
    "band": "underline",
    "moving": "reverse",
}

_HEAT_LEVELS = 5
_HEAT_COLOURS = {"right": "positive", "wrong": "negative"}
_COOLEST_TINT = 0.1
_TINT_PER_LEVEL = 0.085
_SELECTED_TINT = 0.22
_BAND_TINT = 0.16


def themes() -> list[Theme]:
    """The same colours, for Textual's own widgets."""
    return [
        Theme(
            name=name,
            dark=name == DARK,
            primary=colours["positive"],
            secondary=colours["negative"],
            accent=colours["accent"],
            warning=colours["warning"],
            error=colours["warning"],
            success=colours["positive"],
            foreground=colours["text"],
            background=colours["background"],
            surface=colours["surface"],
            panel=colours["surface"],
        )
        for name, colours in _COLOURS.items()
    ]


def cell_colour(cell: str) -> str:
    """Blue for right calls and orange for mistakes, wherever the cells are shown."""
    return _HEAT_COLOURS[_kind_of(cell)]


def cell_heat(counts: Counts, cell: str) -> str:
    """The role of a background in that colour, which deepens with the cell's share of its class."""
    return f"{_kind_of(cell)}:{round(counts.share_of_class(cell) * _HEAT_LEVELS)}"


def _kind_of(cell: str) -> str:
    return "right" if cell in RIGHT else "wrong"


@cache
def style_of(roles: str, theme: str, no_colour: bool) -> Style:
    """Roles are separated by spaces, and later ones win."""
    if no_colour:
        attributes = [_WITHOUT_COLOUR.get(role, "") for role in roles.split()]
        return Style.parse(" ".join(["default on default", *attributes]))
    colours = _COLOURS.get(theme, _COLOURS[DARK])
    style = Style(color=colours["text"], bgcolor=colours["background"])
    for role in roles.split():
        style += _style_of_role(role, colours)
    return style


def _style_of_role(role: str, colours: dict[str, str]) -> Style:
    kind, _, level = role.partition(":")
    if kind in _HEAT_COLOURS:
        return _tint(
            colours,
            _HEAT_COLOURS[kind],
            _COOLEST_TINT + _TINT_PER_LEVEL * int(level),
        )
    if role == "selected":
        return _tint(colours, "positive", _SELECTED_TINT) + Style(bold=True)
    if role == "band":
        return _tint(colours, "review", _BAND_TINT)
    if role == "moving":
        return Style(reverse=True)
    if role == "strong":
        return Style(bold=True)
    if role == "accent":
        return Style(color=colours[role], bold=True)
    return Style(color=colours[role])


def _tint(colours: dict[str, str], name: str, strength: float) -> Style:
    background = Color.parse(colours["background"])
    return Style(bgcolor=background.blend(Color.parse(colours[name]), strength).hex)
