"""From codegen ops to blocks of threads: `acc-cg-to-gpu` and its parts."""
