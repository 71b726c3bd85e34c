"""Searching the gold and one's own work, and finding gold that contradicts itself."""
