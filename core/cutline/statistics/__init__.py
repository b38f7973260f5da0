"""How sure a figure is: intervals, tests, calibration and the differences between slices."""
