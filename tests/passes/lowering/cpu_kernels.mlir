// RUN: pragmacc opt %s --gpu-outline-kernels --gpu-kernels-to-cpu | filecheck %s

// CHECK-LABEL: llvm.func internal @kernels_fill(%arg0: !llvm.ptr, %arg1: !llvm.ptr)
// CHECK-NEXT:  %[[P:.*]] = llvm.load %arg0 : !llvm.ptr -> !llvm.ptr
// CHECK-NEXT:  llvm.load %arg1 : !llvm.ptr -> i64
// CHECK-NOT:   gpu.block_id
// CHECK:       llvm.store %{{.*}}, %[[P]] :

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
