"""The `pragmacc` command, one file a subcommand."""
