"""Styles, and the JavaScript that draws. It knows nothing about IRT."""
