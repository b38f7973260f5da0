"""Which class is positive. It is never chosen by AUC, order or frequency."""

from collections.abc import Sequence
from dataclasses import dataclass

from cutline.base.text import listed, quoted, shell_word, suggestion
from cutline.columns.calls import Calls, calls_of, could_be_confidence
from cutline.columns.classes import as_classes, class_key, conventional
from cutline.columns.column import Column
from cutline.columns.given import Given, ScoreColumns
from cutline.columns.label import Label
from cutline.columns.question import Question
from cutline.columns.reading import marked_lower
from cutline.columns.relations import clearly_rises, sum_to_one
from cutline.columns.rules.class_scores import ClassScore
from cutline.tables import vocabulary


@dataclass(frozen=True)
class Positive:
    key: str
    reason: str
    obvious: bool = True
    """It was given, or is what anyone would assume."""
    from_calls: bool = False


def stated_positive(given: Given, label: Label) -> Positive | None:
    """The class that --positive names."""
    typed = given.options.positive
    if typed is None:
        return None
    key = class_key(typed)
    if key is not None:
        key = (as_classes([key], label.classes) or {}).get(key, key)
        has_no_rows = len(label.classes) == 1 and given.excerpt.complete
        if key in label.classes or has_no_rows:
            return Positive(key, "--positive names it")
    names = label.classes.values()
    raise Question(
        f"Column {quoted(label.name)} has no class {quoted(typed)}.{suggestion(typed, names)} "
        f"Its classes are {listed(names)}.",
        "Pass one of them to --positive.",
        label.name,
        about_class=True,
    )


def usual_positive(label: Label) -> Positive | None:
    """The class that convention, or the label's own name, makes positive."""
    if pair := conventional(label.classes):
        return Positive(pair.positive, "that is the convention")
    if key := label.column.namesake_class:
        return Positive(key, "the label is named for it", obvious=False)
    return None


def positive_for(
    given: Given, label: Label, scores: Sequence[ScoreColumns], by_class: dict[Column, ClassScore], calls: list[Calls]
) -> Positive:
    """The positive class, now that the scores are chosen. They must be scores for it."""
    rising = [score.column for score in scores if not given.says_lower(score)]
    falling = [score.column for score in scores if given.says_lower(score)]
    named = {score: by_class[score].key for score in rising if score in by_class}
    named_against = {by_class[score].key for score in falling if score in by_class}
    positive = (
        stated_positive(given, label)
        or _by_name_of_scores(label, set(named.values()), named_against)
        or usual_positive(label)
        or _by_calls(label, rising, calls)
        or _by_meaning(label, rising, falling, calls)
    )
    if positive is None:
        raise which_class(label, [*rising, *falling])
    _check_every_class_is_scored(label, by_class)
    for score, key in named.items():
        if key != positive.key:
            flag = "--lower-is-positive"
            if len(scores) > 1:
                flag = f"--score {shell_word(marked_lower(score.name, given.table.columns))}"
            raise Question(
                f"{quoted(score.name)} is named for the class {quoted(label.shown(key))}, "
                f"but the positive class is {quoted(label.shown(positive.key))}.",
                f"Pass {flag} to flag its low values, or choose another --positive or --score.",
                label.name,
                about_class=True,
            )
    return positive


def _by_name_of_scores(label: Label, named: set[str], named_against: set[str]) -> Positive | None:
    """`named_against` has the classes of the scores whose low values are flagged, which speak for the other class."""
    opposites = {next((other for other in label.classes if other != key), key) for key in named_against}
    if len(named | opposites) != 1 or len(label.classes) > 2:
        return None
    (key,) = named | opposites
    reason = "the score is named for it"
    if not named:
        reason = "the score is named for the other class, and low values are flagged"
    pair = conventional(label.classes)
    if pair is not None and pair.positive == key:
        return usual_positive(label)
    return Positive(key, reason, obvious=pair is None and bool(named))


def _by_calls(label: Label, scores: list[Column], found: list[Calls]) -> Positive | None:
    if len(label.classes) != 2:
        return None
    tops = {calls.class_above_the_cut(score): calls for score in scores for calls in calls_of(score, found)}
    tops.pop(None, None)
    if len(tops) != 1:
        return None
    ((key, calls),) = tops.items()
    reason = f"{quoted(calls.column.name)} predicts it for high scores"
    return Positive(str(key), reason, obvious=False, from_calls=True)


def unusual_class(label: Label) -> Positive | None:
    """Of two classes, the one that stands against an ordinary one, as spam does against ham."""
    unusual = [key for key in label.classes if key not in vocabulary.ORDINARY]
    if len(label.classes) != 2 or len(unusual) != 1:
        return None
    return Positive(unusual[0], "the other class is the ordinary one", obvious=False)


def _by_meaning(label: Label, rising: list[Column], falling: list[Column], calls: list[Calls]) -> Positive | None:
    """Nothing says that the scores are for the unusual class, so it stands only if they clearly rise with it.

    If they fall with it, the other class is not taken instead. That would hide a model that runs backwards.
    """
    positive = unusual_class(label)
    if positive is None:
        return None
    signed = [(score, 1) for score in rising] + [(score, -1) for score in falling]
    for score, sign in signed:
        if any(each.plain for each in calls) and could_be_confidence(score, len(label.classes)):
            continue  # It can be converted for either class.
        if not clearly_rises(label.column, positive.key, score, sign):
            return None
    return positive


def _check_every_class_is_scored(label: Label, by_class: dict[Column, ClassScore]) -> None:
    """Beside the probabilities of two classes, a third value marks rows to leave out, and not more negatives."""
    scored = {named.key for named in by_class.values()}
    unscored = [name for key, name in label.classes.items() if key not in scored]
    if len(scored) == 2 and unscored and sum_to_one(list(by_class)):
        raise Question(
            f"The scores are those of two classes, but {quoted(label.name)} also holds {listed(unscored)}.",
            "Leave those rows out with --where.",
            label.name,
            about_class=True,
        )


def which_class(label: Label, scores: list[Column]) -> Question:
    shown = sorted(label.classes.values())
    if len(shown) > 2:
        ask = f"Column {quoted(label.name)} has {len(shown)} classes: {listed(shown)}. Which is positive?"
        way_out = "Pass --positive CLASS to set it against the rest, or leave rows out with --where."
    elif shown == ["-1"]:
        ask = f'Every label in {quoted(label.name)} is "-1", which usually means that the labels are withheld.'
        way_out = "Pass --labels-file FILE. If these rows really are all negative, pass --positive 1."
    elif len(shown) == 1:
        ask = f"Every label in {quoted(label.name)} is {quoted(shown[0])}. Which class is positive?"
        way_out = "Pass --positive CLASS, even if no row has it."
    else:
        for_one_class = scores and not could_be_confidence(scores[0], len(shown))
        subject = f"does {quoted(scores[0].name)} predict" if for_one_class else "is positive"
        ask = f"Which class {subject}, {listed(shown, 'or')}?"
        way_out = f"Pass {' or '.join(f'--positive {shell_word(name)}' for name in shown)}."
    return Question(ask, way_out, label.name, about_class=True)
