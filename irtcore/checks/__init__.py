"""Findings on a bank or on responses."""
