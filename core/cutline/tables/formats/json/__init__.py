"""JSON Lines, and JSON in the shapes that people and pandas write.

`reader` learns from `scan` how the text is arranged. `lines` streams JSON Lines through `parsing`, where Polars reads
the lines that fit the `schema` so far, and Python the rest. In a document, `shapes` finds the rows.
"""
