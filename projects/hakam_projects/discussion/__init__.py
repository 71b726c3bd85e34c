"""Difficult cases: flags, comments, and the page for the team's meeting."""
