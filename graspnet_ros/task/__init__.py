"""The pick-and-place sequence and its outcomes."""
