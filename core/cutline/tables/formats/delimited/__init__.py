"""CSV, TSV and their relatives.

`layout` finds the separator and the header from the first lines, with `grid` and `header`.
`reader` then cuts the file into `blocks`, takes the `footer` off the last, and hands each to `rows`.
That blanks the `asides`, and tries other ways of `quoting` where `parsing` rejects the usual one.
`spans` serves when Polars' answer needs checking.
"""
