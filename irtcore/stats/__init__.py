"""Standard statistics, under their standard names."""
