"""Tools that build and edit IR, for passes and front ends."""
