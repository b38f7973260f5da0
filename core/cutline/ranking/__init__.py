"""Sorted scores, and the counts, curves and stops that follow from them."""
