"""A branch of a log: folding its entries into state, and appending to it."""
