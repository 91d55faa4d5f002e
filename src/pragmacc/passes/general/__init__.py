"""Passes that simplify any IR."""
