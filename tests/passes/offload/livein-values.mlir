// RUN: pragmacc opt %s --offload-livein-value-canonicalization --split-input-file | filecheck %s

// CHECK-LABEL: @moved_or_copied
// CHECK-NEXT: %c0 = arith.constant 0
// CHECK-NEXT: acc.parallel
// CHECK-NEXT: %[[COPY:.*]] = arith.constant 0
// CHECK-NEXT: %cst = arith.constant
// CHECK-NEXT: memref.store %cst, %arg0[%[[COPY]]]
// CHECK: return %c0 :
func.func @moved_or_copied(%a: memref<4xf32>) -> index {
  %c0 = arith.constant 0 : index
  %half = arith.constant 0.5 : f32
  acc.parallel {
    memref.store %half, %a[%c0] : memref<4xf32>
    acc.yield
  }
  return %c0 : index
}

// -----

// CHECK-LABEL: @globals
// CHECK-NEXT: memref.get_global @variable
// CHECK-NEXT: acc.kernels
// CHECK-NEXT: memref.get_global @table
// CHECK-NEXT: memref.cast
memref.global constant @table : memref<4xf32> = dense<1.0>
memref.global @variable : memref<4xf32> = uninitialized
func.func @globals() {
  %table = memref.get_global @table : memref<4xf32>
  %view = memref.cast %table : memref<4xf32> to memref<?xf32>
  %variable = memref.get_global @variable : memref<4xf32>
  acc.kernels {
    memref.copy %view, %variable : memref<?xf32> to memref<4xf32>
    acc.terminator
  }
  return
}

// -----

// CHECK-LABEL: @bounds_after_their_operands
// CHECK: acc.serial
// CHECK-NEXT: %[[N:.*]] = arith.constant 4
// CHECK-NEXT: %[[BOUNDS:.*]] = acc.bounds extent(%[[N]] : index)
// CHECK-NEXT: acc.cache {{.*}} bounds(%[[BOUNDS]])
// CHECK-NEXT: memref.load %arg0[%[[N]]]
func.func @bounds_after_their_operands(%a: memref<8xf32>) {
  %c4 = arith.constant 4 : index
  %bounds = acc.bounds extent(%c4 : index)
  %0 = acc.copyin varPtr(%a : memref<8xf32>) bounds(%bounds) -> memref<8xf32>
  acc.serial {
    %1 = acc.cache varPtr(%a : memref<8xf32>) bounds(%bounds) -> memref<8xf32>
    %2 = memref.load %a[%c4] : memref<8xf32>
    acc.yield
  }
  return
}

// -----

// CHECK-LABEL: @launch
// CHECK: gpu.launch
// CHECK-NEXT: arith.constant 1 : index
func.func @launch(%a: memref<8xindex>) {
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    memref.store %c1, %a[%tx] : memref<8xindex>
    gpu.terminator
  }
  return
}
