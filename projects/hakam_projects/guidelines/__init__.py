"""What annotators are told to do, kept by version."""
