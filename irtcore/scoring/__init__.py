"""Tests and persons: banks, responses, posteriors, person estimates and sum scores."""
