"""What makes an op valid: one file a dialect, each with a table `RULES` by op name."""
