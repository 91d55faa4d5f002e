"""OpenACC for Python: the decorators, the directives, and calls into compiled functions."""
