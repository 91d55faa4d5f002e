"""What is particular to Fortran: flang, other compilers' flags, and the `openacc` module."""
