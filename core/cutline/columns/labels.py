"""Which column holds the truth, and what its classes are."""

from cutline.base.errors import CutlineError
from cutline.base.options import Options
from cutline.base.text import listed, quoted
from cutline.columns.classes import MAX_CLASSES, NONE, class_key, classes_of, is_number
from cutline.columns.excerpt import Column, Excerpt
from cutline.columns.question import Question
from cutline.columns.scores import class_columns
from cutline.tables import names


class LabelChoice:
    def __init__(self, excerpt: Excerpt, options: Options, given: list[Column], free: list[Column]) -> None:
        """`given` are the scores that the user named, and `free` the columns that no option has taken."""
        self.excerpt, self.options, self.table = excerpt, options, excerpt.table
        self.given, self.free = given, free
        self.tentative = False
        self.label = self._label()

    def _label(self) -> Column:
        joined = self.table.truth_columns
        if self.options.label is not None:
            original = self.table.match(self.options.label, list(joined.values()))
            name = next((name for name, known in joined.items() if known == original), None)
            return self.excerpt.columns[name or self.table.find(self.options.label, "--label")]
        pool = [column for column in self.free if not joined or column.name in joined]
        ranks = {c: rank for c in pool if (rank := names.label_rank(joined.get(c.name, c.name)))}
        # A plain name is the label even if its values are odd, so that the message is about those values.
        ranks = {
            c: rank for c, rank in ranks.items() if c.categorical or (rank >= 3 and not c.fractional and c.classes)
        }
        found = [column for column, rank in ranks.items() if rank == max(ranks.values())]
        if not found:
            empty = [c for c in pool if names.label_rank(c.name) >= 3 and not len(c.distinct)]
            found = empty[:1] or self._labels_by_value(pool)
        if len(found) == 1:
            return found[0]
        if found:
            ask = f"Which column of {self.table.name} holds the true label, {listed((c.name for c in found), 'or')}?"
        else:
            ask = (
                f"No column of {self.table.name} looks like a true label. Its columns are {listed(self.table.columns)}."
            )
        raise Question(ask, "Pass --label COLUMN." if found or joined else "Pass --label COLUMN or --labels-file FILE.")

    def _labels_by_value(self, pool: list[Column]) -> list[Column]:
        self.tentative |= any(len(column.distinct) < 2 for column in pool)
        pool = [c for c in pool if not names.is_predicted(c.name) and names.score_rank(c.name) < 2]
        # Scores that are named for a column's classes, or for its topic, point to it.
        scored = [*self.given, *(c for c in self.free if names.score_rank(c.name))]
        by_classes = [column for column in pool if self._has_a_score_for_each_class(column)]
        two_valued = [column for column in pool if column.two_valued]
        by_topic = [c for c in two_valued if any(names.topic(c.name) & names.topic(score.name) for score in scored)]
        if not (by_classes or two_valued) and len(rest := [c for c in pool if c.categorical]) == 1:
            return rest if len(self.table.columns) == 2 else []
        return by_classes or by_topic or two_valued

    def _has_a_score_for_each_class(self, column: Column) -> bool:
        if not (1 < len(column.distinct) <= 50 and column.categorical) or all(map(is_number, column.classes)):
            return False
        named = class_columns([*self.given, *self.free], column.classes)
        return set(named.values()) >= set(column.classes)

    def classes(self) -> dict[str, str]:
        label = self.label
        if len(label.distinct) > MAX_CLASSES or (label.fractional and len(label.classes) > 2):
            raise Question(
                f"Column {quoted(label.name)} holds values such as {listed(label.distinct.head(3))}, not classes.",
                "Pass --label with a column of true classes.",
            )
        keep_none = class_key(self.options.positive) == NONE
        classes = classes_of(label.distinct, keep_none)
        if len(classes) > 2 and not self.excerpt.kept.all():
            kept = set(label.keys[self.excerpt.kept])
            classes = {key: name for key, name in classes.items() if key in kept} or classes
        if not classes:
            raise CutlineError(f"{self.table.name}: column {quoted(label.name)} has no labels in it.")
        return classes
