"""Projects with their members, tasks, layers and corpus, and the one door to them."""
