"""The source languages. Each builds `acc` IR, and knows nothing of the runtime or devices."""
