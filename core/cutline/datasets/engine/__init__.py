"""Spark Connect and PostgreSQL, through Ibis. The engine counts, and only the counts travel."""
