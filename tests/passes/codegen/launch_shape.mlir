// RUN: pragmacc opt %s --acc-launch-shape --canonicalize | filecheck %s --check-prefixes=CHECK,CPU
// RUN: pragmacc opt %s --acc-launch-shape=gpu=true --canonicalize | filecheck %s --check-prefixes=CHECK,GPU

// CHECK-LABEL: @open
// CPU:         acc.par_width %{{[0-9a-z]+}} {par_dim = #acc.par_dim<block_x>}
// CPU-NEXT:    acc.par_width %c1 {par_dim = #acc.par_dim<thread_x>}
// GPU:         acc.par_width %c8 {par_dim = #acc.par_dim<block_x>}
// GPU-NEXT:    acc.par_width %c128 {par_dim = #acc.par_dim<thread_x>}

func.func @open(%a: memref<1000xindex>) {
  %gangs = acc.par_width {par_dim = #acc.par_dim<block_x>}
  %lanes = acc.par_width {par_dim = #acc.par_dim<thread_x>}
  acc.compute_region launch(%g = %gangs, %l = %lanes) ins(%b = %a) : (memref<1000xindex>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %n = arith.constant 1000 : index
    scf.parallel (%i) = (%c0) to (%n) step (%c1) {
      memref.store %i, %b[%i] : memref<1000xindex>
    } {acc.par_dims = #acc<par_dims[block_x, thread_x]>}
    acc.yield
  } {origin = "acc.parallel"}
  return
}
