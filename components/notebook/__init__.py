"""Figures and live pages in a notebook."""
