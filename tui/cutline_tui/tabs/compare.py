"""Several models side by side, each at its own threshold."""

from textual.app import ComposeResult
from textual.containers import Container

from cutline.base.progress import Progress
from cutline.base.text import amount, exact, fixed, p_value, span
from cutline.statistics.comparison import Comparison
from cutline.study.study import Study
from cutline_tui.curve_charts import LETTERS, PR, ROC
from cutline_tui.lines import Line, aligned, clip, message, spread
from cutline_tui.state import View
from cutline_tui.tabs import Tab
from cutline_tui.widgets.curves import SharedCurvePanel
from cutline_tui.widgets.panel import Panel

_ALONE = (
    "There is one model, so nothing to compare.\n\nPress f to add another score column, or start with several "
    "--score columns, files or --fit models. Generated data (g) can have two models."
)


def _tests(study: Study, progress: Progress) -> dict[tuple[int, int], Comparison]:
    for model in study.models:
        _ = model.roc_auc_interval
    return study.comparisons(progress)


def _rivals(view: View, screen_height: int) -> list[int]:
    """The models against which the active one is tested: all the others, if there is room."""
    count = len(view.study.models)
    return [(view.active + step) % count for step in range(1, count)][: max((screen_height - 20) // 4, 1)]


class ModelTable(Panel):
    def draw(self, view: View, width: int, height: int) -> list[Line]:
        study = view.study
        if len(study.models) == 1:
            return message(_ALONE, width, height)
        job = self.host.background.get("tests", study.models, lambda progress: _tests(study, progress), patience=0.05)
        tests = job.result if job else None
        extra = ["cost"] if view.options.cost_fp is not None else ["f1"]
        names = ["precision", "recall", "fpr", *extra * (width >= 100)]
        rows = [
            ["", "Threshold", "AUC", "95% CI", "AP", *("Prec.", "Recall", "FPR", extra[0].capitalize())[: len(names)]]
        ]
        for name, model, threshold in zip(study.names, study.models, view.decision.thresholds, strict=True):
            point = model.at(threshold)
            rows.append([
                clip(name, max(width - (66 if width < 100 else 84), 6)), exact(threshold).rjust(9),
                fixed(model.roc_auc),
                span(model.roc_auc_interval) if tests else "", fixed(model.average_precision),
                *((amount if name == "cost" else fixed)(point[name]) for name in names),
            ])  # fmt: skip
        header, *body = ("".join(row) for row in aligned(rows))
        lines: list[Line] = [((f"    {header}", "muted"),)]
        for index, text in enumerate(body):
            role = "selected" if index == view.active else "text"
            letter = (f"{'▸' if index == view.active else ' '} {LETTERS[index]} ", f"{role} model{index} strong")
            lines.append(spread((letter, (text, role)), (), width, (" ", role)))
        if tests is None:
            return [*lines, ((f" {job.status if job else 'Working…'}", "muted"),)]
        pairs = [(min(view.active, other), max(view.active, other)) for other in _rivals(view, self.app.size.height)]
        return [*lines, *(line for pair in pairs for line in self._test(view, *pair, tests[pair]))]

    def _test(self, view: View, a: int, b: int, test: Comparison) -> list[Line]:
        result = f" AUC {LETTERS[a]} − {LETTERS[b]} = {fixed(test.difference)}"
        if test.interval:
            result += (
                f" ({fixed(test.interval[0])} to {fixed(test.interval[1])}), z {fixed(test.z)}, p {p_value(test.p)}"
            )
        detail = "Rows are not known to be the same. To pair them, pass --join-on KEY." * (test.paired is False)
        if (pairs := test.pairs) is not None:
            cuts = [view.study.models[index].ranking.cut(view.decision.thresholds[index]) for index in (a, b)]
            job = self.host.background.get(
                f"alone {a} {b}", (pairs, *cuts), lambda _: pairs.only_right(*cuts), patience=0.004
            )
            only = [f"{count:,}" for count in job.result] if job and job.result else ["…", "…"]
            detail = f"Of {len(pairs.a.truth):,} rows, "
            detail += f"only {LETTERS[a]} is right on {only[0]} and only {LETTERS[b]} on {only[1]}."
        return [((result, "strong"), (f" · {test.method}", "muted")), ((f" {detail}", "muted"),)]

    def pointed_at(self, view: View, x: int, y: int) -> View:
        return view.with_model(y - 1 - view.active) if 0 < y <= len(view.study.models) else view


class CompareTab(Tab):
    def __init__(self) -> None:
        super().__init__(classes="stacks")
        self.panels = ModelTable(), SharedCurvePanel(ROC), SharedCurvePanel(PR)
        self._plots = Container(*self.panels[1:], classes="pair")

    def compose(self) -> ComposeResult:
        yield self.panels[0]
        yield self._plots

    def arrange_for(self, view: View) -> None:
        count = len(view.study.models)
        self._plots.display = count > 1
        self.panels[0].styles.height = 1 + count + 2 * len(_rivals(view, self.app.size.height)) if count > 1 else 15

    def hints(self, view: View) -> list[tuple[str, str]]:
        return [*[("m", "model"), ("b", "best"), ("z", "zoom")] * (len(view.study.models) > 1), ("f", "add")]

    async def choose(self, view: View) -> None:
        from cutline_tui.dialogs.columns import ask_another_model

        await ask_another_model(self.host, view)

    def selected(self, view: View, step: int) -> View:
        return view.with_model(1 if step > 0 else -1)
