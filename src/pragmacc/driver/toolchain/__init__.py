"""Objects and executables, made together with a host compiler whose flags we take."""
