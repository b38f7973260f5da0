"""From a `Table` to a `Reading`: which column is which."""
