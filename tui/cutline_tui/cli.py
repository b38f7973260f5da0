"""The command line. Each command imports what it needs, so that --help starts at once."""

import gc
import io
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, NoReturn, TextIO

from cyclopts import App, CycloptsError, Group, Parameter

from cutline import CutlineError, __version__
from cutline.base.options import Options, parse_share
from cutline.base.progress import stop_remote_work
from cutline.base.text import inert
from cutline.datasets.engine.address import without_secrets
from cutline.datasets.recipe import Recipe
from cutline.report.files import Output, check_writable, is_input, writing
from cutline.study.request import Request
from cutline_tui.terminal.failures import message_for
from cutline_tui.terminal.look import Look, PlotStyle, ThemeName
from cutline_tui.terminal.pipes import ERRORS, OUTPUT, has_terminal, plug_closed_streams
from cutline_tui.terminal.signals import status_after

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

SUCCESS = 0
NOT_MET = 1
FAILED = 2
INTERRUPTED = status_after(signal.SIGINT)

# Start-up makes objects that live to the end, so collecting at the usual rate only costs time.
_OBJECTS_BEFORE_THE_FIRST_COLLECTION = 1_000_000
_OBJECTS_BETWEEN_COLLECTIONS = 100_000
# A reading thread needs the interpreter briefly but often, and should not wait the usual 5 ms for it each time.
_THREAD_SWITCH_SECONDS = 0.0005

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
    from cutline_tui.launch import run

    request = Request.of(sources, options)
    _check_destination(request)
    if follow:
        from cutline.study.following import followed

        request = followed(request)
    look = Look.detect(plot, theme, mouse=not no_mouse)
    # What imports make is never garbage, and looking through it once would take a twentieth of the launch.
    decision = run(request, look, after_imports=_resume_collecting)
    if decision is None:
        return INTERRUPTED
    from cutline_tui.drawing.text_report import farewell

    _check_destination(decision.study.request)  # Another file may have been opened since.
    print(farewell(decision.as_saved()))
    return SUCCESS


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
    _check_destination(request, output)
    format_used = format_of(output, format)
    if output is None and format_used in _NOT_FOR_A_TERMINAL and sys.stdout.isatty():
        raise CutlineError(f"A terminal cannot show a {format_used.upper()} file. Pass -o figure.{format_used}.")
    gates = parse_gates(require, request.options)

    decision = decide(open_study(request))
    verdicts = judge(decision, gates)
    _deliver(render(decision, format_used, Look.detect(plot), verdicts, output), output, request)

    failures = [
        *decision.unmet,
        *(str(verdict) for verdict in verdicts if not verdict.met),
    ]
    seen_already = output is None and format_used == "text" and sys.stdout.isatty()
    if not seen_already:
        for failure in failures:
            _say(failure)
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


def _check_destination(request: Request, output: Path | None = None) -> None:
    inputs = request.paths
    if is_input(ERRORS, inputs):
        raise SystemExit(FAILED)  # Even a message would change the input.
    if output is not None:
        check_writable(output, inputs)
    elif is_input(OUTPUT, inputs):
        raise CutlineError("Standard output goes to an input, and cutline never changes an input. Send it elsewhere.")


def run_command(arguments: list[str]) -> int:
    """Run one command line, and give its exit status. Any failure gets one line on standard error."""
    try:
        return int(cli(arguments, exit_on_error=False, print_error=False) or SUCCESS)
    except KeyboardInterrupt:
        return INTERRUPTED
    except SystemExit as leaving:
        return _status_of(leaving)
    except CycloptsError as error:
        message = " ".join(without_secrets(str(error), arguments).split()) + " See cutline --help."
    except BaseException as error:
        message = without_secrets(message_for(error), arguments)
    _say(f"cutline: {message}")
    return FAILED


def _status_of(leaving: SystemExit) -> int:
    """A library that gives up exits with 1, which here would mean a failed gate."""
    if leaving.code == NOT_MET or isinstance(leaving.code, str):
        return FAILED
    return leaving.code or SUCCESS


def _say(message: str) -> None:
    # If standard error fails too, only the status is left to tell.
    with suppress(CutlineError, OSError):
        print(inert(message), file=sys.stderr)


def main() -> NoReturn:
    """The `cutline` program. Unlike `run_command`, it takes charge of the whole process."""
    _prepare_process()
    if _SHOWS_COMPLETION.intersection(sys.argv):
        cli.register_install_completion_command()  # Only here, because it is slow to import.
    status = run_command(sys.argv[1:])
    with suppress(OSError):
        sys.stdout.flush()
    stop_remote_work()
    # A cancelled load may still be inside native code, which must not see the interpreter being taken down.
    os._exit(status)


def _resume_collecting() -> None:
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def _prepare_process() -> None:
    gc.set_threshold(_OBJECTS_BEFORE_THE_FIRST_COLLECTION)
    sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(status_after(number)))
    plug_closed_streams()
    sys.stdout = _checked(sys.stdout, "standard output", OUTPUT)
    sys.stderr = _checked(sys.stderr, "standard error", ERRORS)


def _checked(stream: TextIO | None, name: str, descriptor: int) -> TextIO:
    """Python's own stream can lose the end of a write in silence, or fail only as the program ends."""
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors="backslashreplace")  # Textual draws on the original.
        if stream.isatty():
            return stream
    encoding = stream.encoding if stream else None
    return io.TextIOWrapper(Output(name, descriptor), encoding, "backslashreplace", write_through=True)
