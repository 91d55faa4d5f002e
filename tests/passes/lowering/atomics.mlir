// RUN: pragmacc opt %s --acc-lower-atomics | filecheck %s

// CHECK-LABEL: @updates
// CHECK:       llvm.atomicrmw sub %{{.*}}, %arg1 monotonic
// CHECK:       scf.while (%[[OLD:.*]] = %
// CHECK-NEXT:  %[[NEW:.*]] = arith.subi %arg1, %[[OLD]]
// CHECK-NEXT:  llvm.cmpxchg %{{.*}}, %[[OLD]], %[[NEW]] monotonic
// CHECK:       call @pragmacc_lock()
// CHECK:       llvm.store
// CHECK-NEXT:  call @pragmacc_unlock()

func.func @updates(%x: memref<i32>, %v: i32, %z: memref<complex<f64>>, %w: complex<f64>) {
  acc.atomic.update %x : memref<i32> {
  ^bb0(%old: i32):
    %new = arith.subi %old, %v : i32
    acc.yield %new : i32
  }
  acc.atomic.update %x : memref<i32> {
  ^bb0(%old: i32):
    %new = arith.subi %v, %old : i32
    acc.yield %new : i32
  }
  acc.atomic.write %z = %w : memref<complex<f64>>, complex<f64>
  return
}
