"""The command line that gives the same numbers again."""

from dataclasses import fields, replace

from cutline.base.options import Options
from cutline.base.text import exact, shell_word
from cutline.datasets.generated import GeneratedSource
from cutline.study.study import Decision


def command_for(decision: Decision, requirements: tuple[str, ...] = ()) -> str | None:
    """None for a pipe or arrays, which cannot be read again."""
    request, models = decision.study.request, decision.study.models
    if any(source.arguments is None for source in (*request.sources, request.labels, request.holdout) if source):
        return None
    thresholds = () if decision.goal else tuple(map(exact, decision.thresholds))
    options = replace(
        request.options,
        sample=None,
        goal=decision.goal,
        threshold=thresholds[:1] if len(set(thresholds)) == 1 else thresholds,
        # Their names, unlike what was typed, hold no password.
        holdout=request.holdout.name if request.holdout else None,
        labels_file=request.labels.name if request.labels else None,
    )
    # Spell out what was guessed, so that the command does not depend on the guess.
    if len({(model.label, model.positive) for model in models}) == 1:
        options = replace(options, label=models[0].label, positive=models[0].positive)
    if len(request.sources) == 1 and not options.fit:
        options = replace(options, score=tuple(model.name for model in models))

    words = ["cutline", "report", *(word for source in request.sources for word in source.arguments or ())]
    for field in fields(Options):
        value, flag = getattr(options, field.name), f"--{field.name.replace('_', '-')}"
        if value is True:
            words.append(flag)
        elif value:
            words += _flagged(flag, value if isinstance(value, tuple) else (value,))
    commands = [[*words, *_flagged("--require", requirements)]]
    for source in request.sources:
        if isinstance(source, GeneratedSource) and source.arguments:
            commands.insert(0, ["cutline", "generate", "-o", *source.arguments, *source.recipe.arguments])
    return " && ".join(" ".join(map(shell_word, command)) for command in commands)


def _flagged(flag: str, values: tuple[str, ...]) -> list[str]:
    return [word for value in values for word in ([f"{flag}={value}"] if value.startswith("-") else [flag, value])]
