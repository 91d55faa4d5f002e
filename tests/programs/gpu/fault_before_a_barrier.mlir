// One lane fails while the others wait at a reduction. The launch ends, with that lane's line.
// FAILS: fault_before_a_barrier.mlir:21:7: error: lane 70 gives up

func.func @main() {
  %c2 = arith.constant 2 : index
  %c100 = arith.constant 100 : index
  %sum = memref.alloca() : memref<i64>
  %gangs = acc.par_width %c2 {par_dim = #acc.par_dim<block_x>}
  %lanes = acc.par_width %c100 {par_dim = #acc.par_dim<thread_x>}
  acc.compute_region launch(%g = %gangs, %l = %lanes) ins(%total = %sum) : (memref<i64>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c70 = arith.constant 70 : index
    %zero = arith.constant 0 : i64
    %part = memref.alloca() : memref<i64>
    memref.store %zero, %part[] : memref<i64>
    scf.parallel (%i) = (%c0) to (%l) step (%c1) {
      %wide = arith.index_cast %i : index to i64
      acc.reduction_accumulate %wide to %part <add> : i64 -> memref<i64> {par_dims = #acc<par_dims[thread_x]>}
      %fine = arith.cmpi ne, %i, %c70 : index
      cf.assert %fine, "lane 70 gives up"
      scf.reduce
    } {acc.par_dims = #acc<par_dims[thread_x]>}
    acc.reduction_combine %part into %total <add> : memref<i64>
    acc.yield
  } {origin = "acc.parallel"}
  return
}
