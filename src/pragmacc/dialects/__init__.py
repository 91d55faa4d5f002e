"""The operations, attributes and types of the IR, and their text."""
