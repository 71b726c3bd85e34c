"""What the person who runs an installation needs: its state, its accounts and its backups."""
