"""A decision written down: the record, its formats, its gates and the command that reproduces it."""
