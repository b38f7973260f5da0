"""CSV, TSV and their relatives.

`layout` finds the separator and the header from the first lines, with `grid` and `header`.
`reader` then cuts the file into `blocks`, takes the `footer` off the last, and hands each to `parsing`,
which turns to `spans` when Polars' answer needs checking.
"""
