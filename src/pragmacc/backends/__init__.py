"""From kernel-language IR to machine code and PTX."""
