"""Plots: marks in data coordinates, their styles, and the renderers that draw them."""
