"""Corpus checks, and releases: frozen gold in splits that are free of leaks."""
