"""From a saved record to the sources and options that it was made with."""

from dataclasses import fields

from cutline.base.errors import CutlineError
from cutline.base.options import NONE, Options
from cutline.base.text import exact
from cutline.study.first_records import settings_from_command
from cutline.study.saved import Part, SavedSource, Settings, recipe_of


def settings_of(record: Part) -> Settings:
    """The cuts are the models' own, so that editing one in the record takes effect."""
    if record.get("settings", dict) is None:
        sources, chosen = settings_from_command(record)
    else:
        settings = record.part("settings")
        sources, chosen = [_source(each) for each in settings.parts("sources")], settings.part("options")

    models = record.parts("models")
    reviews = [_review(model) for model in models]
    cuts = {
        "threshold": [exact(model.number("threshold")) for model in models],
        "review": [review or NONE for review in reviews] if any(reviews) else None,
    }
    options = Part(chosen.file, chosen.path, chosen.members | cuts | {"goal": None, "decision": None})
    return Settings(tuple(sources), _options(options))


def _review(model: Part) -> str | None:
    return exact(model.part("review").number("threshold")) if model.get("review", dict) else None


def _source(saved: Part) -> SavedSource:
    return SavedSource(
        file=saved.get("file", str),
        sample=saved.get("sample", str),
        generated=None if saved.get("generated", dict) is None else recipe_of(saved.part("generated")),
        database=saved.get("database", str),
    )


def _options(saved: Part) -> Options:
    defaults = {field.name: field.default for field in fields(Options)}
    found: dict[str, object] = {}
    for name, value in saved.members.items():
        if value is None:
            continue
        if name not in defaults:
            raise CutlineError(f'{saved.file} needs the option "{name}", from a newer cutline. Upgrade to open it.')
        if isinstance(defaults[name], tuple):
            found[name] = saved.texts(name)
        else:
            found[name] = saved.value(name, bool if isinstance(defaults[name], bool) else str)
    return Options(**found)  # type: ignore[arg-type]
