"""Pure functions from values to styled lines: text, boxes, tables and charts."""
