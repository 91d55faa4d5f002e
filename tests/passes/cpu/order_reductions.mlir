// RUN: pragmacc opt %s --acc-order-reductions | filecheck %s

// CHECK-LABEL: @sum
// CHECK:       %[[SLOTS:.*]] = gpu.alloc
// CHECK:       acc.compute_region launch(
// CHECK:       %[[SLOT:.*]] = memref.view
// CHECK:       acc.reduction_combine_region %alloca into %[[SLOT]] :
// CHECK:       acc.compute_region ins(
// CHECK:       scf.for
// CHECK:       %[[EACH:.*]] = memref.view
// CHECK-NEXT:  acc.reduction_combine_region %[[EACH]] into
// CHECK:       gpu.dealloc %[[SLOTS]]

func.func @sum(%s: memref<f32>, %n: index) {
  %w = acc.par_width %n {par_dim = #acc.par_dim<block_x>}
  acc.compute_region launch(%g = %w) ins(%t = %s) : (memref<f32>) {
    %p = memref.alloca() : memref<f32>
    acc.reduction_combine_region %p into %t : memref<f32> {
      %all = memref.load %t[] : memref<f32>
      %part = memref.load %p[] : memref<f32>
      %sum = arith.addf %all, %part : f32
      memref.store %sum, %t[] : memref<f32>
    }
    acc.yield
  } {origin = "acc.parallel"}
  return
}
