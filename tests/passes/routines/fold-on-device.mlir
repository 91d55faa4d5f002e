// RUN: pragmacc opt %s --acc-fold-on-device=device-type=multicore --canonicalize | filecheck %s

func.func private @acc_on_device(i32) -> i32

// CHECK-LABEL: func.func private @on_gpu.device
// CHECK-NOT: call
// CHECK: return %c0_i32
// CHECK-LABEL: func.func @on_gpu()
// CHECK: call @acc_on_device
func.func @on_gpu() -> i32 {
  %nvidia = arith.constant 5 : i32
  %answer = func.call @acc_on_device(%nvidia) : (i32) -> i32
  return %answer : i32
}

// CHECK-LABEL: func.func @both_sides
// CHECK: call @on_gpu()
// CHECK: acc.serial
// CHECK: memref.store %c1_i32
// CHECK: call @on_gpu.device()
func.func @both_sides(%out: memref<i32>) {
  %outside = func.call @on_gpu() : () -> i32
  acc.serial {
    %host = arith.constant 2 : i32
    %direct = func.call @acc_on_device(%host) : (i32) -> i32
    memref.store %direct, %out[] : memref<i32>
    %inside = func.call @on_gpu() : () -> i32
    acc.yield
  }
  return
}
