"""Items, leases on them, and the answers that people give."""
