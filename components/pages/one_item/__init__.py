"""What the pages about a single item share."""
