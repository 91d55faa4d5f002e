"""Runs the iterations of independent loops as SIMD lanes."""
