"""The functions of the C math library for SIMD vectors, to within 4 ulp. See docs/math.md."""
