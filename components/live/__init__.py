"""The mechanism that every page shares: URL ⇄ scene → frame → drawing."""
