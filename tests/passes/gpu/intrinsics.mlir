// RUN: pragmacc opt %s --gpu-lower-collectives | filecheck %s

// CHECK-LABEL: @two_warps
func.func @two_warps(%out: memref<?xf32>, %n: index) {
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    // CHECK: call @pragmacc_shuffle
    // CHECK: arith.addf
    // CHECK: memref.alloca() {{.*}}par_dims[block_x]{{.*}} memref<2xf32>
    // CHECK: gpu.barrier
    // CHECK: arith.addf
    // CHECK-NOT: gpu.barrier
    %x = memref.load %out[%tx] : memref<?xf32>
    %sum = gpu.all_reduce add %x {} : (f32) -> f32
    memref.store %sum, %out[%tx] : memref<?xf32>
    gpu.terminator
  }
  return
}

// CHECK-LABEL: @one_warp
func.func @one_warp(%out: memref<?xf32>, %n: index) {
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    // CHECK: call @pragmacc_shuffle
    // CHECK-NOT: {{gpu.barrier|memref.alloca}}
    // CHECK: gpu.terminator
    %x = memref.load %out[%tx] : memref<?xf32>
    %sum = gpu.all_reduce add %x {} : (f32) -> f32
    memref.store %sum, %out[%tx] : memref<?xf32>
    gpu.terminator
  }
  return
}
