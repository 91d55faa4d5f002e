"""From a Python function and the types of its arguments to `acc` IR. See `translate`."""
