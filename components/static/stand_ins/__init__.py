"""What the pages use of the libraries that have no build for a browser."""
