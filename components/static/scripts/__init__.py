"""The JavaScript that only the static site and its build need."""
