// RUN: pragmacc opt %s --gpu-outline-kernels | filecheck %s

// CHECK-LABEL: llvm.func internal @kernels_fill(%arg0: !llvm.ptr) attributes {pragmacc.kernel
// CHECK-NEXT:  gpu.block_id x
// CHECK:       llvm.return
// CHECK-LABEL: func.func @f
// CHECK-NOT:   gpu.launch
// CHECK:       llvm.mlir.addressof @kernels_fill
// CHECK:       llvm.store %arg0,
// CHECK:       call @pragmacc_launch(

func.func @f(%p: !llvm.ptr, %n: index) {
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) module(@kernels) function(@fill) {
    %gang = arith.index_cast %bx : index to i64
    llvm.store %gang, %p : i64, !llvm.ptr
    gpu.terminator
  }
  return
}
