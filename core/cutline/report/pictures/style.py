"""The look of a picture. Colour only repeats what a dash, a shape or a shade already says."""

from typing import Any

INK = "#1a1a1a"
MUTED = "#5f5f5f"
FAINT = "#e6e6e6"
PAPER = "white"

SMALL = 7.5
NORMAL = 8.5
LARGE = 10

MODEL_COLOURS = ("#0b5394", "#d55e00", "#00875f", "#b0538a", "#8a6d00", "#3d9bd1")
MODEL_DASHES = ("-", (0, (5, 1.5)), (0, (6, 1.5, 1, 1.5)), (0, (2, 1)), (0, (10, 2)), (0, (4, 1, 1, 1, 1, 1)))

Style = dict[str, Any]

REFERENCE: Style = {"color": MUTED, "linestyle": ":", "linewidth": 0.8}

_MARK: Style = {"linestyle": "none", "clip_on": False, "markeredgewidth": 1}
THRESHOLD_MARK: Style = _MARK | {"marker": "o", "markersize": 6.5, "markeredgecolor": INK, "zorder": 6}
REVIEW_MARK: Style = _MARK | {"marker": "s", "markersize": 6, "markerfacecolor": PAPER, "zorder": 5}
BASELINE_MARK: Style = _MARK | {"marker": "D", "markersize": 7, "markerfacecolor": PAPER, "color": INK, "zorder": 4}

SETTINGS: dict[Any, Any] = {
    # A name with a dollar sign or an underscore is neither mathematics nor TeX.
    "text.parse_math": False,
    "text.usetex": False,
    "axes.formatter.use_mathtext": False,
    "font.size": NORMAL,
    "axes.titlesize": NORMAL,
    "axes.titlelocation": "left",
    "axes.labelsize": NORMAL,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "legend.fontsize": SMALL,
    "legend.frameon": False,
    "hatch.linewidth": 0.5,
    # Text stays text, which can be searched and edited. Journals refuse the Type 3 fonts that are the default.
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
    "svg.hashsalt": "cutline",  # The same decision then gives the same bytes.
}
