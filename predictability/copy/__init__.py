"""Editors' Markdown, the figures and charts that it can embed, and the site's default words."""
