"""What this tab shows, every key, and a short guide, all in the words of the open data."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from rich.text import Text

from cutline.base.progress import Progress
from cutline.base.text import class_in_words, percent, rate
from cutline.evaluation import Evaluation
from cutline_tui.drawing.text import clip
from cutline_tui.features.generate import recipe_of
from cutline_tui.widgets.dialogs import Link, Next, Reader
from cutline_tui.widgets.feature import CAPS_WIDTH, Host, Key

KeyGroups = Mapping[str, Sequence[Key]]

_HEADING = "bold underline"
_CELL_AND_MEANING = r"(?m)^  [TF][PN]  .+?  "
_LONGEST_NAME = 20
# Their stand-ins in ASCII, such as < and >, are other keys.
_ARROWS_IN_WORDS = str.maketrans({"←": "Left", "→": "Right", "↑": "Up", "↓": "Down"})
_TOUR_OFFER = " New to this? Press t for a tour of the trade-off, in six short steps. "
_GUIDE = {
    "Precision against recall": (
        "Lowering the threshold flags more rows. Recall, the share of {positive} that is caught, can only rise. "
        "Precision, the share of flags that are right, usually falls. Favour recall when a miss is the costly "
        "mistake, as in screening for disease, and precision when a false alarm is, as in blocking a payment."
    ),
    "F1 and F-beta": (
        "F1 is the harmonic mean of precision and recall, so it is high only when both are. F-beta treats recall as "
        "beta times as important: F2 leans to recall, and F0.5 to precision. If you know what each mistake costs, "
        "press $ and use the goal min cost."
    ),
    "How the curves are traced": (
        "Each threshold is one point, and moving it from End to Home draws the whole curve. ROC plots recall against "
        "the false positive rate, and PR plots precision against recall. The dotted lines are what guessing gives. "
        "AUC ({auc} here) is the chance that a random {positive} is ranked above a random {negative}."
    ),
    "AP against the trapezoid area": (
        "Average precision (AP, {ap} here) adds up the PR curve in steps. The trapezoid area ({trapezoid} here) joins "
        "the points with straight lines, which no threshold can reach. With tied scores it flatters: a constant score "
        "at 1% positives gets 0.505, where AP is 0.01."
    ),
    "When positives are rare": (
        "ROC looks at each class apart, so it ignores how rare one is. With 1% positives, a false positive rate of 5% "
        "looks small, but means five false alarms for each real case. PR shows that. Here {prevalence} of rows are "
        "{positive}. Press g and choose rare positives to watch PR collapse while ROC stays."
    ),
    "Choosing a threshold": (
        "Press b and type a goal, such as max recall where fpr <= 1%. Add with 95% confidence to make the conditions "
        "hold for new data too. Pin today's threshold with p to see what changes, read the mistakes on tab 3, and "
        'export with e. To use the result as a gate in CI, add --require "recall >= 0.9" to the command that is '
        "printed when you quit."
    ),
}


def key(key_groups: Callable[[], KeyGroups]) -> Key:
    """The help key. It asks for the list of keys only when pressed, because it is in that list itself."""

    async def show(host: Host) -> None:
        await _Help(host, key_groups()).this_tab()

    return Key("question_mark", "What this tab shows, every key, and a short guide", show, "help")


@dataclass(frozen=True)
class _Help:
    """Three pages, each with links to the others."""

    host: Host
    key_groups: KeyGroups

    async def this_tab(self) -> None:
        tab = self.host.tab
        text = Text(tab.help.text.format_map(_names(self.host.view.model)))
        text.highlight_regex(_CELL_AND_MEANING, "bold")
        parts = [text, self._key_list("Keys that matter here", tab.help.keys)]
        if self._offers_tour:
            parts.insert(0, Text(_TOUR_OFFER, "bold reverse"))
        text = Text("\n\n").join(parts)
        await self._show(f"Help: {tab.name}", text, self.this_tab)

    async def every_key(self) -> None:
        lists = [
            self._key_list(group, [(" ".join(each.caps), each.description) for each in keys])
            for group, keys in self.key_groups.items()
        ]
        await self._show("Every key", Text("\n\n").join(lists), self.every_key)

    async def guide(self) -> None:
        # It quotes an area that takes a pass over every score.
        write = partial(_guide, self.host.view.model)
        await self.host.session.perform(write, partial(self._show, "Guide to the metrics", page=self.guide))

    @property
    def _offers_tour(self) -> bool:
        """The tour opens its own data, which must not take the place of a user's."""
        return recipe_of(self.host.view) is not None

    async def _tour(self) -> None:
        from cutline_tui.features import tour

        await tour.start(self.host)

    def _key_list(self, heading: str, keys: Iterable[tuple[str, str]]) -> Text:
        text = Text.assemble((heading, _HEADING))
        for caps, description in keys:
            spelled = caps.translate(_ARROWS_IN_WORDS) if self.host.look.ascii_only else caps
            text.append(f"\n  {spelled.ljust(CAPS_WIDTH)} ", "bold")
            text.append(description)
        return text

    async def _show(self, title: str, text: Text, page: Next) -> None:
        links = [
            Link("h", "this tab", self.this_tab),
            Link("a", "all keys", self.every_key),
            Link("g", "guide", self.guide),
        ]
        if self._offers_tour:
            links.insert(0, Link("t", "tour", self._tour))
        await self.host.ask(Reader(title, text, [link for link in links if link.then != page]))


def _guide(model: Evaluation, progress: Progress) -> Text:
    progress.report("Measuring the curves")
    facts = {
        **_names(model),
        "auc": rate(model.roc_auc),
        "ap": rate(model.average_precision),
        "trapezoid": rate(model.pr_auc_trapezoid),
        "prevalence": percent(model.positives / model.rows),
    }
    sections = [Text.assemble((title, _HEADING), "\n", words.format_map(facts)) for title, words in _GUIDE.items()]
    return Text("\n\n").join(sections)


def _names(model: Evaluation) -> dict[str, str]:
    names = {
        "positive": class_in_words(model.positive, model.label),
        "negative": class_in_words(model.negative, model.label),
        "score": model.score,
    }
    return {role: clip(name, _LONGEST_NAME) for role, name in names.items()}
