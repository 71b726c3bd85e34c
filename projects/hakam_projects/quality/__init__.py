"""Progress and agreement, computed by jobs and served from their stored results."""
