"""The commands and their options. Each imports what it needs, so that --help starts at once."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import App, CycloptsError, Group, Parameter

from cutline import CutlineError, __version__
from cutline.base.options import Options, parse_share
from cutline.datasets.engine.address import without_secrets
from cutline.datasets.recipe import Recipe
from cutline.report.files import writing
from cutline.study.request import Request
from cutline.tables.source import PipeSource
from cutline_tui.terminal.look import Look, PlotStyle, ThemeName
from cutline_tui.terminal.outcome import NOT_MET, SUCCESS, check_destination, say
from cutline_tui.terminal.pipes import has_terminal
from cutline_tui.terminal.ticker import shown_if_slow

if TYPE_CHECKING:
    from cyclopts.help import HelpPanel
    from rich.console import Console, ConsoleOptions

Sources = Annotated[
    str,
    Parameter(
        name="SOURCE",
        help="A file, a folder of parts, - for a pipe, or a database URL.",
    ),
]
Shared = Annotated[Options, Parameter(name="*")]
OutputFlag = Parameter(name=("--output", "-o"))
Format = Literal["text", "json", "markdown", "csv", "html", "png", "svg", "pdf"]

_NOT_FOR_A_TERMINAL = ("png", "pdf")
_SHOWS_COMPLETION = {"--help", "-h", "--install-completion"}

EXAMPLES = """Examples:

  cutline                                      learn: press ? for a tour
  cutline predictions.csv                      explore a file
  cutline --sample fraud --by region           explore a sample
  cutline data.csv --label churn --fit forest  score a data set first
  cutline report p.csv --goal "max recall where fpr <= 1%"
  cutline report p.csv --threshold 0.7 --require "recall >= 0.9"
"""


def _print_options(console: "Console", options: "ConsoleOptions", panel: "HelpPanel") -> None:
    from cutline_tui.cli_help import print_by_topic

    print_by_topic(console, options, panel)


def _own_options(title: str) -> Group:
    """The heading of a command's own options. Those that it shares go under their topics."""
    return Group(title, help_formatter=_print_options)


cli = App(
    name="cutline",
    version=__version__,
    help_prologue=EXAMPLES,
    help_format="plaintext",
    default_parameter=Parameter(negative=(), show_default=False, json_list=False, json_dict=False),
    group_parameters=_own_options("Screen"),
    result_action="return_value",
)


@cli.default
def explore(
    *sources: Sources,
    options: Shared = Options(),  # noqa: B008
    follow: bool = False,
    plot: PlotStyle | None = None,
    theme: ThemeName = "dark",
    no_mouse: bool = False,
) -> int:
    """Choose a binary classifier's threshold.

    Parameters
    ----------
    follow
        Take in rows as they are written, and keep the threshold.
    plot
        How curves are drawn. Use block or ascii if the font has no braille.
    theme
        The colours to start with.
    no_mouse
        Leave the mouse to the terminal, so that text can be selected.
    """
    if not has_terminal():
        return report(*sources, options=options, plot=plot, follow=follow)
    from cutline_tui.launch import explore_sources

    return explore_sources(sources, options, Look.detect(plot, theme, mouse=not no_mouse), follow)


@cli.command(group_parameters=_own_options("Output and gates"))
def report(
    *sources: Sources,
    options: Shared = Options(),  # noqa: B008
    format: Format | None = None,
    output: Annotated[Path | None, OutputFlag] = None,
    require: tuple[str, ...] = (),
    plot: PlotStyle | None = None,
    follow: Annotated[bool, Parameter(show=False)] = False,
) -> int:
    """Print the results without the app.

    Parameters
    ----------
    format
        By default, what the output file's suffix says, or else text.
    output
        Write to this file, such as decision.json, report.html or figure.png.
    require
        Exit with 1 unless this holds, such as "recall >= 0.9" or "fpr <= baseline in every slice". Repeatable.
    plot
        How curves are drawn in a text report.
    """
    from cutline.report.formats import format_of
    from cutline.report.gates import judge, parse_gates
    from cutline.study.decision import decide
    from cutline.study.opening import open_study
    from cutline_tui.drawing.formats import render

    if follow:
        raise CutlineError(
            "A report is printed once, so it takes no --follow. Run it again, or open the app in a terminal."
        )
    if require and not sources and options.sample is None and options.decision is None:
        raise CutlineError("--require needs a source, so that a gate cannot pass on generated data. Name a file.")
    request = Request.of(sources, options)
    check_destination(request, output)
    format_used = format_of(output, format)
    if output is None and format_used in _NOT_FOR_A_TERMINAL and sys.stdout.isatty():
        raise CutlineError(f"A terminal cannot show a {format_used.upper()} file. Pass -o figure.{format_used}.")
    gates = parse_gates(require, request.options)

    has_a_pipe = any(isinstance(source, PipeSource) for source in request.inputs)
    with shown_if_slow(has_a_pipe) as progress:
        study = open_study(request, progress)
        progress.report("Working out the results")
        decision = decide(study)
        verdicts = judge(decision, gates)
        rendered = render(decision, format_used, Look.detect(plot), verdicts, output)
    _deliver(rendered, output, request)

    failures = [
        *decision.unmet,
        *(str(verdict) for verdict in verdicts if not verdict.met),
    ]
    seen_already = output is None and format_used == "text" and sys.stdout.isatty()
    if not seen_already:
        for failure in failures:
            say(failure)
    return NOT_MET if failures else SUCCESS


@cli.command(group_parameters=_own_options("Options"))
def generate(
    *,
    output: Annotated[Path, OutputFlag],
    rows: int = Recipe.rows,
    positive_rate: str | None = None,
    separation: float = Recipe.separation,
    seed: int = Recipe.seed,
    models: int = Recipe.models,
    groups: int = Recipe.groups,
) -> int:
    """Write generated labels and scores to a file.

    Parameters
    ----------
    output
        A .csv, .tsv, .jsonl or .parquet file.
    rows
        How many scored rows. By default, 405.
    positive_rate
        The share of positives, such as 0.01 or 1%. By default, about half.
    separation
        How far apart the classes are. By default, 1.
    seed
        By default, 42.
    models
        2 adds a second model's scores.
    groups
        2 to 4 adds a column of groups, in one of which the model is weak.
    """
    from cutline.datasets import generator

    rate = None if positive_rate is None else parse_share(positive_rate, "positive rate")
    with shown_if_slow() as progress:
        progress.report(f"Generating {rows:,} rows")
        frame = generator.generate(Recipe(rows, rate, separation, seed, models, groups))
    with writing(output) as file:
        match output.suffix.lower():
            case ".parquet":
                frame.write_parquet(file)
            case ".jsonl":
                frame.write_ndjson(file)
            case ".tsv":
                frame.write_csv(file, separator="\t")
            case _:
                frame.write_csv(file)
    return SUCCESS


def _deliver(report: str | bytes, output: Path | None, request: Request) -> None:
    from cutline.report.formats import as_bytes

    if output is not None:
        with writing(output, request.paths) as file:
            file.write(as_bytes(report))
    elif isinstance(report, bytes):
        sys.stdout.buffer.write(report)
        sys.stdout.flush()
    else:
        print(report, end="", flush=True)


def run(arguments: list[str]) -> int:
    if _SHOWS_COMPLETION.intersection(arguments) and "--install-completion" not in cli:
        cli.register_install_completion_command()  # Only here, because it is slow to import.
    try:
        return int(cli(arguments, exit_on_error=False, print_error=False) or SUCCESS)
    except CycloptsError as error:
        raise CutlineError(" ".join(without_secrets(str(error), arguments).split()) + " See cutline --help.") from None
