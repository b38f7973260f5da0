"""One reader for each format. `registry.py` chooses among them, and says how to add one."""
