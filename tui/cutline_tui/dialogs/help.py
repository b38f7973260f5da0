"""The keys, and a short guide that uses the open data."""

from rich.text import Text

from cutline.base.text import fixed, inert, percent
from cutline_tui.app import CutlineApp
from cutline_tui.dialogs.reader import Reader
from cutline_tui.keys import ACTIONS
from cutline_tui.state import View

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


async def ask(app: CutlineApp, view: View) -> None:
    model = view.model
    facts = {
        "positive": inert(model.positive), "negative": inert(model.negative), "auc": fixed(model.roc_auc),
        "ap": fixed(model.average_precision), "trapezoid": fixed(model.pr_auc_trapezoid),
        "prevalence": percent(model.positives / model.rows),
    }  # fmt: skip
    text = Text("The keys come first. Press Space for more, and for a guide to the metrics.\n")
    for group, actions in ACTIONS.items():
        text.append(f"\n{group}\n", "bold underline")
        for action in actions:
            text.append(f"  {action.shown:11}", "bold").append(f"{action.description}\n")
    for title, paragraph in _GUIDE.items():
        text.append(f"\n{title}\n", "bold underline").append(paragraph.format(**facts) + "\n")
    await app.push_screen(Reader("Help", text))
