"""What the tour says. Each step is a function of the view, so its numbers follow the threshold."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from cutline.base.text import amount, exact, percent, plural, rate
from cutline.evaluation import Evaluation
from cutline_tui.state.view import View
from cutline_tui.widgets.feature import Hint

RARE = "1%"


@dataclass(frozen=True)
class Words:
    """At 80 columns the idea and the reading have one line each."""

    idea: str
    reading: str
    """What the screen says now."""
    aside: str
    """Shown only on a tall screen."""
    task: Hint


class Step(NamedTuple):
    words: Callable[[View, Evaluation], Words]
    """Takes the view, and the model as it was before cats were made rare."""
    pins: bool = False
    """Whether changes are shown against the step's first threshold."""
    makes_rare: bool = False


def is_rare(view: View) -> bool:
    return view.options.prevalence == RARE


def words_of(step: Step, view: View, original: Evaluation) -> Words:
    words = step.words(view, original)
    if view.point.precision is None:
        return replace(words, reading="Nothing is flagged: no false alarms, and no cats caught. Press PgDn.")
    return words


def _cells(view: View, original: Evaluation) -> Words:
    tp, fp, fn, tn = (amount(view.point[cell]) for cell in ("tp", "fp", "fn", "tn"))
    return Words(
        "A model scores how catlike each animal is. We flag those right of the line.",
        f"Cats: {tp} caught (TP), {fn} missed (FN). Lions: {fp} flagged (FP), {tn} not (TN).",
        "Some lions score higher than some cats, so no line gets them all right. You choose which mistake to make.",
        Hint("← →", "arrows move the line: the threshold"),
    )


def _trade_off(view: View, original: Evaluation) -> Words:
    point = view.point
    return Words(
        f"Recall: {percent(point.recall)} of cats are caught. Precision: {percent(point.precision)} of flags are cats.",
        _price(view),
        "The easy cats are caught first, so each further one tends to cost more lions. That is the whole trade-off.",
        Hint("PgDn", "lower it, again and again"),
    )


def _price(view: View) -> str:
    start = view.pinned or view.model.at(view.model.starting_threshold)
    cats = round(view.point.tp - start.tp)
    lions = round(view.point.fp - start.fp)
    since = f"Since {exact(start.threshold)}:"
    if cats < 0 or lions < 0:
        return f"{since} {plural(-lions, 'lion')} spared a false alarm, but {plural(-cats, 'more cat')} missed."
    if cats == lions == 0:
        return "Want to catch more cats? Press PgDn to lower the threshold, and see the cost."
    bargain = f"{since} {plural(cats, 'more cat')} caught for {plural(lions, 'more lion')} flagged"
    return f"{bargain}, {lions / cats:.1f} for each cat." if cats else f"{bargain}."


def _roc(view: View, original: Evaluation) -> Words:
    point = view.point
    return Words(
        "ROC, on the left, is every threshold at once. Its top left corner is perfect.",
        f"● is yours: up {percent(point.recall)} (cats caught), across {percent(point.fpr)} (lions flagged).",
        f"Guessing gives the grey diagonal. The area under the blue curve, AUC {rate(view.model.roc_auc)}, "
        "is the chance that a random cat outscores a random lion.",
        Hint("PgUp PgDn", "slide ● along it"),
    )


def _precision_recall(view: View, original: Evaluation) -> Words:
    point = view.point
    reading = f"● is across {percent(point.recall)} (cats caught), up {percent(point.precision)} (flags that are cats)."
    if not point.tn and not point.fn:
        reading = f"Flag everything and recall is 100%, but only {percent(point.precision)} of flags are cats."
    return Words(
        "PR, on the right, asks: as you catch more, can you still trust a flag?",
        reading,
        f"Its average height is AP, {rate(view.model.average_precision)}. "
        "Guessing gives the flat grey line, at the share of animals that are cats.",
        Hint("Home", "flag everything"),
    )


def _rarity(view: View, original: Evaluation) -> Words:
    model, point = view.model, view.point
    if not is_rare(view):
        return Words(
            "About half of these animals are cats. Fraud or disease is nearer 1 in 100.",
            f"Now AUC is {rate(model.roc_auc)} and AP is {rate(model.average_precision)}. "
            "Press Space to make cats rare.",
            "The model, its scores and the threshold will stay just as they are. Only the mix of animals will change.",
            Hint("Space", f"make cats {RARE} of animals"),
        )
    reading = f"With 99 lions to a cat, flagging {percent(point.fpr)} of lions "
    reading += f"leaves {percent(point.precision)} of flags right."
    return Words(
        f"ROC has not moved (AUC {rate(model.roc_auc)}), but PR has fallen: "
        f"AP {rate(original.average_precision)} to {rate(model.average_precision)}.",
        reading,
        "ROC looks at each class apart, so it cannot see rarity. For your own data, $ sets the real prevalence.",
        Hint("Space", "switch back and forth"),
    )


def _goal(view: View, original: Evaluation) -> Words:
    point = view.point
    reading = f"At {exact(view.threshold)}, {percent(point.recall)} of cats are caught, "
    reading += f"and {percent(point.precision)} of flags are right."
    aside = "A goal can also limit false alarms or use costs. Next, 2 to 6 are the other tabs, and o opens your file."
    if view.decision.unmet:
        idea = "No threshold meets that goal, so this is the nearest."
        return Words(idea, reading, aside, Hint("b", "ask for less"))
    if view.decision.goal:
        idea = "That is the best threshold for your goal. ? explains each of the other tabs."
        return Words(idea, reading, aside, Hint("o", "open a file of your own"))
    idea = "No threshold is best for everyone. Press b to say what you need."
    return Words(idea, reading, aside, Hint("b", "then ↓ to catch 90% of cats"))


STEPS = (
    Step(_cells),
    Step(_trade_off, pins=True),
    Step(_roc),
    Step(_precision_recall),
    Step(_rarity, makes_rare=True),
    Step(_goal),
)
