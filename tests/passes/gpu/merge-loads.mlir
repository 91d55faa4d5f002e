// RUN: pragmacc opt %s --gpu-merge-loads | filecheck %s

// CHECK-LABEL: @a_whole_row
func.func @a_whole_row(%p: memref<?x4xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c64 = arith.constant 64 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    // CHECK: arith.andi %{{.*}}, %c15
    // CHECK: scf.if
    // CHECK: llvm.load {{.*}}alignment = 16{{.*}} -> vector<4xf32>
    // CHECK-NOT: memref.load
    // CHECK: } else {
    // CHECK-COUNT-4: memref.load
    scf.for %j = %c0 to %n step %c1 {
      %v0 = memref.load %p[%j, %c0] : memref<?x4xf32>
      %v1 = memref.load %p[%j, %c1] : memref<?x4xf32>
      %v2 = memref.load %p[%j, %c2] : memref<?x4xf32>
      %v3 = memref.load %p[%j, %c3] : memref<?x4xf32>
    }
    gpu.terminator
  }
  return
}

// CHECK-LABEL: @only_what_is_read
func.func @only_what_is_read(%p: memref<?x4xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c64 = arith.constant 64 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    // CHECK: llvm.load {{.*}}alignment = 8{{.*}} -> vector<2xf32>
    // CHECK: memref.load %{{.*}}, %c2
    // CHECK: } else {
    scf.for %j = %c0 to %n step %c1 {
      %v0 = memref.load %p[%j, %c0] : memref<?x4xf32>
      %v1 = memref.load %p[%j, %c1] : memref<?x4xf32>
      %v2 = memref.load %p[%j, %c2] : memref<?x4xf32>
    }
    gpu.terminator
  }
  return
}

// CHECK-LABEL: @not_past_a_write
func.func @not_past_a_write(%p: memref<?x4xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    // CHECK-NOT: llvm.load
    scf.for %j = %c0 to %n step %c1 {
      %v0 = memref.load %p[%j, %c0] : memref<?x4xf32>
      memref.store %v0, %p[%j, %c1] : memref<?x4xf32>
      %v1 = memref.load %p[%j, %c1] : memref<?x4xf32>
    }
    gpu.terminator
  }
  return
}

// CHECK-LABEL: @nor_from_odd_rows
func.func @nor_from_odd_rows(%p: memref<?x3xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    // CHECK-NOT: llvm.load
    scf.for %j = %c0 to %n step %c1 {
      %v0 = memref.load %p[%j, %c0] : memref<?x3xf32>
      %v1 = memref.load %p[%j, %c1] : memref<?x3xf32>
    }
    gpu.terminator
  }
  return
}
