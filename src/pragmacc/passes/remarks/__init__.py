"""Passes that change nothing, and say what the others have decided."""
