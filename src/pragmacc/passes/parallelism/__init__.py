"""Passes that decide which loops run in parallel, at which levels, and what their scalars are."""
