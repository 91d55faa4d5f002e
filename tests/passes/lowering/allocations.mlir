// RUN: pragmacc opt %s --lower-allocations | filecheck %s

// CHECK-LABEL: @places
// CHECK:       llvm.alloca %c4_i64 x f64
// CHECK:       %[[OPEN:.*]] = call @pragmacc_temporary(
// CHECK:       scf.for
// CHECK:       call @pragmacc_alloc(%{{.*}}, %c32_i64)
// CHECK:       call @pragmacc_free(
// CHECK-NEXT:  call @pragmacc_drop_temporary(%[[OPEN]])
// CHECK-NEXT:  return

func.func @places(%n: index) {
  %small = memref.alloca() : memref<4xf64>
  scf.for %i = %n to %n step %n {
    %open = memref.alloca(%n) : memref<?xf64>
  }
  %heap = memref.alloc() : memref<4xf64>
  memref.dealloc %heap : memref<4xf64>
  return
}
