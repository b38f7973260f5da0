"""What a column's name says about it. These words, and no list of tools, are how columns are recognised."""

import re
import unicodedata
from functools import lru_cache


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_TRUTH = _set("true truth actual actuals gold gt groundtruth observed obs reference expected human ytrue")
_LABEL = _set("label labels target targets")
_OUTCOME = _set("y class outcome response")
_SPLIT = _set("test val valid validation eval holdout oof")
_PREDICTED = _set("pred preds predict predicted prediction predictions fitted yhat ypred")
_DECIDED = _set("flagged guess decision verdict model output")
_SCORE = _set("score scores prob probs proba probas probability probabilities yscore yprob")
_RAW_SCORE = _set("logit logits logodds odds llr margin")
_VAGUE_SCORE = _set("p pr confidence conf logprob risk output likelihood propensity posterior decision")
_FILLER = _set("y hat model class label value values log function raw of positive pos ground is") | _SPLIT
_ID = _set("id ids idx index row rowid key uuid guid fold unnamed")
_WEIGHT = _set("weight weights wt")
_CALLER = _set("judge llm ai answer classification result top")
_NOT_A_SCORE = _set("threshold cutoff time latency ms seconds count version")
NEGATIONS = _set("not non no")


@lru_cache(4096)
def words(name: str) -> tuple[str, ...]:
    text = re.sub(r" \((?![01]\))\d+\)$|(?<=\d)\.0+(?![\d.])", "", unicodedata.normalize("NFKC", name))
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)
    return tuple(re.findall(r"(?:(?<![^\W_])-)?\d+|[^\W\d_]+", text.casefold()))


def is_predicted(name: str) -> bool:
    """Named as a model's call."""
    return bool(set(words(name)) & (_PREDICTED | _DECIDED)) or words(name) == ("y", "hat")


def could_be_a_call(name: str) -> bool:
    """Named as a class of some kind. Beside the truth, that is a model's call."""
    return is_predicted(name) or bool(label_rank(name)) or bool(set(words(name)) & _CALLER)


def is_plain_call(name: str) -> bool:
    return is_predicted(name) or "label" in words(name)


def is_confidence(name: str) -> bool:
    return bool(set(words(name)) & {"confidence", "conf", "certainty", "logprob"})


def is_class_list(name: str) -> bool:
    """An item of a list of class names, which gives the order of a list of scores."""
    return bool(re.search(r"(classes|labels|names)\.\d+$", name, re.IGNORECASE))


def is_plain_prediction(name: str) -> bool:
    found = set(words(name))
    return bool(found & (_PREDICTED | _LABEL)) and found <= _PREDICTED | _LABEL | _FILLER


def is_id(name: str) -> bool:
    found = words(name)
    return bool(found) and (found[0] in _ID or found[-1] in _ID) and not score_rank(name)


def is_weight(name: str) -> bool:
    return bool(set(words(name)) & _WEIGHT)


def is_unnamed(name: str) -> bool:
    return bool(re.fullmatch(r"column \d+|Unnamed: \d+|__index_level_\d+__", name))


def label_rank(name: str) -> int:
    """How surely a name means the true class: 0 not at all, 4 beyond doubt."""
    found = words(name)
    if not found or is_predicted(name) or set(found) & _SCORE or is_class_list(name):
        return 0
    if set(found) <= _TRUTH | _LABEL | _OUTCOME | _FILLER | {"name", "id"}:
        if set(found) & _TRUTH:
            return 4
        if set(found) & (_LABEL | _OUTCOME):
            return 1 if set(found) & {"name", "id"} else 3 if set(found) & _LABEL else 2
    if found[0] in ("true", "actual", "gold") or found[-1] in ("true", "truth", "actual"):
        return 4
    return 1 if found[-1] in _LABEL else 0


def score_rank(name: str) -> int:
    """How surely a name means a model's score: 0 not at all, 4 beyond doubt."""
    found = set(words(name))
    if found & _NOT_A_SCORE or is_class_list(name):
        return 0
    if words(name) in (("y", "hat"), ("p", "hat")):
        return 3
    plain = found <= _SCORE | _RAW_SCORE | _VAGUE_SCORE | _PREDICTED | _FILLER
    if found & _SCORE:
        return 4 if plain else 2
    if found & (_RAW_SCORE | _PREDICTED):
        return 3 if plain else 2
    return 1 if (found & _VAGUE_SCORE and plain) or words(name)[:1] == ("p",) else 0


def is_generic(found: tuple[str, ...]) -> bool:
    """Whether these words only say "probability", so that a number beside them can be a class."""
    return set(found) <= _SCORE | _RAW_SCORE | _VAGUE_SCORE | _PREDICTED | _FILLER


def topic(name: str) -> set[str]:
    """The words that say what a column is about, such as fraud in is_fraud and fraud_score."""
    return {word for word in words(name) if len(word) > 2 and not is_generic((word,)) and word != "column"}


def is_familiar(name: str) -> bool:
    return bool(label_rank(name) or score_rank(name) or is_id(name))
