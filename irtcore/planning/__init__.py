"""Planning a test before there are data: its answers, its length and its pilot."""
