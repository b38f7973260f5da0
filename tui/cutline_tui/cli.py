"""The command line. It imports the app only when the app is needed."""

import gc
import io
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal, NoReturn

from cyclopts import App, CycloptsError, Parameter

from cutline import CutlineError, __version__
from cutline.base.options import Options, parse_share
from cutline.base.text import inert
from cutline.datasets.recipe import Recipe
from cutline.study.request import Request
from cutline_tui.look import Look, PlotStyle

Sources = Annotated[str, Parameter(name="SOURCE", help="A file, a folder of parts, - for a pipe, or a database URL.")]
Shared = Annotated[Options, Parameter(name="*", group="Options")]
Output = Parameter(name=("--output", "-o"))
Format = Literal["text", "json", "markdown", "csv"]

EXAMPLES = """Examples:

  cutline                                      learn on generated data
  cutline predictions.csv                      explore a file
  cutline --sample fraud --by region           explore a sample
  cutline data.csv --label churn --fit forest  score a data set first
  cutline report p.csv --goal "max recall where fpr <= 1%"
  cutline report p.csv --threshold 0.7 --require "recall >= 0.9"
"""

cli = App(
    name="cutline",
    version=__version__,
    help_prologue=EXAMPLES,
    help_format="plaintext",
    default_parameter=Parameter(negative=(), show_default=False, json_list=False, json_dict=False),
    result_action="return_value",
)
cli.register_install_completion_command()


@cli.default
def explore(
    *sources: Sources,
    options: Shared = Options(),  # noqa: B008
    plot: PlotStyle | None = None,
    theme: Literal["dark", "light"] = "dark",
    no_mouse: bool = False,
) -> int:
    """Choose a binary classifier's threshold.

    Parameters
    ----------
    plot
        How curves are drawn. Use block or ascii if the font has no braille.
    theme
        The colours to start with.
    no_mouse
        Leave the mouse to the terminal, so that text can be selected.
    """
    from cutline_tui.launch import farewell, has_terminal, run

    if not has_terminal():
        return report(*sources, options=options, plot=plot)
    look = Look.detect(plot, theme, mouse=not no_mouse)
    decision = run(Request.of(sources, options), look)
    if decision is None:
        return 128 + signal.SIGINT
    print(farewell(decision))
    return 0


@cli.command
def report(
    *sources: Sources,
    options: Shared = Options(),  # noqa: B008
    format: Format | None = None,
    output: Annotated[Path | None, Output] = None,
    require: tuple[str, ...] = (),
    plot: PlotStyle | None = None,
) -> int:
    """Print the results without the app.

    Parameters
    ----------
    format
        By default, what the output file's suffix says, or else text.
    output
        Write to this file.
    require
        Exit with 1 unless this holds, such as "recall >= 0.9". Repeatable.
    plot
        How curves are drawn in a text report.
    """
    from cutline.report.files import check_not_input, writing
    from cutline.report.gates import judge, parse_gates
    from cutline.study.decision import decide
    from cutline.study.opening import open_study
    from cutline_tui.formats import format_of, render

    if require and not sources and options.sample is None:
        raise CutlineError("--require needs a source, so that a gate cannot pass on generated data. Name a file.")
    gates, request = parse_gates(require), Request.of(sources, options)
    if output is not None:
        check_not_input(output, request.paths)
    decision = decide(open_study(request), options.goal, options.threshold)
    verdicts = judge(decision, gates)
    text = render(decision, format or (output and format_of(output)) or "text", Look.detect(plot), verdicts)
    failures = [*decision.unmet, *(str(verdict) for verdict in verdicts if not verdict.met)]
    if output is None:
        # A reader that leaves early, as head does, must not turn a failed gate into a pass.
        with suppress(BrokenPipeError):
            print(text, end="", flush=True)
    else:
        with writing(output, request.paths) as file:
            file.write(text.encode())
    if output is not None or format not in (None, "text") or not sys.stdout.isatty():
        for failure in failures:
            print(inert(failure), file=sys.stderr)
    return 1 if failures else 0


@cli.command
def generate(
    *,
    output: Annotated[Path, Output],
    rows: int = Recipe.rows,
    positive_rate: str | None = None,
    separation: float = Recipe.separation,
    seed: int = Recipe.seed,
    models: int = Recipe.models,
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
    """
    from cutline.datasets import generator
    from cutline.report.files import writing

    rate = None if positive_rate is None else parse_share(positive_rate, "positive rate")
    rows_made = generator.generate(Recipe(rows, rate, separation, seed, models))
    suffix = output.suffix.lower()
    with writing(output) as file:
        if suffix == ".parquet":
            rows_made.write_parquet(file)
        elif suffix == ".jsonl":
            rows_made.write_ndjson(file)
        else:
            rows_made.write_csv(file, separator="\t" if suffix == ".tsv" else ",")
    return 0


def run_command(arguments: list[str]) -> int:
    try:
        return int(cli(arguments, exit_on_error=False, print_error=False) or 0)
    except CycloptsError as error:
        message = " ".join(str(error).split()) + " See cutline --help."
    except CutlineError as error:
        message = str(error)
    print(f"cutline: {inert(_without_passwords(message, arguments))}", file=sys.stderr)
    return 2


def _without_passwords(message: str, arguments: list[str]) -> str:
    from cutline.datasets.engine.address import EngineSource

    for argument in arguments:
        if "://" in argument:
            url = argument.partition("=")[2] if argument.startswith("--") else argument
            message = message.replace(url, EngineSource(url).name)
    return message


def main() -> NoReturn:
    # Start-up makes objects that live to the end, so collecting at the usual rate only costs time.
    gc.set_threshold(100_000)
    # A reading thread needs the interpreter briefly but often, and should not wait 5 ms for it each time.
    sys.setswitchinterval(0.0005)
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        status = run_command(sys.argv[1:])
    except KeyboardInterrupt:
        status = 128 + signal.SIGINT
    except BrokenPipeError:
        status = 0
    except SystemExit as leaving:
        status = int(leaving.code or 0)
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    # A cancelled load may still be inside native code, which must not see the interpreter being taken down.
    os._exit(status)
