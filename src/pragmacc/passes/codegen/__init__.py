"""Passes on the codegen ops that every device shares."""
