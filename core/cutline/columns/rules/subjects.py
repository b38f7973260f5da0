"""Which column names a subject, such as a patient or a user, who has several rows. Those are not independent."""

from collections.abc import Iterable, Sequence
from enum import IntEnum

from cutline.columns.column import Column
from cutline.tables import vocabulary as words
from cutline.tables.names import Name
from cutline.tables.numbers import as_text, is_missing

_FEWEST_UNNUMBERED = 5
"""With fewer values, a column named user or customer is likelier to hold a kind, such as new or returning."""
_FEWEST_OTHERS = 20
"""With fewer values, a column such as store_id is likelier to hold a category."""
_FEWEST_OTHER_CLUSTERS = 50


class Closeness(IntEnum):
    """How surely rows that share a value are alike, from least to most."""

    OTHER_ID = 1
    OCCASION = 2
    INDIVIDUAL = 3


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_INDIVIDUALS = _names(
    "account animal athlete author borrower cardholder child client cust customer donor driver employee family "
    "household individual learner member mouse mrn paciente participant pat patient person pid player proband "
    "respondent speaker spk student subj subject uid user usubjid volunteer writer"
)
_OCCASIONS = _names(
    "admission case conversation doc document encounter episode exam lesion recording scan session slide specimen "
    "stay trip utterance video visit"
)
_IDENTIFYING = _names("id ids idx key uuid guid no nr nbr num number code name hash identifier")
_COUNTS_ROWS = _names("fold row rowid index unnamed")


def closeness(name: Name) -> Closeness | None:
    """patient, PatientID and user_name could name a subject. patient_age could not."""
    parts = [part for word in name.without_numbers for part in _without_run_on_id(word)]
    about = [part for part in parts if part not in _IDENTIFYING]
    identifies = bool(parts) and (parts[-1] in _IDENTIFYING or name.says_id)
    if identifies or len(about) == 1:
        if about and about[-1] in _INDIVIDUALS:
            return Closeness.INDIVIDUAL
        if about and about[-1] in _OCCASIONS:
            return Closeness.OCCASION
    if name.says_id and not name.has(_COUNTS_ROWS | words.LABEL | words.OUTCOME | words.MODEL_KIND):
        return Closeness.OTHER_ID
    return None


def _without_run_on_id(word: str) -> tuple[str, ...]:
    stem = word.removesuffix("id")
    if stem != word and stem in _INDIVIDUALS | _OCCASIONS:
        return stem, "id"
    return (word,)


def names_subjects(column: Column) -> bool:
    """It is named as a subject's id is, and has enough values to be one, whether or not they repeat."""
    found = closeness(column.title)
    if found is None or column.fractional:
        return False
    if found is Closeness.OTHER_ID:
        return len(column.distinct) >= _FEWEST_OTHERS or column.title.has_only(words.ID)
    if column.title.says_id:
        return len(column.distinct) > 1
    # A visit or a session with few values counts one subject's visits.
    return len(column.distinct) >= (_FEWEST_UNNUMBERED if found is Closeness.INDIVIDUAL else _FEWEST_OTHERS)


def repeated_subject(columns: Iterable[Column]) -> Column | None:
    """The id that best tells which rows go together. Of two alike, the one with fewer values holds the other.

    A table that is sorted by visit repeats nobody in its first rows, so pass whole columns where that can be done.
    """
    repeated = [column for column in columns if names_subjects(column) and _repeats(column)]
    return min(repeated, key=_rank, default=None)


def likely_cluster(columns: Sequence[Column], is_whole_table: bool) -> Column | None:
    """The id by which intervals should group rows. Of only some rows, a subject's id need not be seen to repeat."""
    # A store or a product with few values is a category, from which new rows will come too.
    possible = [column for column in columns if _is_named_as_subject(column) or _is_id_of_many(column)]
    found = repeated_subject(possible)
    if is_whole_table:
        return found
    may_repeat = [column for column in possible if _is_named_as_subject(column) and names_subjects(column)]
    return found or min(may_repeat, key=_rank, default=None)


def _is_named_as_subject(column: Column) -> bool:
    found = closeness(column.title)
    return found is Closeness.INDIVIDUAL or (found is Closeness.OCCASION and len(column.distinct) >= _FEWEST_OTHERS)


def _is_id_of_many(column: Column) -> bool:
    if closeness(column.title) is not Closeness.OTHER_ID:
        return False
    return column.title.has_only(words.ID) or len(column.distinct) >= _FEWEST_OTHER_CLUSTERS


def _repeats(column: Column) -> bool:
    present = as_text(column.values)
    return bool(present.filter(~is_missing(present)).is_duplicated().any())


def _rank(column: Column) -> tuple[bool, int, int, str]:
    found = closeness(column.title)
    may_count_visits = found is Closeness.OCCASION and len(column.distinct) < _FEWEST_OTHERS
    return may_count_visits, -(found or 0), len(column.distinct), column.name
