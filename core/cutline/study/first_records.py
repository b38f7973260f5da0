"""The settings of a record from version 0.1.0, which stated them only in its command."""

import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from cutline.datasets.engine.address import scheme_of
from cutline.study.saved import Part, SavedSource, recipe_of

_REPEATABLE = ("score", "fit", "threshold", "require")
_SWITCHES = ("lower_is_positive",)
_QUOTED = re.compile(r"""'[^']*'|"[^"]*"|\$'(?P<spelled>[^']*)'""")
_NOTES = {
    "where": r"Only rows where (.*)\.",
    "prevalence": r"Counts are rescaled to a prevalence of (.*), with the total held fixed\.",
    "weight": r'Counts are sums of "(.*)", so there are no intervals\.',
}


def settings_from_command(record: Part) -> tuple[list[SavedSource], Part]:
    """Its sources, and its options by name."""
    command = record.get("command", str)
    if command is None:
        sources, options = [SavedSource()], _from_models(record)
    else:
        sources, options = _from_words(record, command)
    # That version used a weight only when asked to.
    return sources, Part(record.file, "command: ", {"weight": "none"} | options)


def _from_words(record: Part, command: str) -> tuple[list[SavedSource], dict[str, object]]:
    try:
        words = shlex.split(_QUOTED.sub(_plainly_quoted, command))
    except ValueError:
        raise record.damaged("command") from None
    *generating, reporting = _commands(words)
    if reporting[:2] != ["cutline", "report"]:
        raise record.damaged("command")
    recipes = {
        each[3]: dict(_arguments(each[4:]))
        for each in generating
        if each[:3] == ["cutline", "generate", "-o"] and each[3:]
    }

    sources = []
    options: dict[str, object] = {}
    repeated: dict[str, list[str]] = {}
    for name, value in _arguments(reporting[2:]):
        if name == "sample":
            sources.append(SavedSource(sample=value))
        elif not name:
            sources.append(_source(record, value, recipes.get(value)))
        elif name in _REPEATABLE:
            options[name] = repeated[name] = [*repeated.get(name, ()), value]
        elif name in ("holdout", "labels_file"):
            options[name] = _from_the_record(record, value)
        else:
            options[name] = name in _SWITCHES or value
    options.pop("require", None)
    return sources, options


def _plainly_quoted(match: re.Match[str]) -> str:
    """shlex does not know $'\\x1b', in which control characters were spelled."""
    if match["spelled"] is None:
        return match.group()
    return shlex.quote(os.fsdecode(match["spelled"].encode().decode("unicode_escape").encode("latin-1")))


def _commands(words: list[str]) -> list[list[str]]:
    commands: list[list[str]] = [[]]
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if (word, following) == ("&&", "cutline"):
            commands.append([])
        else:
            commands[-1].append(word)
    return commands


def _arguments(words: list[str]) -> Iterator[tuple[str, str]]:
    """Each option's name and value. A source has no name."""
    rest = iter(words)
    for word in rest:
        flag, equals, value = word.partition("=")
        name = flag.removeprefix("--").replace("-", "_")
        if not word.startswith("--"):
            yield "", word
        elif equals or name in _SWITCHES:
            yield name, value
        else:
            yield name, next(rest, "")


def _source(record: Part, name: str, recipe: dict[str, str] | None) -> SavedSource:
    if recipe is not None:
        return SavedSource(generated=recipe_of(Part(record.file, "command: ", dict(recipe))))
    if scheme_of(name):
        return SavedSource(database=name)
    return SavedSource(file=_from_the_record(record, name))


def _from_the_record(record: Part, name: str) -> str:
    """A path was relative to wherever the command ran: beside the record, if it is there, or else here."""
    if scheme_of(name) or os.path.exists(Path(record.file).expanduser().parent / name) or not os.path.exists(name):
        return name
    return os.path.abspath(name)


def _from_models(record: Part) -> dict[str, object]:
    """For a pipe there was no command, and the costs were not stored."""
    models = record.parts("models")
    first = models[0]
    options: dict[str, object] = {
        "label": first.value("label", str),
        "positive": first.value("positive", str),
        "score": list(dict.fromkeys(model.value("score", str) for model in models)),
        "lower_is_positive": first.value("rule", str) == "<=",
        "by": first.get("by", str),
    }
    for note in first.texts("notes"):
        for name, pattern in _NOTES.items():
            if match := re.fullmatch(pattern, note, re.DOTALL):
                options[name] = match[1]
    return options
