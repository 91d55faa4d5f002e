"""Passes for the functions and globals that device code uses."""
