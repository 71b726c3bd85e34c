"""The Django apps. `docs/architecture.md` gives their order."""
