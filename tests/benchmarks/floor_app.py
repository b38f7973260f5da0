"""The least that a launch could take: cutline's libraries, the CSV named as the argument, and one line on screen."""

import sys
from importlib import import_module

import polars as pl
from textual.app import App
from textual.widgets import Static


class Floor(App):
    def compose(self):
        yield Static("AUC 0.500 ⣀")


for library in ("cyclopts", "numpy", "plotext"):
    import_module(library)
pl.read_csv(sys.argv[1])
Floor().run()
