"""Documents, layer kinds, tokenising and file formats. Nothing here needs Django."""
