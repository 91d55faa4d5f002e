"""The C runtime and its Python binding. It knows nothing of the compiler."""
