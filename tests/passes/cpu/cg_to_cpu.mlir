// RUN: pragmacc opt %s --acc-cg-to-cpu | filecheck %s

// CHECK-LABEL: @fill
// CHECK:       %[[GANGS:.*]] = arith.maxsi %arg1, %c1
// CHECK-NEXT:  gpu.launch blocks({{.*}} = %[[GANGS]], {{.*}} threads({{.*}}) in (%{{.*}} = %c1, %{{.*}} = %c1, %{{.*}} = %c1)
// CHECK:       gpu.block_id x
// CHECK:       scf.parallel (%[[I:.*]]) = (
// CHECK-NEXT:  memref.store %[[I]], %arg0[%[[I]]]
// CHECK-NOT:   acc.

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
