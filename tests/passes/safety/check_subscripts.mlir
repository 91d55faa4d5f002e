// RUN: pragmacc opt %s --check-subscripts | filecheck %s

// CHECK-LABEL: @in_range
// CHECK-NOT:   cf.assert
// CHECK:       scf.for %[[I:.*]] =
// CHECK-NEXT:    memref.store %{{.*}}[%[[I]]]
func.func @in_range(%a: memref<?xf64>, %x: f64) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size = memref.dim %a, %c0 : memref<?xf64>
  scf.for %i = %c0 to %size step %c1 {
    %negative = arith.cmpi slt, %i, %c0 : index
    %wrapped = arith.addi %i, %size : index
    %j = arith.select %negative, %wrapped, %i {pragmacc.subscript = "outside"} : index
    memref.store %x, %a[%j] : memref<?xf64>
  }
  return
}

// It fails only if the loop runs and reaches the end. A first index below zero takes the second loop.
// CHECK-LABEL: @foreseen
// CHECK:       cf.assert %{{.*}}, "outside" {pragmacc.fault = "INDEX"}
// CHECK:       scf.if
// CHECK-NEXT:    scf.for %[[I:.*]] =
// CHECK-NEXT:      memref.store %{{.*}}[%[[I]]]
// CHECK:       } else {
// CHECK:           %[[J:.*]] = arith.select
// CHECK:           cf.assert
// CHECK-NEXT:      memref.store %{{.*}}[%[[J]]]
func.func @foreseen(%a: memref<?xf64>, %x: f64, %first: index, %end: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size = memref.dim %a, %c0 : memref<?xf64>
  scf.for %i = %first to %end step %c1 {
    %negative = arith.cmpi slt, %i, %c0 : index
    %wrapped = arith.addi %i, %size : index
    %j = arith.select %negative, %wrapped, %i {pragmacc.subscript = "outside"} : index
    memref.store %x, %a[%j] : memref<?xf64>
  }
  return
}

// CHECK-LABEL: @from_data
// CHECK:       scf.for
// CHECK:         %[[J:.*]] = arith.select
// CHECK-NEXT:    %[[OK:.*]] = arith.cmpi ult, %[[J]], %dim
// CHECK-NEXT:    cf.assert %[[OK]], "outside"
func.func @from_data(%a: memref<?xf64>, %x: f64, %where: memref<8xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %size = memref.dim %a, %c0 : memref<?xf64>
  scf.for %k = %c0 to %c8 step %c1 {
    %i = memref.load %where[%k] : memref<8xindex>
    %negative = arith.cmpi slt, %i, %c0 : index
    %wrapped = arith.addi %i, %size : index
    %j = arith.select %negative, %wrapped, %i {pragmacc.subscript = "outside"} : index
    memref.store %x, %a[%j] : memref<?xf64>
  }
  return
}

// CHECK-LABEL: @early
// CHECK:       cf.assert %{{.*}}, "shapes differ"
// CHECK-NEXT:  acc.kernels
// CHECK-NOT:   cf.assert
func.func @early(%same: i1) {
  acc.kernels {
    cf.assert %same, "shapes differ" {pragmacc.early}
    acc.terminator
  }
  return
}
