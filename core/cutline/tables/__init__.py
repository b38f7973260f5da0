"""From bytes to a `Table`: formats, joins and filters."""
