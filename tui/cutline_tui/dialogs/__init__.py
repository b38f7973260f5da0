"""A module for each dialog. One that a key opens has `ask(app, view)`."""
