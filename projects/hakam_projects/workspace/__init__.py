"""What spans the other apps: the home page, the dashboard, project settings and the demo."""
