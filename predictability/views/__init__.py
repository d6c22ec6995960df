"""Public pages: they read stored results and show them."""
