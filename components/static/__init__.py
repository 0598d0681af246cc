"""The static site: the same pages, with Python in a worker of the visitor's browser."""
