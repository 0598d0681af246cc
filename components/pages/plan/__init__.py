"""The Plan page: the answers, the length and the pilot of a test that is not yet written."""
