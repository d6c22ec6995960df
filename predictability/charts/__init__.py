"""Server-drawn SVG."""
