"""Figures for papers, slides and notebooks. Only this package imports Matplotlib, and it is imported only on use."""
