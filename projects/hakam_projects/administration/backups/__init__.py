"""Archives of an installation or of one project, which load into either database."""
