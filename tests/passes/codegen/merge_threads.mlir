// RUN: pragmacc opt %s --acc-merge-threads | filecheck %s

// CHECK-LABEL: @copies
// CHECK:       %[[ALL:.*]] = memref.load %arg3[]
// CHECK:       %[[MINE:.*]] = memref.load %alloca[]
// CHECK:       %[[SUM:.*]] = scf.parallel {{.*}} to (%arg2) {{.*}} init (%[[ALL]]) -> f32
// CHECK-NEXT:  scf.reduce(%[[MINE]] : f32)
// CHECK:       par_dims[thread_x]
// CHECK-NEXT:  memref.store %[[SUM]], %arg3[]

func.func @copies(%s: memref<f32>, %n: index) {
  %w = acc.par_width %n {par_dim = #acc.par_dim<thread_x>}
  acc.compute_region launch(%l = %w) ins(%t = %s) : (memref<f32>) {
    %p = memref.alloca() {acc.par_dims = #acc<par_dims[thread_x]>} : memref<f32>
    acc.reduction_combine_region %p into %t : memref<f32> {
      %all = memref.load %t[] : memref<f32>
      %part = memref.load %p[] : memref<f32>
      %sum = arith.addf %all, %part : f32
      memref.store %sum, %t[] : memref<f32>
    } {acc.par_dims = #acc<par_dims[thread_x]>}
    acc.yield
  } {origin = "acc.parallel"}
  return
}
