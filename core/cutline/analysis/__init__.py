"""What can be learned from a ranking: goals, intervals, slices, comparisons, calibration and rows."""
