"""Who changed roles, schemes, gold and accounts, and who exported what."""
