// RUN: pragmacc opt %s --acc-expand-reductions | filecheck %s

// CHECK-LABEL: @combine
// CHECK:       acc.reduction_combine_region %arg3 into %arg2
// CHECK:       %[[MAX:.*]] = arith.maxsi
// CHECK-NEXT:  memref.store %[[MAX]], %arg2[]
// CHECK-LABEL: @accumulate
// CHECK:       %[[COPY:.*]] = acc.reduction_init %arg4 <mul>
// CHECK:       arith.constant 1 : i32
// CHECK:       scf.parallel
// CHECK:       %[[PRODUCT:.*]] = arith.muli
// CHECK-NEXT:  memref.store %[[PRODUCT]], %[[COPY]][]
// CHECK:       acc.reduction_combine_region %[[COPY]] into %arg4

func.func @combine(%s: memref<i32>, %p: memref<i32>) {
  acc.compute_region ins(%t = %s, %q = %p) : (memref<i32>, memref<i32>) {
    acc.reduction_combine %q into %t <max> : memref<i32>
    acc.yield
  } {origin = "acc.serial"}
  return
}

func.func @accumulate(%s: memref<i32>, %x: i32, %n: index) {
  %w = acc.par_width %n {par_dim = #acc.par_dim<block_x>}
  acc.compute_region launch(%g = %w) ins(%t = %s, %v = %x) : (memref<i32>, i32) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    scf.parallel (%i) = (%c0) to (%g) step (%c1) {
      acc.reduction_accumulate %v to %t <mul> : i32 -> memref<i32> {par_dims = #acc<par_dims[block_x]>}
    } {acc.par_dims = #acc<par_dims[block_x]>}
    acc.yield
  } {origin = "acc.parallel"}
  return
}
