// RUN: pragmacc opt %s --acc-chunk-loops | filecheck %s --check-prefixes=CHECK,SIMD
// RUN: pragmacc opt %s --acc-chunk-loops=simd=false | filecheck %s --check-prefixes=CHECK,PLAIN

// CHECK-LABEL: @fill
// CHECK:       gpu.block_id x
// SIMD:        scf.parallel (%[[I:.*]]) = (
// PLAIN:       scf.for %[[I:.*]] = %
// CHECK-NEXT:  memref.store %[[I]], %arg4[%[[I]]]
// CHECK-NOT:   acc.par_dims

func.func @fill(%a: memref<?xindex>, %gangs: index, %n: index) {
  %w = acc.par_width %gangs {par_dim = #acc.par_dim<block_x>}
  acc.compute_region launch(%g = %w) ins(%b = %a, %m = %n) : (memref<?xindex>, index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    scf.parallel (%i) = (%c0) to (%m) step (%c1) {
      memref.store %i, %b[%i] : memref<?xindex>
    } {acc.par_dims = #acc<par_dims[block_x, thread_x]>}
    acc.yield
  } {origin = "acc.parallel"}
  return
}
