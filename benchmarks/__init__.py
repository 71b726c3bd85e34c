"""Timings through the real commands and server. Run `.venv/bin/python -m benchmarks`."""
