"""Passes that bring the code of every language into one shape: inlined, structured, in values."""
