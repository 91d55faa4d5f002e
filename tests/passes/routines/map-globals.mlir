// RUN: pragmacc opt %s --acc-implicit-declare=map-globals --split-input-file | filecheck %s

// CHECK-LABEL: func.func @declared_scalar
// CHECK-NEXT: %0 = memref.get_global @total
// CHECK-NEXT: %1 = acc.copyin varPtr(%0 : memref<i32>) async(%arg0 : i32)
// CHECK-SAME: acc_copy>, implicit = true, name = "total"
// CHECK-NEXT: acc.parallel dataOperands(%1 : memref<i32>)
// CHECK: acc.copyout accPtr(%1 : memref<i32>) async(%arg0 : i32) to varPtr(%0
memref.global @total : memref<i32> = dense<0> {acc.declare = #acc.declare<dataClause = acc_create>}
func.func @declared_scalar(%x: i32) {
  acc.parallel async(%x : i32) {
    %0 = memref.get_global @total : memref<i32>
    memref.store %x, %0[] : memref<i32>
    acc.yield
  }
  return
}

// -----

// CHECK-LABEL: func.func @undeclared_is_left_to_implicit_data
// CHECK-NEXT: memref.get_global @scale
// CHECK-NEXT: acc.parallel {
memref.global @scale : memref<f32> = dense<2.0>
func.func @undeclared_is_left_to_implicit_data() {
  acc.parallel {
    %0 = memref.get_global @scale : memref<f32>
    %1 = memref.load %0[] : memref<f32>
    acc.yield
  }
  return
}

// -----

// CHECK-LABEL: func.func @compute_region
// CHECK-NEXT: %0 = memref.get_global @total
// CHECK-NEXT: %1 = acc.copyin varPtr(%0
// CHECK-NEXT: acc.kernel_environment dataOperands(%1
// CHECK-NEXT: acc.compute_region ins(%[[X:[a-z0-9]+]] = %arg0, %[[TOTAL:[a-z0-9]+]] = %1)
// CHECK-NEXT: memref.store %[[X]], %[[TOTAL]][]
// CHECK: acc.copyout accPtr(%1
memref.global @total : memref<i32> = dense<0>
func.func @compute_region(%x: i32) {
  acc.kernel_environment {
    acc.compute_region ins(%y = %x) : (i32) {
      %0 = memref.get_global @total : memref<i32>
      memref.store %y, %0[] : memref<i32>
      acc.yield
    } {origin = "acc.serial"}
  }
  return
}

// -----

// CHECK-LABEL: func.func @region_with_a_result
// CHECK: %1 = acc.copyin
// CHECK-NEXT: %2 = acc.compute_region ins(%{{.*}} = %1)
// CHECK: acc.copyout accPtr(%1
// CHECK-NEXT: return %2
memref.global @total : memref<i32> = dense<0>
func.func @region_with_a_result() -> i32 {
  %value = acc.compute_region -> (i32) {
    %0 = memref.get_global @total : memref<i32>
    %1 = memref.load %0[] : memref<i32>
    acc.yield %1 : i32
  } {origin = "acc.serial"}
  return %value : i32
}
