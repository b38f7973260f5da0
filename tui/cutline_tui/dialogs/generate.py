"""Generating data."""

from dataclasses import astuple
from functools import partial

from cutline.base.errors import CutlineError
from cutline.base.options import Options, parse_share
from cutline.base.text import exact, quoted, typed_number
from cutline.datasets.generated import GeneratedSource
from cutline.datasets.recipe import Recipe
from cutline.study.request import Request
from cutline_tui.app import CutlineApp
from cutline_tui.dialogs.form import Field, Form, Next
from cutline_tui.state import View

_LABELS = ("Rows", "Positive rate", "Separation", "Seed", "Models")
_PRESETS = {
    "Rare positives: 1% of 20,000 rows. PR collapses, and ROC stays": Recipe(20_000, 0.01),
    "Balanced: half of 20,000 rows": Recipe(20_000, 0.5),
    "A weak model": Recipe(2_000, 0.5, 0.3),
    "A nearly perfect model": Recipe(2_000, 0.5, 2),
    "Two models to compare": Recipe(2_000, 0.2, models=2),
    "A million rows": Recipe(1_000_000, 0.1),
    "The cats and lions that cutline starts with": Recipe(),
}


def _texts(recipe: Recipe) -> list[str]:
    return ["" if value is None else exact(value) for value in astuple(recipe)]


def _number(text: str, what: str, whole: bool = True) -> float:
    value = typed_number(text)
    if value is None or (whole and not value.is_integer()):
        raise CutlineError(f"{what} must be a {'whole ' * whole}number, not {quoted(text)}.")
    return value


async def ask(app: CutlineApp, view: View) -> None:
    def check(rows: str, rate: str, separation: str, seed: str, models: str) -> Next:
        recipe = Recipe(
            int(_number(rows, "Rows")),
            parse_share(rate, "positive rate") if rate else None,
            _number(separation, "Separation", whole=False),
            int(_number(seed, "The seed")),
            int(_number(models, "Models")),
        )
        return partial(app.open, Request((GeneratedSource(recipe),), Options()))

    source = view.study.request.sources[0]
    current = source.recipe if isinstance(source, GeneratedSource) else Recipe()
    fields = [
        Field(label, text, "about half; or 1%" * (not text))
        for label, text in zip(_LABELS, _texts(current), strict=True)
    ]
    presets = [(name, _texts(recipe)) for name, recipe in _PRESETS.items()]
    await app.push_screen(Form("Generate", "Cats and lions, scored by logistic regression.", fields, check, presets))
