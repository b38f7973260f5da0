"""The rows that a `Reading` names: from a file, arrays, a fit, the generator or an engine."""
