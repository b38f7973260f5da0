"""From conditions and goals to a rule."""
