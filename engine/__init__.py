"""The loop (decide, append, fold) with its clock, dice and language. It names no ruleset."""
