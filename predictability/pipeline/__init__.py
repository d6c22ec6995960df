"""One verb-named module for each step from source rows to live results."""
