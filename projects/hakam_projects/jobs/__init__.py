"""Background work: one row and one Celery task for each piece."""
