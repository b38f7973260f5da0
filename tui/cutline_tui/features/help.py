"""The keys, and a short guide that uses the open data."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from rich.text import Text

from cutline.base.progress import Progress
from cutline.base.text import fixed, inert, percent
from cutline.evaluation import Evaluation
from cutline_tui.widgets.dialogs import Reader
from cutline_tui.widgets.feature import CAPS_WIDTH, Host, Key

KeyGroups = Mapping[str, Sequence[Key]]

_HEADING = "bold underline"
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
        # The guide quotes an area that takes a pass over every score.
        write = partial(_help, key_groups(), host.view.model)
        await host.session.perform(write, host.ask)

    return Key("question_mark", "Keys and a short guide", show, "help")


def _help(key_groups: KeyGroups, model: Evaluation, progress: Progress) -> Reader:
    progress.report("Measuring the curves")
    text = Text("The keys come first. Press Space for more, and for a guide to the metrics.\n")
    for group, keys in key_groups.items():
        text.append(f"\n{group}\n", _HEADING)
        for each in keys:
            text.append("  " + " ".join(each.caps).ljust(CAPS_WIDTH), "bold")
            text.append(f"{each.description}\n")
    facts = _facts(model)
    for title, paragraph in _GUIDE.items():
        text.append(f"\n{title}\n", _HEADING)
        text.append(paragraph.format_map(facts) + "\n")
    return Reader("Help", text)


def _facts(model: Evaluation) -> dict[str, str]:
    return {
        "positive": inert(model.positive),
        "negative": inert(model.negative),
        "auc": fixed(model.roc_auc),
        "ap": fixed(model.average_precision),
        "trapezoid": fixed(model.pr_auc_trapezoid),
        "prevalence": percent(model.positives / model.rows),
    }
