"""The command line that gives the same numbers again."""

from collections.abc import Sequence
from dataclasses import fields

from cutline.base.options import Options
from cutline.base.text import shell_word
from cutline.datasets.generated import GeneratedSource
from cutline.report.settings import frozen_options
from cutline.study.decision import Decision


def command_for(decision: Decision, requirements: Sequence[str] = ()) -> str | None:
    """None for a pipe or arrays, which cannot be read again."""
    request = decision.study.request
    if any(source.arguments is None for source in request.inputs):
        return None

    commands = []
    report = ["cutline", "report"]
    for source in request.sources:
        report += source.arguments or []
        if isinstance(source, GeneratedSource) and source.arguments:
            commands.append(["cutline", "generate", "-o", *source.arguments, *source.recipe.arguments])
    report += _option_words(frozen_options(decision))
    report += _repeated("--require", requirements)
    commands.append(report)
    return " && ".join(" ".join(map(shell_word, command)) for command in commands)


def _option_words(options: Options) -> list[str]:
    words = []
    for option in fields(Options):
        flag = f"--{option.name.replace('_', '-')}"
        value = getattr(options, option.name)
        if value is True:
            words.append(flag)
        elif isinstance(value, tuple):
            words += _repeated(flag, value)
        elif value:
            words += _repeated(flag, [value])
    return words


def _repeated(flag: str, values: Sequence[str]) -> list[str]:
    words = []
    for value in values:
        if value.startswith("-"):
            words.append(f"{flag}={value}")  # By itself, it would be read as another option.
        else:
            words += [flag, value]
    return words
