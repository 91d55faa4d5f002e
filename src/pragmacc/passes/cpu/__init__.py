"""From codegen ops to gangs that are plain calls, with SIMD loops."""
