"""Calibration: the EM, standard errors, and responses simulated from a bank."""
