"""One module or package for each page. Each declares a `PAGE`."""
