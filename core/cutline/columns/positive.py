"""Which class is positive. It never comes from AUC, order or frequency."""

from dataclasses import dataclass

from cutline.base.options import Options
from cutline.base.text import listed, quoted, shell_word, suggestion
from cutline.columns.calls import class_above_the_cut
from cutline.columns.classes import as_classes, class_key, conventional
from cutline.columns.excerpt import Column
from cutline.columns.question import Question


@dataclass
class PositiveChoice:
    options: Options
    label: Column
    classes: dict[str, str]
    named: dict[Column, str]
    """The scores that are named for a class."""
    calls: list[Column]
    complete: bool
    """The excerpt holds every class in the table."""
    tentative: bool = False

    def given(self) -> str | None:
        if self.options.positive is None:
            return None
        key = class_key(self.options.positive)
        if key is not None and key not in self.classes:
            key = (as_classes([key], self.classes) or {key: key})[key]
        if key is not None and (key in self.classes or (len(self.classes) == 1 and self.complete)):
            return key
        raise Question(
            f"Column {quoted(self.label.name)} has no class {quoted(self.options.positive)}."
            f"{suggestion(self.options.positive, self.classes.values())} "
            f"Its classes are {listed(self.classes.values())}.",
            "Pass one of them to --positive.",
            self.label.name,
            about_class=True,
        )

    def convention(self) -> str | None:
        return (conventional(self.classes) or (None,))[0]

    def for_scores(self, scores: list[Column], positive: str | None) -> str:
        named = {self.named[score] for score in scores if score in self.named}
        lower = self.options.lower_is_positive
        if positive is None and len(named) == 1 and len(self.classes) <= 2:
            (key,) = named
            return next((other for other in self.classes if other != key), key) if lower else key
        positive = positive or self.usual(scores)
        for score in scores:
            if self.named.get(score, positive) != positive and not lower:
                raise Question(
                    f"{quoted(score.name)} is named for the class {quoted(self.classes.get(self.named[score], ''))}, "
                    f"but the positive class is {quoted(self.classes.get(positive, positive))}.",
                    "Pass --lower-is-positive to flag its low values, or choose another --positive or --score.",
                    self.label.name,
                    about_class=True,
                )
        return positive

    def usual(self, scores: list[Column]) -> str:
        if found := self.convention():
            return found
        if len(self.classes) == 2 and len(scores) == 1:
            for call in self.calls:
                meaning, top = as_classes(call.classes, self.classes), class_above_the_cut(call, scores[0])
                if meaning and top and len(call.classes) == 2 and not self.options.lower_is_positive:
                    self.tentative = True
                    return meaning[top]
        raise self.question(scores)

    def question(self, scores: list[Column]) -> Question:
        shown = sorted(self.classes.values())
        if len(shown) > 2:
            ask = f"Column {quoted(self.label.name)} has {len(shown)} classes: {listed(shown)}. Which is positive?"
            way_out = "Pass --positive CLASS to set it against the rest, or leave rows out with --where."
        elif len(shown) == 1:
            ask = f"Every label in {quoted(self.label.name)} is {quoted(shown[0])}. Which class is positive?"
            way_out = "Pass --positive CLASS, even if no row has it."
        else:
            subject = f"does {quoted(scores[0].name)} predict" if scores else "is positive"
            ask = f"Which class {subject}, {listed(shown, 'or')}?"
            way_out = f"Pass {' or '.join(f'--positive {shell_word(name)}' for name in shown)}."
        return Question(ask, way_out, self.label.name, about_class=True)
