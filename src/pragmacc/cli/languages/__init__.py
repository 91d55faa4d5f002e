"""How the commands that take a program treat each language. See `cli.sources.Language`."""
