"""The panels laid out on one sheet, and that sheet as a file."""

import io
import warnings
from collections.abc import Sequence

from matplotlib import rc_context
from matplotlib.figure import Figure, SubFigure

from cutline.base.text import class_in_words, exact
from cutline.report.exhibit import Exhibit
from cutline.report.figures.curves import MODEL_LETTERS, PR, ROC
from cutline.report.pictures import style
from cutline.report.pictures.curves import draw_curves
from cutline.report.pictures.lettering import find_fonts, fitted
from cutline.report.pictures.matrix import draw_matrix
from cutline.report.pictures.scores import draw_scores

# In inches. The width is that of a journal's two columns.
_WIDTH = 7.2
_MODEL_HEIGHT = 2.6
_CURVES_HEIGHT = 3.7
_KEY_LINE_HEIGHT = 0.16
_SCORES_TO_MATRIX = (2.1, 1)
_PRINT_DPI = 300
_LONGEST_NAME = 28

# Without a date, the same decision gives the same bytes.
_METADATA: dict[str, dict[str, None]] = {
    "png": {},
    "pdf": {"CreationDate": None},
    "svg": dict.fromkeys(("Creator", "Date", "Format", "Type")),
}


class Sheet(Figure):
    """A figure that a notebook shows even if pyplot was never imported."""

    def _repr_png_(self) -> bytes:
        return _saved(self, "png", self.dpi)


def sheet_of(exhibits: Sequence[Exhibit]) -> Figure:
    """A histogram and a matrix for each model, above the curves of them all."""
    return _to_print(_sheet(exhibits, range(len(exhibits)), with_curves=True))


def as_picture(exhibits: Sequence[Exhibit], format: str) -> bytes:
    """As "png", "svg" or "pdf"."""
    sheet = _sheet(exhibits, range(len(exhibits)), with_curves=True)
    # Whatever shows an SVG chooses the fonts itself.
    return _saved(sheet if format == "svg" else _to_print(sheet), format)


def model_as_svg(exhibits: Sequence[Exhibit], index: int) -> str:
    """One model's histogram and matrix."""
    return _saved(_sheet(exhibits, [index], with_curves=False), "svg").decode()


def curves_as_svg(exhibits: Sequence[Exhibit]) -> str:
    return _saved(_sheet(exhibits, [], with_curves=True), "svg").decode()


def _sheet(exhibits: Sequence[Exhibit], indexes: Sequence[int], with_curves: bool) -> Sheet:
    heights = [_MODEL_HEIGHT] * len(indexes)
    if with_curves:
        heights.append(_CURVES_HEIGHT + _KEY_LINE_HEIGHT * len(exhibits))
    with rc_context(style.SETTINGS):
        sheet = Sheet(figsize=(_WIDTH, sum(heights)), layout="constrained")
        grid = sheet.add_gridspec(len(heights), 1, height_ratios=heights)
        for row, index in enumerate(indexes):
            _draw_model(sheet.add_subfigure(grid[row]), exhibits, index)
        if with_curves:
            for axes, curve in zip(sheet.add_subfigure(grid[-1]).subplots(1, 2), (ROC, PR), strict=True):
                draw_curves(axes, curve, exhibits)
    for axes in sheet.axes:
        axes.tick_params(labelsize=style.SMALL, width=0.6, length=2.5)
    return sheet


def _draw_model(row: SubFigure, exhibits: Sequence[Exhibit], index: int) -> None:
    exhibit, colour = exhibits[index], style.MODEL_COLOURS[index]
    letter = f"{MODEL_LETTERS[index]}: " if len(exhibits) > 1 else ""
    rule = f"{fitted(exhibit.name, _LONGEST_NAME)} {exhibit.rule.operator} {exact(exhibit.rule.threshold)}"
    call = fitted(class_in_words(exhibit.model.positive, exhibit.model.label), _LONGEST_NAME)
    row.suptitle(f"{letter}{rule} means {call}", x=0.01, ha="left", fontsize=style.LARGE)
    scores, matrix = row.subplots(1, 2, width_ratios=_SCORES_TO_MATRIX)
    draw_scores(scores, exhibit, colour)
    draw_matrix(matrix, exhibit, colour)


def _to_print(sheet: Sheet) -> Sheet:
    with rc_context(style.SETTINGS):
        find_fonts(sheet)
    return sheet


def _saved(sheet: Figure, format: str, dpi: float = _PRINT_DPI) -> bytes:
    file = io.BytesIO()
    with rc_context(style.SETTINGS), warnings.catch_warnings():
        # An SVG's text is only measured here.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        sheet.savefig(file, format=format, dpi=dpi, metadata=_METADATA[format])
    return file.getvalue()
