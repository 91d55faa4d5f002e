"""The custom syntax of ops: one file a dialect, each with a table `FORMS` by op name."""
