"""Files and feeds in, clean rows out."""
