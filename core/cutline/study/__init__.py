"""Everything that one command opens: its models, their holdouts and their rules."""
