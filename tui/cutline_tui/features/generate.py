"""Generating data."""

from dataclasses import replace
from functools import partial

from cutline.base.errors import CutlineError
from cutline.base.options import Options, parse_share
from cutline.base.text import exact, quoted, typed_number
from cutline.datasets.generated import GeneratedSource
from cutline.datasets.recipe import GROUPS, Recipe
from cutline.study.request import Request
from cutline_tui.state.view import View
from cutline_tui.widgets.dialogs import Field, Form, Next, Preset
from cutline_tui.widgets.feature import Host, Key

_PRESETS = {
    "Rare positives: 1% of 20,000 rows. PR collapses, and ROC stays": Recipe(20_000, 0.01),
    "Balanced: half of 20,000 rows": Recipe(20_000, 0.5),
    "A weak model": Recipe(2_000, 0.5, separation=0.3),
    "A nearly perfect model": Recipe(2_000, 0.5, separation=2),
    "Two models to compare": Recipe(2_000, 0.2, models=2),
    "Groups, of which one is weak": Recipe(2_000, 0.5, groups=len(GROUPS)),
    "A million rows": Recipe(1_000_000, 0.1),
    "The cats and lions that cutline starts with": Recipe(),
}


def recipe_of(view: View) -> Recipe | None:
    """How the open data was generated, if it was."""
    source = view.study.request.sources[0]
    return source.recipe if isinstance(source, GeneratedSource) else None


def lacks_groups(view: View) -> bool:
    """Whether the data is generated, and has no column of groups."""
    recipe = recipe_of(view)
    return recipe is not None and recipe.groups == 1


async def add_groups(host: Host) -> None:
    """Show the same generated rows in groups."""
    await _regenerate(host, host.view.options, groups=len(GROUPS))


async def add_model(host: Host) -> None:
    """Show the same generated rows with a second model."""
    await _regenerate(host, replace(host.view.options, score=()), models=2)


async def _regenerate(host: Host, options: Options, **changes: int) -> None:
    recipe = recipe_of(host.view)
    assert recipe is not None
    source = GeneratedSource(replace(recipe, **changes))
    await host.session.reopen(host.view, Request((source,), options))


async def _ask(host: Host) -> None:
    def check(*texts: str) -> Next:
        source = GeneratedSource(_parse(*texts))
        return partial(host.session.open, Request((source,), Options()))

    fields = _fields(recipe_of(host.view) or Recipe())
    presets = []
    for name, recipe in _PRESETS.items():
        values = [field.value for field in _fields(recipe)]
        presets.append(Preset(name, values))
    await host.ask(
        Form(
            "Generate",
            "Cats and lions, scored by logistic regression.",
            fields,
            check,
            presets,
        )
    )


def _fields(recipe: Recipe) -> list[Field]:
    rate = Field("Positive rate", placeholder="about half; or 1%")
    if recipe.positive_rate is not None:
        rate = Field(rate.label, exact(recipe.positive_rate))
    return [
        Field("Rows", exact(recipe.rows)),
        rate,
        Field("Separation", exact(recipe.separation)),
        Field("Seed", exact(recipe.seed)),
        Field("Models", exact(recipe.models)),
        Field("Groups", exact(recipe.groups)),
    ]


def _parse(rows: str, rate: str, separation: str, seed: str, models: str, groups: str) -> Recipe:
    return Recipe(
        rows=_whole_number(rows, "Rows"),
        positive_rate=parse_share(rate, "positive rate") if rate else None,
        separation=_number(separation, "Separation"),
        seed=_whole_number(seed, "The seed"),
        models=_whole_number(models, "Models"),
        groups=_whole_number(groups, "Groups"),
    )


def _number(text: str, what: str) -> float:
    value = typed_number(text)
    if value is None:
        raise CutlineError(f"{what} must be a number, not {quoted(text)}.")
    return value


def _whole_number(text: str, what: str) -> int:
    value = typed_number(text)
    if value is None or not value.is_integer():
        raise CutlineError(f"{what} must be a whole number, not {quoted(text)}.")
    return int(value)


KEY = Key("g", "Generate data", _ask, "generate", opens_form=True)
