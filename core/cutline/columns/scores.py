"""Weighing the evidence for the scores: one model's, or several."""

from dataclasses import dataclass
from itertools import combinations

from cutline.base.options import FITS, MAX_MODELS
from cutline.base.text import listed, quoted, shell_word
from cutline.columns.calls import Calls
from cutline.columns.column import Column
from cutline.columns.evidence import Candidate, Strength, candidates, names_of, strongest
from cutline.columns.given import Given, ScoreColumns
from cutline.columns.label import Label
from cutline.columns.question import Question
from cutline.columns.relations import same_order, sum_to_one, surely_unrelated
from cutline.columns.restatements import with_a_mirror_image, without_derived, without_mirror_images
from cutline.columns.rules import score as rules
from cutline.columns.rules.class_scores import says_logits
from cutline.tables import vocabulary

_WIDE_TABLE = 50
_FEATURES_OF_A_DATA_SET = 2
"""With this many other numbers in it, a table may well have no score at all."""
_OF_A_MODEL = (
    (vocabulary.MODEL | vocabulary.MODEL_KIND | vocabulary.CALLER | vocabulary.EVENT)
    | (vocabulary.PROBABILITY | vocabulary.LOGIT | vocabulary.PREDICTED)
    | {"risk", "raw", "old", "new", "champion", "challenger"}
)


@dataclass(frozen=True)
class ChosenScores:
    scores: tuple[ScoreColumns, ...]
    reasons: tuple[str, ...]
    passed_over: tuple[str, ...] = ()


def choose_scores(given: Given, label: Label, context: rules.ScoreContext, calls: list[Calls]) -> ChosenScores:
    if given.scores or given.options.fit:
        return ChosenScores(given.scores, ("--score names it",) * len(given.scores))

    found = _candidates(given, label, context)
    distinct = without_mirror_images(without_derived(found), context, calls)
    best = _without_features(strongest(distinct), distinct)
    best = _with_unfamiliar_models(best, distinct, label)
    doubtful = _doubtful(best, distinct) or _with_a_stranger(best, label) or with_a_mirror_image(best, distinct)
    if not best or doubtful:
        raise _question(given, label, doubtful, distinct, calls)

    # Among many features, one that happens to lie between 0 and 1 is not worth naming.
    weakest = Strength.VAGUE_NAME if _features(distinct) > _FEATURES_OF_A_DATA_SET else Strength.TYPICAL_VALUES
    rivals = [each for each in distinct if each not in best and each.strength >= weakest]
    rivals = [each for each in rivals if not _is_for_another_class(each.column, context)]
    scores = tuple(_with_other_logit(given, label, each.column, context) for each in best)
    return ChosenScores(scores, tuple(each.reason for each in best), names_of(rivals))


def _candidates(given: Given, label: Label, context: rules.ScoreContext) -> list[Candidate]:
    def among(columns: list[Column]) -> list[Candidate]:
        return candidates(filter(rules.could_be_a_score, columns), rules.RULES, context)

    pool = [column for column in given.beside_the_scores if column.name != label.name]
    if len(pool) > _WIDE_TABLE:
        # Reading every column's numbers is slow, and cannot change a choice that a name has made.
        telling = vocabulary.KNOWN | vocabulary.MODEL
        found = among([column for column in pool if column.title.has(telling) or column in context.by_class])
        if any(each.strength >= Strength.PLAIN_NAME for each in found):
            return found
    return among(pool)


def _features(found: list[Candidate]) -> int:
    return sum(each.strength == Strength.POSSIBLE_VALUES for each in found)


def _without_features(best: list[Candidate], found: list[Candidate]) -> list[Candidate]:
    """Of equally named columns, drop those that are more likely to be a model's inputs or its raw outputs."""
    probabilities = [each for each in best if each.column.within_unit]
    if best and best[0].strength == Strength.POSSIBLE_VALUES:
        return [each for each in best if not each.column.title.has(vocabulary.ATTRIBUTE)]
    if best and best[0].strength == Strength.EXPLICIT_NAME:
        return probabilities or best
    if best and best[0].strength == Strength.TELLING_WORD and _features(found):
        return [each for each in best if _says_model_output(each.column)] or probabilities or best
    return best


def _with_unfamiliar_models(best: list[Candidate], found: list[Candidate], label: Label) -> list[Candidate]:
    """In a table of nothing but probabilities, some named only for their models, the rest are models too."""
    bare_names = all(each.column.title.has(vocabulary.MODEL) and not each.column.title.says_score for each in best)
    if not best or best[0].strength != Strength.TELLING_WORD or not bare_names or _features(found):
        return best
    unit = [each for each in found if each.column.within_unit and not surely_unrelated(label.column, each.column)]
    models = [each for each in found if each in best or each in unit]
    return models if len(models) <= MAX_MODELS else best


def _doubtful(best: list[Candidate], found: list[Candidate]) -> list[Candidate]:
    """The columns to offer, if the best are not clearly the scores."""
    if not best:
        return []
    if len(best) > 1 and not _are_models(best):
        return best
    if max(each.strength for each in best) <= Strength.TYPICAL_VALUES:
        return best if _could_be_features(best, found) else []
    rivals = [each for each in found if each not in best and _outweighs_the_name(each, best)]
    return [*best, *rivals] if rivals else []


def _outweighs_the_name(rival: Candidate, best: list[Candidate]) -> bool:
    """Many things are called a score, so the word alone does not settle it against what looks like a probability."""
    if rival.strength < Strength.TYPICAL_VALUES or best[0].strength == Strength.EXPLICIT_NAME:
        return False
    if best[0].strength == Strength.TELLING_WORD and not any(_says_model_output(each.column) for each in best):
        return rival.column.within_unit or rival.strength == Strength.VAGUE_NAME
    on_another_scale = not any(each.column.within_unit or each.column.numbers is None for each in best)
    return on_another_scale and rival.column.within_unit and rival.strength >= Strength.VAGUE_NAME


def _says_model_output(column: Column) -> bool:
    name = column.title
    # As in score_a and score_v2.
    only_a_tag = name.says_score and all(len(word) == 1 for word in name.topic)
    return name.has(_OF_A_MODEL) or rules.says_p(column) or only_a_tag


def _with_a_stranger(best: list[Candidate], label: Label) -> list[Candidate]:
    """Several models, if one of them may be a feature: its name does not say, and it is unrelated to the label."""
    if len(best) < 2 or best[0].strength > Strength.TELLING_WORD:
        return []
    unsure = [each.column for each in best if not _says_model_output(each.column)]
    return best if any(surely_unrelated(label.column, column) for column in unsure) else []


def _could_be_features(best: list[Candidate], found: list[Candidate]) -> bool:
    """With only values to go by, probabilities are scores where the table has little else."""
    if len(best) == 1:
        return best[0].strength == Strength.TYPICAL_VALUES and _features(found) >= _FEATURES_OF_A_DATA_SET
    return _features(found) > 0 or not all(each.column.within_unit for each in best)


def _are_models(best: list[Candidate]) -> bool:
    """Equally good scores are several models, unless they are the parts of one model's output."""
    columns = [each.column for each in best]
    if len(columns) > MAX_MODELS or any(column.numbers is None for column in columns):
        return False
    parents = {column.name.rpartition(".")[0] for column in columns}
    fields_of_one_object = len(parents) == 1 and "" not in parents
    numbered = len({column.title.without_numbers for column in columns}) == 1
    items_of_one_list = numbered and any("." in column.name or not column.within_unit for column in columns)
    named_twice = len({column.title.words for column in columns}) < len(columns)
    complements = sum_to_one(columns) or any(sum_to_one(pair) for pair in combinations(columns, 2))
    return not (fields_of_one_object or items_of_one_list or named_twice or complements)


def _is_for_another_class(column: Column, context: rules.ScoreContext) -> bool:
    named = context.by_class.get(column)
    return named is not None and named.key != context.positive


def _with_other_logit(given: Given, label: Label, column: Column, context: rules.ScoreContext) -> ScoreColumns:
    """One class's logit alone does not rank the rows as the model does. Its lead over the other's does."""
    own = context.by_class.get(column)
    if own is None or column.within_unit:
        return ScoreColumns(column)
    others = [other for other, named in context.by_class.items() if named.stem == own.stem and named.key != own.key]
    # Logarithms of two probabilities are in opposite orders too, but only their difference is 0 where they tie.
    logarithms = bool(column.known.max() <= 0)
    if not others or (len(others) == 1 and same_order(column, others[0], sign=-1) and not logarithms):
        return ScoreColumns(column)
    if len(others) == 1 and says_logits(own.stem):
        return ScoreColumns(column, minus=others[0])
    difference = shell_word(f"{column.name} - {others[0].name}")
    raise Question(
        f"{listed(each.name for each in (column, *others))} in {given.table.name} are not probabilities, "
        f"so {quoted(column.name)} alone may not rank the rows as the model does.",
        f"Pass --score {shell_word(column.name)} to use it as it is, or --score {difference} for a difference.",
        label.name,
    )


def _question(
    given: Given, label: Label, doubtful: list[Candidate], found: list[Candidate], calls: list[Calls]
) -> Question:
    table = given.table.name
    named = bool(doubtful) and doubtful[0].strength > Strength.TYPICAL_VALUES
    # The right answer may be any number at all, so all are offered, with the likeliest first.
    rest = sorted((each for each in found if each not in doubtful), key=lambda each: -each.strength)
    offered = [*doubtful, *(each for each in rest if not named or each.strength >= Strength.TYPICAL_VALUES)]
    which = f"holds the score, {listed(names_of(offered), 'or')}?"
    if named:
        way_out = f"Pass --score COLUMN, or up to {MAX_MODELS} of them to compare."
        return Question(f"Which column of {table} {which}", way_out, label.name)

    sentences = [f"No column of {table} is clearly a model's score."]
    if calls and calls[0].plain:
        sentences.append(f"{quoted(calls[0].column.name)} holds only classes, which have no threshold to choose.")
    if offered:
        sentences.append(f"Which, if any, {which}")
    first, *others = FITS
    fit = f"--label {shell_word(label.name)} --fit {first} (or {' or '.join(others)})"
    return Question(
        " ".join(sentences), f"Pass --score COLUMN. With features and no scores, fit a model: {fit}.", label.name
    )
