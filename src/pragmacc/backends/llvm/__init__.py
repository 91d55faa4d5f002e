"""The op-by-op translation of the kernel language to LLVM IR text. It decides nothing."""
