// RUN: pragmacc opt %s --gpu-outline-kernels --gpu-kernels-to-nvidia | filecheck %s

// CHECK-LABEL: func.func @f
// CHECK:       llvm.mlir.addressof @pragmacc.ptx
// CHECK:       module @pragmacc.device
// CHECK:       llvm.func {{.*}}@kernels_fill(%arg0: !llvm.ptr, %arg1: !llvm.ptr)
// CHECK:       call @llvm.nvvm.read.ptx.sreg.ctaid.x()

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
