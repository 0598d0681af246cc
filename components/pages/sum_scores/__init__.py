"""The Sum scores page."""
