// RUN: pragmacc opt %s --acc-combine-reductions | filecheck %s

// CHECK-LABEL: @several_gangs
// CHECK:       %[[PART:.*]] = memref.load %alloca[]
// CHECK-NEXT:  memref.generic_atomic_rmw
// CHECK-NEXT:  ^bb0(%[[OLD:.*]]: f32):
// CHECK-NEXT:  arith.addf %[[OLD]], %[[PART]]
// CHECK-LABEL: @one_gang
// CHECK-NOT:   {{atomic|combine}}
// CHECK:       %[[SUM:.*]] = arith.addf
// CHECK-NEXT:  memref.store %[[SUM]], %arg1[]

func.func @several_gangs(%s: memref<f32>, %n: index) {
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

func.func @one_gang(%s: memref<f32>) {
  acc.compute_region ins(%t = %s) : (memref<f32>) {
    %p = memref.alloca() : memref<f32>
    acc.reduction_combine_region %p into %t : memref<f32> {
      %all = memref.load %t[] : memref<f32>
      %part = memref.load %p[] : memref<f32>
      %sum = arith.addf %all, %part : f32
      memref.store %sum, %t[] : memref<f32>
    }
    acc.yield
  } {origin = "acc.serial"}
  return
}
