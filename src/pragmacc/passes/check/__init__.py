"""What the `check` device adds to a program: calls that tell the runtime of each access."""
