"""`python -m tests.benchmarks [SECTION...]` prints Markdown tables. Run it on a quiet machine."""

import compileall
import os
import sys
import sysconfig
import tempfile
from importlib import import_module
from pathlib import Path

SECTIONS = (
    "targets",
    "analyses",
    "decisions",
    "periods",
    "following",
    "formats",
    "corners",
    "features",
    "scale",
    "engines",
    "confidence",
    "coverage",
)

chosen = sys.argv[1:] or ["targets"]
if not set(chosen) <= set(SECTIONS):
    sys.exit(f"The sections are {', '.join(SECTIONS)}.")

# Imports are several times slower without bytecode, for cutline and its peers alike.
root = Path(__file__).parents[2]
for folder in (sysconfig.get_path("purelib"), root / "core", root / "tui"):
    compileall.compile_dir(folder, quiet=2)

sections = [import_module(f"tests.benchmarks.{name}") for name in chosen]
with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    for name, section in zip(chosen, sections, strict=True):
        print(f"\n## {name}\n", flush=True)
        section.run()
