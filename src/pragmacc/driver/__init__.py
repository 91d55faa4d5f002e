"""From source text to loaded code."""
