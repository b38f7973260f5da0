"""A column's name as words."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property, lru_cache

from cutline.tables import vocabulary

_NUMBERING_OF_REPEATS = r" \((?![01]\))\d+\)$"
_EMPTY_DECIMALS = r"(?<=\d)\.0+(?![\d.])"
_INSIDE_CAMEL_CASE = r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{3})"
_SYMBOL_WITH_A_HAT = r"(?<![a-z])([yp])[\W_]hat(?![a-z])"
_ACCENTS = "[\u0300-\u036f]"
_NUMBER_OR_WORD = r"(?:(?<![^\W_])-)?\d+|[^\W\d_]+"
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_MADE_UP = r"column \d+|Unnamed: \d+|__index_level_\d+__"

_NAMES_REMEMBERED = 1 << 15  # More than a table may have columns.
_LONGEST_RUN = 40
_SHORTEST_STEM = 5
_INFLECTIONS = ("s", "ed", "ure")
# A letter or two would be found inside any word, unless they are a whole word of their script.
_SHORT_WORDS = {word for word in vocabulary.KNOWN if len(word) < 3 and word.isascii()} - {"y", "is", "gt"}
_JOINABLE = sorted(vocabulary.KNOWN - _SHORT_WORDS, key=lambda word: (-len(word), word))
_ENDINGS = ("probability", "prediction", "proba", "score", "label", "prob", "pred")


@dataclass(frozen=True)
class Name:
    text: str

    @cached_property
    def words(self) -> tuple[str, ...]:
        """In lower case and without accents, however they are joined: yTrue, y_true and ytrue are the same."""
        text = unicodedata.normalize("NFKD", self.text)
        text = unicodedata.normalize("NFC", re.sub(_ACCENTS, "", text))
        text = re.sub(f"{_NUMBERING_OF_REPEATS}|{_EMPTY_DECIMALS}", "", text)
        text = re.sub(_INSIDE_CAMEL_CASE, " ", text)
        text = re.sub(_SYMBOL_WITH_A_HAT, r"\1hat", text.casefold())
        runs = re.findall(_NUMBER_OR_WORD, text)
        return tuple(word for run in runs for word in _separated(run))

    @cached_property
    def topic(self) -> frozenset[str]:
        """The words that say what the column is about, such as fraud in is_fraud and in fraud_score."""
        if self.made_up:
            return frozenset()
        return frozenset(word for word in self.words if word not in vocabulary.KNOWN and not is_number(word))

    @property
    def made_up(self) -> bool:
        """The file gave the column no name."""
        return bool(re.fullmatch(_MADE_UP, self.text))

    @property
    def without_numbers(self) -> tuple[str, ...]:
        return tuple(word for word in self.words if not is_number(word))

    def has(self, words: Collection[str]) -> bool:
        return any(map(words.__contains__, self.words))

    def has_only(self, words: Collection[str]) -> bool:
        return all(word in words for word in self.words)

    def shares_topic(self, other: "Name") -> bool:
        return any(same_stem(ours, theirs) for ours in self.topic for theirs in other.topic)

    def is_about_the_same_as(self, longer: "Name") -> bool:
        """Its whole topic is in the other name, as that of is_fraud is in xgb_fraud_score."""
        return bool(self.topic) and all(any(same_stem(ours, theirs) for theirs in longer.topic) for ours in self.topic)

    @property
    def says_score(self) -> bool:
        return self.has(vocabulary.PROBABILITY | vocabulary.SCORE | vocabulary.LOGIT) and not self.says_other_number

    @property
    def says_other_number(self) -> bool:
        """As score_threshold and pred_time do."""
        return self.has(vocabulary.NOT_A_SCORE)

    @property
    def says_id(self) -> bool:
        ends = self.words[:1] + self.words[-1:]
        return any(word in vocabulary.ID for word in ends) and not self.says_score

    @property
    def familiar(self) -> bool:
        """It could head a label, a score or an id."""
        for_a_class = vocabulary.TRUTH | vocabulary.LABEL | vocabulary.PREDICTED
        alone = vocabulary.OUTCOME | vocabulary.VOUCHED | vocabulary.VAGUE_SCORE | vocabulary.CONFIDENCE
        if self.says_score or self.says_id:
            return True
        if self.has(for_a_class):
            return len(self.topic) < 2
        return self.has(alone) and not self.topic


@lru_cache(_NAMES_REMEMBERED)
def name_of(text: str) -> Name:
    return Name(text)


def is_number(word: str) -> bool:
    return bool(_NUMBER.fullmatch(word))


def same_stem(word: str, other: str) -> bool:
    """Whether two words differ at most in a short ending, as toxic and toxicity do."""
    shorter, longer = sorted((word, other), key=len)
    if len(shorter) < _SHORTEST_STEM:
        return shorter == longer or (len(shorter) > 2 and longer.removeprefix(shorter) in _INFLECTIONS)
    stem = shorter[: max(_SHORTEST_STEM, len(shorter) - 2)]
    return longer.startswith(stem) and len(longer) - len(shorter) <= 4


def _separated(run: str) -> tuple[str, ...]:
    """The words in a run of letters, such as predscore or fraudscore."""
    if run in vocabulary.KNOWN or len(run) > _LONGEST_RUN:
        return (run,)
    if known := _as_known_words(run):
        return known
    for ending in _ENDINGS:
        start = run.removesuffix(ending)
        if start != run and len(start) > 1:
            return (*_separated(start), ending)
    return (run,)


@lru_cache(_NAMES_REMEMBERED)
def _as_known_words(run: str) -> tuple[str, ...] | None:
    if not run:
        return ()
    for word in _JOINABLE:
        if run.startswith(word) and (rest := _as_known_words(run[len(word) :])) is not None:
            return (word, *rest)
    return None
