// RUN: pragmacc opt %s --acc-lower-sequential-loops | filecheck %s

// CHECK-LABEL: @in_order
// CHECK:       scf.parallel (%[[I:.*]]) = (%c0)
// CHECK-NEXT:  scf.for %{{.*}} = %c0 to %[[I]] step %c1
// CHECK:       origin = "acc.parallel"
// CHECK-NEXT:  scf.for

func.func @in_order(%a: memref<?xindex>, %n: index) {
  %w = acc.par_width %n {par_dim = #acc.par_dim<block_x>}
  acc.compute_region launch(%g = %w) ins(%b = %a) : (memref<?xindex>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    scf.parallel (%i) = (%c0) to (%g) step (%c1) {
      scf.parallel (%j) = (%c0) to (%i) step (%c1) {
        memref.store %j, %b[%i] : memref<?xindex>
      } {acc.par_dims = #acc<par_dims[sequential]>}
    } {acc.par_dims = #acc<par_dims[block_x]>}
    acc.yield
  } {origin = "acc.parallel"}
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    memref.store %i, %a[%i] : memref<?xindex>
  } {acc.par_dims = #acc<par_dims[thread_x]>}
  return
}
