"""From launches and data ops down to pointers and calls into the runtime."""
