"""The two themes, and the style of each role. Blue and orange stay apart under every common colour blindness."""

from functools import cache

from rich.style import Style
from textual.color import Color
from textual.theme import Theme

HEAT_LEVELS = 5

# fmt: off
_COLOURS = {
    "dark": {
        "background": "#12151b", "surface": "#1c212b", "text": "#dfe3ea", "muted": "#98a1b0", "frame": "#5b6576",
        "positive": "#56b4e9", "negative": "#f0a030", "accent": "#f5e663", "warning": "#f0a030",
        "model0": "#56b4e9", "model1": "#f0a030", "model2": "#e092c0", "model3": "#3cc9a0", "model4": "#dfe3ea",
        "model5": "#ff7a5c",
    },
    "light": {
        "background": "#fcfcfa", "surface": "#eceef1", "text": "#1c212b", "muted": "#565f6e", "frame": "#8e96a3",
        "positive": "#0063b0", "negative": "#b85400", "accent": "#a0158c", "warning": "#a34a00",
        "model0": "#0063b0", "model1": "#b85400", "model2": "#8a4fa8", "model3": "#007a5a", "model4": "#1c212b",
        "model5": "#c2304a",
    },
}
# fmt: on
_WITHOUT_COLOUR = {"muted": "dim", "frame": "dim", "accent": "bold", "selected": "reverse", "warning": "bold"}

THEMES = [
    Theme(
        name=f"cutline-{name}", dark=name == "dark", primary=colours["positive"], secondary=colours["negative"],
        accent=colours["accent"], warning=colours["warning"], error=colours["warning"], success=colours["positive"],
        foreground=colours["text"], background=colours["background"], surface=colours["surface"],
        panel=colours["surface"],
    )
    for name, colours in _COLOURS.items()
]  # fmt: skip


@cache
def style_of(roles: str, theme: str, no_colour: bool) -> Style:
    """Roles are separated by spaces, and later ones win."""
    if no_colour:
        words = ("bold" if role == "strong" else _WITHOUT_COLOUR.get(role, "") for role in roles.split())
        return Style.parse(" ".join(("default", "on", "default", *words)))
    colours = _COLOURS["light" if theme.endswith("light") else "dark"]

    def tint(colour: str, share: float) -> Style:
        return Style(bgcolor=Color.parse(colours["background"]).blend(Color.parse(colours[colour]), share).hex)

    style = Style(color=colours["text"], bgcolor=colours["background"])
    for role in roles.split():
        if role.startswith(("right", "wrong")):
            style += tint("positive" if role.startswith("right") else "negative", 0.1 + 0.085 * int(role[-1]))
        elif role == "selected":
            style += tint("positive", 0.22) + Style(bold=True)
        elif role == "strong":
            style += Style(bold=True)
        else:
            style += Style(color=colours[role], bold=True if role == "accent" else None)
    return style
