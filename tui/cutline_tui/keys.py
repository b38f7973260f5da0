"""Every action, once. The bindings, the help, the command palette and the docs come from this table."""

from dataclasses import dataclass

TAB_NAMES = ("Overview", "Trade-offs", "Rows", "Slices", "Compare", "Calibration")

_SHOWN = {
    "left": "←", "right": "→", "up": "↑", "down": "↓", "comma": ",", "full_stop": ".", "pagedown": "PgDn",
    "pageup": "PgUp", "slash": "/", "question_mark": "?", "dollar_sign": "$", "less_than_sign": "<",
    "greater_than_sign": ">", "ctrl+p": "Ctrl+P", "ctrl+c": "Ctrl+C", "escape": "Esc", "colon": ":",
}  # fmt: skip


@dataclass(frozen=True)
class Action:
    keys: str
    action: str
    description: str
    needs_data: bool = True

    @property
    def shown(self) -> str:
        return " ".join(_SHOWN.get(key, key if len(key) == 1 else key.capitalize()) for key in self.keys.split(","))


ACTIONS = {
    "Move the threshold": (
        Action("left,h", "stops(-1)", "Down one stop"),
        Action("right,l", "stops(1)", "Up one stop"),
        Action("comma", "score(-1)", "Down one distinct score"),
        Action("full_stop", "score(1)", "Up one distinct score"),
        Action("pagedown,H", "stops(-10)", "Down ten stops"),
        Action("pageup,L", "stops(10)", "Up ten stops"),
        Action("home", "end(True)", "Flag everything"),
        Action("end", "end(False)", "Flag nothing"),
        Action("t", "ask('threshold')", "Type a threshold"),
        Action("b", "ask('goal')", "Find the best threshold for a goal"),
        Action("p", "pin", "Pin this point and show changes against it, or unpin it"),
    ),
    "Look": (
        *(Action(str(index + 1), f"tab({index})", f"{name} tab") for index, name in enumerate(TAB_NAMES)),
        Action("up,k", "select(-1)", "Previous metric, plot, row, slice or model"),
        Action("down,j", "select(1)", "Next metric, plot, row, slice or model"),
        Action("K", "page(-1)", "Up a page"),
        Action("J,space", "page(1)", "Down a page"),
        Action("enter", "enter", "Read the row in full, or narrow to the slice"),
        Action("backspace", "widen", "Go back from a slice"),
        Action("f,tab", "focus_on", "Choose the cell to list, the column to slice by, or a model to add"),
        Action("s", "sort", "Change the order of rows or slices"),
        Action("less_than_sign", "columns(-1)", "Scroll the rows' columns left"),
        Action("greater_than_sign", "columns(1)", "Scroll the rows' columns right"),
        Action("m", "model", "Next model"),
        Action("z", "zoom", "Zoom to the low-FPR corner"),
        Action("n", "ask('notes')", "Read what was assumed or left out"),
    ),
    "Data": (
        Action("o", "ask('open')", "Open a file"),
        Action("r", "reload", "Reload, and keep the threshold"),
        Action("c", "ask('columns')", "Choose the label, the score and the positive class"),
        Action("slash", "ask('filter')", "Filter rows"),
        Action("dollar_sign", "ask('deployment')", "Set costs, the real prevalence or a holdout"),
        Action("g", "ask('generate')", "Generate data"),
        Action("e", "ask('export')", "Export the decision, the screen or the listed rows"),
        Action("y", "copy", "Copy the threshold"),
    ),
    "App": (
        Action("question_mark", "ask('help')", "Keys and a short guide"),
        Action("ctrl+p,colon", "app.command_palette", "Command palette"),
        Action("T", "theme", "Switch between the dark and light themes", needs_data=False),
        Action("escape", "cancel", "Close a dialog, or cancel a load", needs_data=False),
        Action("q,ctrl+c", "app.quit", "Quit, and print the rule", needs_data=False),
    ),
}
ALL_ACTIONS = [action for group in ACTIONS.values() for action in group]
