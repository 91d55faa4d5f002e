"""Passes that prepare and check the regions that are to be outlined."""
