// What every block must do for itself, and what blocks must not do at once.

func.func @main() {
  %c0 = arith.constant 0 : i64
  %c5 = arith.constant 5 : i64
  %c40 = arith.constant 40 : index
  %many = arith.constant 5000 : index
  %entered = memref.alloca() : memref<i64>
  %sum = memref.alloca() : memref<i64>
  memref.store %c0, %entered[] : memref<i64>
  memref.store %c5, %sum[] : memref<i64>

  // No loop is over gangs, so each of 40 runs all of this: it counts itself once, and adds its
  // lanes' total of 0 + 1 + ... + 2999. The lanes asked for are more than a block can have.
  %gangs = acc.par_width %c40 {par_dim = #acc.par_dim<block_x>}
  %lanes = acc.par_width %many {par_dim = #acc.par_dim<thread_x>}
  acc.compute_region launch(%g = %gangs, %l = %lanes) ins(%count = %entered, %total = %sum)
      : (memref<i64>, memref<i64>) {
    %zero = arith.constant 0 : index
    %one = arith.constant 1 : index
    %nothing = arith.constant 0 : i64
    %once = arith.constant 1 : i64
    %n = arith.constant 3000 : index
    acc.atomic.update %count : memref<i64> {
    ^bb0(%old: i64):
      %new = arith.addi %old, %once : i64
      acc.yield %new : i64
    }
    %part = memref.alloca() : memref<i64>
    memref.store %nothing, %part[] : memref<i64>
    scf.parallel (%i) = (%zero) to (%n) step (%one) {
      %wide = arith.index_cast %i : index to i64
      acc.reduction_accumulate %wide to %part <add> : i64 -> memref<i64> {par_dims = #acc<par_dims[thread_x]>}
      scf.reduce
    } {acc.par_dims = #acc<par_dims[thread_x]>}
    acc.reduction_combine %part into %total <add> : memref<i64>
    acc.yield
  } {origin = "acc.parallel"}

  // CHECK: 40
  // CHECK-NEXT: 179940005
  %times = memref.load %entered[] : memref<i64>
  vector.print %times : i64
  %result = memref.load %sum[] : memref<i64>
  vector.print %result : i64
  return
}
