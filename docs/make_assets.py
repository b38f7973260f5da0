"""Rewrites the manual's output, screens, pictures and key table from the real program: `python docs/make_assets.py`.

A page is played from top to bottom, in a scratch folder that holds the samples:

- In a `console` block, each `$ command` is run, and what it prints is put under it.
- An `sh` block's last `cutline` line is the app that the screens below it show.
- `<!-- press: p t 0.3 Enter -->` sends more keys to that app. The `text` block or the picture under it gets the screen.
  After `q`, a block gets what the app prints as it quits.
- `<!-- show: Rule: .. Data: ; Recall +2 -->` keeps an excerpt: the lines from "Rule:" to "Data:", then the next with
  "Recall" and two more. These are regular expressions, and one that finds nothing is an error.
- `<!-- drag -->` makes the picture under it a moving one.
- A PNG picture is the file of that name which the `sh` block above it writes.
"""

import asyncio
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import chdir
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from textual.events import MouseMove

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from cutline_tui.commands import cli  # noqa: E402
from cutline_tui.drawing.text_report import farewell  # noqa: E402
from cutline_tui.features.registry import KEY_GROUPS  # noqa: E402
from docs.screen_svg import FRAMES_A_SECOND, Screen, as_svg  # noqa: E402
from tests.tui.driving import Driver, opened  # noqa: E402

FIGURE = re.compile(r"```sh\ncutline ([^`]*)```\n\n!\[.*\]\((.*\.png)\)")
PAGES = (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
PICTURE_SIZE = (110, 36)
TEXT_SIZE = (92, 30)
NAMED_KEYS = {"Enter", "Left", "Right", "Up", "Down"}

# Columns of the screen. The drag rests at each, and ends where it began, so that the picture loops.
DRAG_TURNS = (57, 93, 21, 57)
DRAG_STEP = 3
LEFT_BUTTON = 1

KEY_TABLE = re.compile(r"\| Keys \| Action \|\n(\|.*\n)*")
PART = re.compile(
    r"(?P<directions>(?:^<!-- .* -->\n)*)"
    r"(?:^```(?P<language>\w+)\n(?P<body>(?s:.*?))^```|^!\[.*\]\((?P<picture>.*\.svg)\))",
    re.MULTILINE,
)
DIRECTION = re.compile(r"<!-- (\w+):? ?(.*) -->")
SPAN = re.compile(r"(.+?)(?: \.\. (.+?))?(?: \+(\d+))?")
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)", re.MULTILINE)
EMPTY_LINE_OF_A_BOX = re.compile(r"[│ ]*│")


def key_table() -> str:
    """Every key, in Markdown."""
    rows = ["| Keys | Action |", "| --- | --- |"]
    for group, keys in KEY_GROUPS.items():
        rows.append(f"| **{group}** | |")
        for key in keys:
            caps = " ".join(f"`{cap}`" for cap in key.caps)
            rows.append(f"| {caps} | {key.description} |")
    return "\n".join(rows) + "\n"


def excerpt(text: str, wanted: str | None) -> str:
    """The lines that a `show` direction names, with an ellipsis between those that were apart."""
    lines = [line for line in text.splitlines() if not EMPTY_LINE_OF_A_BOX.fullmatch(line)]
    if wanted is None:
        return "".join(f"{line}\n" for line in lines)
    kept: list[str] = []
    end = 0
    for span in wanted.split(" ; "):
        first, last, more = SPAN.fullmatch(span).groups()
        start = line_with(first, lines, end)
        if kept and start > end:
            kept.append("…")
        end = line_with(last or first, lines, start) + 1 + int(more or 0)
        kept += lines[start:end]
    return "\n".join(kept).rstrip() + "\n"


def line_with(pattern: str, lines: list[str], start: int) -> int:
    """The index of the first match from `start` on."""
    for index in range(start, len(lines)):
        if re.search(pattern, lines[index]):
            return index
    raise LookupError(f"A page shows {pattern!r}, which is no longer in:\n" + "\n".join(lines[start:]))


def transcript(block: str, wanted: str | None) -> str:
    """A block's commands, each with what it prints. One may fail only if the block goes on to show its status."""
    program = f'cutline() {{ {shlex.quote(sys.executable)} -m cutline_tui "$@"; }}'
    environment = os.environ | {"LC_ALL": "C.UTF-8"}
    text = ""
    status = 0
    for command in COMMAND.findall(block):
        script = f"exec 2>&1; {program}; (exit {status}); {command}"
        done = subprocess.run(["bash", "-c", script], capture_output=True, encoding="utf-8", env=environment)
        status = done.returncode
        if status and "$ echo $?" not in block:
            raise RuntimeError(f"{command} exited with {status}:\n{done.stdout}")
        text += f"$ {command}\n" + excerpt(done.stdout, wanted if command.startswith("cutline") else None)
    return text


def screen_of(app: Driver) -> Screen:
    """What is on screen now, with its colours."""
    return [list(strip) for strip in app.app.screen._compositor.render_strips()]


async def dragged(app: Driver) -> list[Screen]:
    """The screen at each step of a drag along the histogram."""
    row = app.app.screen.query_one("#strip").region.center[1]
    column, *turns = DRAG_TURNS
    await app.pilot.mouse_down(offset=(column, int(row)))
    await app.settle()
    screens = [screen_of(app)]
    for turn in turns:
        screens += screens[-1:] * FRAMES_A_SECOND
        while column != turn:
            step = max(-DRAG_STEP, min(DRAG_STEP, turn - column))
            column += step
            app.app.post_message(MouseMove(None, column, row, step, 0, LEFT_BUTTON, False, False, False))
            await app.press()
            screens.append(screen_of(app))
    return screens


@dataclass
class Reader:
    """Someone who follows one page, and so has opened the app and pressed some keys."""

    page: Path
    arguments: list[str] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)
    pictures: dict[Path, str] = field(default_factory=dict)

    def follow(self, part: re.Match[str]) -> str:
        """A block or a picture, as it should now read."""
        directions = dict(DIRECTION.findall(part["directions"]))
        for word in shlex.split(directions.get("press", "")):
            self.keys += [word.lower()] if word in NAMED_KEYS else word

        body = part["body"]
        if part["picture"]:
            self.pictures[self.page.parent / part["picture"]] = asyncio.run(self._picture("drag" in directions))
            return part.group()
        if part["language"] == "sh":
            self._note_command(body)
        elif part["language"] == "console":
            body = transcript(body, directions.get("show"))
        elif directions:
            body = excerpt(asyncio.run(self._text()), directions.get("show"))
        return f"{part['directions']}```{part['language']}\n{body}```"

    def _note_command(self, block: str) -> None:
        for line in block.replace("\\\n", " ").splitlines():
            if line.startswith("cutline"):
                self.arguments = shlex.split(line, comments=True)[1:]
                self.keys = []

    def _opened(self, size: tuple[int, int]):
        _, bound, _ = cli.parse_args(self.arguments)
        options = vars(bound.kwargs["options"]) if bound.kwargs else {}
        return opened(*bound.args, size=size, **options)

    async def _text(self) -> str:
        quits = self.keys[-1:] == ["q"]
        async with self._opened(TEXT_SIZE) as app:
            await app.press(*(self.keys[:-1] if quits else self.keys))
            return farewell(app.view.decision) if quits else app.text

    async def _picture(self, moving: bool) -> str:
        async with self._opened(PICTURE_SIZE) as app:
            await app.press(*self.keys)
            return as_svg(await dragged(app) if moving else [screen_of(app)])


def fresh_files(page: Path) -> dict[Path, str]:
    """What a page and its pictures should hold."""
    reader = Reader(page)
    text = KEY_TABLE.sub(lambda _: key_table(), page.read_text(encoding="utf-8"))
    with TemporaryDirectory() as scratch, chdir(scratch):
        shutil.copytree(ROOT / "sample_data", "sample_data")
        text = PART.sub(reader.follow, text)
    return {page: text, **reader.pictures}


def draw_figures(page: Path) -> None:
    """Apart from `fresh_files`, because their bytes change with Matplotlib's version."""
    for command, name in FIGURE.findall(page.read_text(encoding="utf-8")):
        with TemporaryDirectory() as scratch, chdir(scratch):
            shutil.copytree(ROOT / "sample_data", "sample_data")
            cli(shlex.split(command.replace("\\\n", " ")))
            shutil.copyfile(Path(name).name, page.parent / name)


if __name__ == "__main__":
    os.environ.pop("NO_COLOR", None)
    for page in PAGES:
        draw_figures(page)
        for path, text in fresh_files(page).items():
            path.write_text(text, encoding="utf-8")
