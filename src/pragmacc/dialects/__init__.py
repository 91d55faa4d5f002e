"""The operations, attributes and types of the IR, and their text."""

from pragmacc.dialects import instances

instances.speed_up()
