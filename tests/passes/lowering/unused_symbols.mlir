// RUN: pragmacc opt %s --remove-unused-symbols | filecheck %s

// CHECK:       module {
// CHECK-NEXT:  func.func private @needed()
// CHECK-NEXT:  func.func @public()

memref.global "private" @unused : memref<f32> = dense<1.0>
func.func private @declared()
func.func private @needed()

func.func private @unreachable() {
  call @declared() : () -> ()
  return
}

func.func @public() {
  call @needed() : () -> ()
  return
}
