"""The one table of metrics, and the operating point that they measure."""
