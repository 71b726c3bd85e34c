"""Finding what texts share, and giving them sides that share nothing, on arrays."""
