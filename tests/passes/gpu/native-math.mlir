// RUN: pragmacc opt %s --gpu-native-math | filecheck %s

// CHECK-LABEL: @in_kernels_only
func.func @in_kernels_only(%x: f32, %n: index) {
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %outside = math.rsqrt %x : f32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    // CHECK: math.rsqrt
    // CHECK: gpu.launch
    // CHECK: call @pragmacc_rsqrt_f32
    %root = math.rsqrt %outside : f32
    gpu.terminator
  }
  return
}
