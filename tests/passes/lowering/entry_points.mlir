// RUN: pragmacc opt %s --add-entry-points | filecheck %s

// CHECK-LABEL: @pragmacc.entry.scale(%arg0: !llvm.ptr)
// CHECK:       llvm.getelementptr %arg0[%c4_i64]
// CHECK:       %[[R:.*]] = call @scale(
// CHECK:       %[[SIXTH:.*]] = llvm.getelementptr %arg0[%c5_i64]
// CHECK-NEXT:  llvm.store %[[R]], %[[SIXTH]]
// CHECK-NOT:   @pragmacc.entry.hidden

func.func @scale(%a: memref<?xf32>, %x: f32) -> f32 {
  return %x : f32
}

func.func private @hidden() {
  return
}
