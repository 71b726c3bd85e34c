"""Best-worst studies: their designs, scores and reliability."""
