"""What frames are made of: controls, plots and readouts."""
