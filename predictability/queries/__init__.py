"""Reads that pages, the API and exports share."""
