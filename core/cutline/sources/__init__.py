"""From what the user names to rankings: formats, which column is which, and remote engines."""
