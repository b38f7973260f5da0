"""Small rules that look at a column's name or values, and give evidence for a role. They decide nothing."""
