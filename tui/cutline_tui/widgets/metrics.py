"""The list of metrics, and the selected one explained."""

from dataclasses import replace

from textual import events

from cutline.base.text import change, span
from cutline_tui.lines import Line, bar, box, cells, clip, fit, left, paragraph, window
from cutline_tui.state import View
from cutline_tui.widgets.panel import Panel

_COLUMN = 60
_ROLES = {"95% CI": "muted"}


def with_metric_moved(view: View, step: int) -> View:
    index = view.metrics.index(view.selected_metric) + step
    return replace(view, metric=view.metrics[min(max(index, 0), len(view.metrics) - 1)].name)


class MetricList(Panel):
    def _layout(self, view: View) -> tuple[range, int]:
        """The metrics that are shown, and in how many columns."""
        rows, count = max(self.outer_size.height - 2, 1), len(view.metrics)
        columns = 2 if self.outer_size.width >= 2 * _COLUMN and count > rows else 1
        return window(view.metrics.index(view.selected_metric), count, rows * columns), columns

    def draw(self, view: View, width: int, height: int) -> list[Line]:
        shown, columns = self._layout(view)
        metrics, room = [view.metrics[index] for index in shown], (width - 2) // columns
        extras = {}
        if pinned := view.pinned:
            extras["vs pin"] = [change(view.point.value(each), pinned.value(each), each.show) for each in metrics]
        if view.held_out:
            extras["holdout"] = [metric.show(view.held_out.value(metric)) for metric in metrics]
        if not view.model.ranking.weighted:
            extras["95% CI"] = [
                span(view.model.interval(metric, view.point), 3 if room > 56 else 2) for metric in metrics
            ]
        values = [metric.show(view.point.value(metric)) for metric in metrics]

        label_width = max(len(metric.label) for metric in metrics)
        # Amounts come and go as the list scrolls, and must not make the columns jump on each key.
        amounts = [len(metric.show(view.model.ranking.mass)) for metric in metrics if metric.kind == "amount"]
        value_width = max(6, *map(len, values), *amounts)
        spare, widths = room - 3 - label_width - value_width, {}
        for name, texts in extras.items():
            if (needed := max(len(name), *map(len, texts)) + 1 + (room > 48)) <= spare:
                widths[name], spare = needed, spare - needed
        rows: list[Line] = []
        for index, metric in enumerate(metrics):
            selected = metric is view.selected_metric
            gauge = (
                bar(view.point.value(metric) if metric.kind in ("share", "index") else None, spare - 1)
                if spare > 4
                else ""
            )
            rows.append((
                (("▸ " if selected else "  ") + left(metric.label, label_width), "accent" if selected else "text"),
                (values[index].rjust(value_width), "strong"),
                (left(f" {gauge}", spare), "positive"),
                *((extras[name][index].rjust(size), _ROLES.get(name, "text")) for name, size in widths.items()),
            ))  # fmt: skip
        depth = -(-len(rows) // columns)
        body = [tuple(span for row in rows[index::depth] for span in fit(row, room)) for index in range(depth)]
        above, below = shown.start, len(view.metrics) - shown.stop
        more = "  ".join(f"{arrow} {count} more" for arrow, count in (("↑", above), ("↓", below)) if count)
        return box(body, width, height, "Metrics", " · ".join(widths), more)

    def pointed_at(self, view: View, x: int, y: int) -> View:
        shown, columns = self._layout(view)
        depth = -(-len(shown) // columns)
        index = x * columns // self.outer_size.width * depth + y - 1
        return (
            replace(view, metric=view.metrics[shown[index]].name)
            if 0 < y <= depth and 0 <= index < len(shown)
            else view
        )

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.host.main.action_select(1)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.host.main.action_select(-1)


class Explanation(Panel):
    def draw(self, view: View, width: int, height: int) -> list[Line]:
        metric, point = view.selected_metric, view.point
        names = {"positive": clip(view.model.positive, 24), "negative": clip(view.model.negative, 24)}
        value, meaning = point.value(metric), metric.meaning.format(**names)
        result = f" = {metric.show(value)}"
        if value is None:
            meaning, result = f"undefined, because {metric.undefined.format(**names)}", ""
        name, general, working = f" {metric.label}", f" = {metric.formula}", f" = {point.working(metric)}"
        room = width - (cells(meaning) + 3 if height == 1 else 1)
        choices = (general + working + result, general + working, working + result, general + result)
        formula = next((text for text in choices if len(name + text) <= room), choices[-1])
        line: Line = ((name, "accent"), (formula, "text"))
        if height == 1:
            return [(*line, (f": {meaning}", "muted"))]
        return [line, *paragraph(f"{meaning[0].upper()}{meaning[1:]}.", width, "muted", most=height - 1)]
