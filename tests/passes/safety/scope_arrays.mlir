// RUN: pragmacc opt %s --scope-arrays --split-input-file --verify-diagnostics | filecheck %s

// CHECK-LABEL: @locals
// CHECK-NEXT:  memref.alloca(%{{.*}}) : memref<?xf64>
// CHECK-NEXT:  memref.alloc(%{{.*}}) {pragmacc.collected}
// CHECK-NEXT:  memref.copy
// CHECK-NEXT:  memref.alloca() : memref<3xf64>
// CHECK-NEXT:  scf.if
func.func @locals(%n: index, %c: i1, %other: memref<3xf64>) -> memref<?xf64> {
  %local = memref.alloc(%n) {pragmacc.collected} : memref<?xf64>
  %returned = memref.alloc(%n) {pragmacc.collected} : memref<?xf64>
  memref.copy %local, %returned : memref<?xf64> to memref<?xf64>
  %either = scf.if %c -> memref<3xf64> {
    %small = memref.alloc() {pragmacc.collected} : memref<3xf64>
    scf.yield %small : memref<3xf64>
  } else {
    scf.yield %other : memref<3xf64>
  }
  memref.copy %either, %other : memref<3xf64> to memref<3xf64>
  return %returned : memref<?xf64>
}

// -----

func.func @on_device(%variable: memref<memref<3xf64>>) {
  acc.serial {
    // expected-error @below {{a new array cannot outlive the block that makes it}}
    %a = memref.alloc() {pragmacc.collected} : memref<3xf64>
    memref.store %a, %variable[] : memref<memref<3xf64>>
    acc.yield
  }
  return
}
