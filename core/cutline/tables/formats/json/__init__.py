"""JSON Lines, and JSON in the shapes that people and pandas write.

`reader` learns from `scan` how the text is arranged, and lets Polars read what it can read faithfully.
Anything else is parsed by Python: `shapes` finds the rows in a document, and `irregular` makes columns of them.
"""
