"""The confusion matrix as a heat map, with the selected metric's cells lit."""

from cutline.base.text import amount, change, exact, percent
from cutline.metrics.counts import CELLS
from cutline_tui.lines import Line, Span, box, cells, centre, left
from cutline_tui.palette import HEAT_LEVELS
from cutline_tui.state import View
from cutline_tui.widgets.panel import Panel

_NAMES = {"tp": "caught", "fn": "missed", "fp": "false alarm", "tn": "left alone"}


class Matrix(Panel):
    def draw(self, view: View, width: int, height: int) -> list[Line]:
        model = view.model
        largest = max(side.mass for side in model.ranking.classes) if model.whole else model.ranking.mass
        widest = len(amount(largest)) + (8 if not model.whole and largest < 1e5 else 5)
        names = max(cells(model.positive), cells(model.negative))
        margin = max(min(names + 5, width - 4 - 2 * widest, (width - 2) // 3), 0)
        cell_width = (width - 4 - margin) // 2
        below = self._below(view, width)
        room = height - 3 - len(below)
        cell_height = min(max((room - 1) // 2, 1), 7)
        verb = "says" if names + 5 <= cell_width else "→"
        says = (centre(f"{verb} {name}", cell_width) + " " for name in (model.positive, model.negative))
        body: list[Line] = [((" " * margin + "".join(says), "muted"),)]
        for name, role, pair in (
            (model.positive, "positive", ("tp", "fn")),
            (model.negative, "negative", ("fp", "tn")),
        ):
            first, second = (self._cell(view, cell, pair, cell_width, cell_height) for cell in pair)
            for row in range(cell_height):
                label = (
                    (f" is {name}" if names + 5 <= margin else f" {name}")
                    if row == (cell_height - 2) // 2 + (cell_height == 1)
                    else ""
                )
                body.append(
                    ((left(label, margin - 1) + " " * bool(margin), role), first[row], (" ", "text"), second[row])
                )
            if pair[0] == "tp" and cell_height > 1:
                body.append(())
        metric = view.selected_metric
        legend = "■ counted  □ out of" if set(metric.below) - set(metric.above) else "■ counted"
        padding: list[Line] = [()] * ((height - 2 - len(body) - len(below)) // 2)
        return box([*padding, *body, *below], width, height, "Confusion matrix", foot=legend)

    def _cell(self, view: View, cell: str, row: tuple[str, ...], width: int, height: int) -> list[Span]:
        point, metric = view.point, view.selected_metric
        count, total = getattr(point.counts, cell), point.counts.sum(row)
        share = count / total if total else 0
        heat = f"{'right' if cell in ('tp', 'tn') else 'wrong'}{round(share * HEAT_LEVELS)}"
        mark = "■" if cell in metric.above else "□" if cell in metric.below else " "
        longest = max(len(amount(getattr(point.counts, each))) for each in CELLS)
        text = f"{cell.upper()} {amount(count):{min(longest, max(width - 5, 1))}}"
        text = f"{mark} {text}  " if len(text) + 4 <= width else f"{mark} {text}" if len(text) + 2 <= width else text
        details = [f"{_NAMES[cell]} {percent(share)}" if width > 18 else percent(share)]
        if view.pinned:
            details.insert(0, f"{change(count, getattr(view.pinned.counts, cell))} since pin")
        lit = mark != " "
        rows = [
            (centre(text, width), f"{'strong' if lit else 'text'} {heat}"),
            *((centre(d, width), heat) for d in details),
        ][:height]
        blank = (" " * width, heat)
        return [*[blank] * ((height - len(rows)) // 2 if height > 3 or len(rows) < 2 else 0), *rows, *[blank] * height][
            :height
        ]

    def _below(self, view: View, width: int) -> list[Line]:
        """One line each for the holdout's counts and, where the cells have no room for it, the change since the pin."""
        lines: list[Line] = []
        if view.pinned and self.outer_size.height < 9:
            changes = " ".join(f"{cell.upper()} {change(view.point[cell], view.pinned[cell])}" for cell in CELLS[:2])
            lines.append(((f" vs {exact(view.pinned.threshold)}: ", "muted"), (changes, "text")))
        if view.held_out:
            counts = [f"{cell.upper()} {amount(view.held_out[cell])}" for cell in CELLS]
            text = " ".join(counts if len(" ".join(counts)) + 11 <= width else counts[:2])
            lines.append(((" holdout ", "muted"), (text, "text")))
        return lines[: max(self.outer_size.height - 5, 0)]
