// RUN: pragmacc opt %s --acc-globals-to-arguments --split-input-file --verify-diagnostics | filecheck %s

memref.global @visits : memref<i32> = dense<0>
memref.global constant @step : memref<i32> = dense<1>

// CHECK: func.func private @visit.device(%arg0: i32, %arg1: memref<i32>)
// CHECK-NEXT: memref.get_global @step
// CHECK-NEXT: memref.copy %0, %arg1
// CHECK-NEXT: call @walk.device(%arg0, %arg1)
// CHECK: func.func @visit(%arg0: i32)
// CHECK-NEXT: memref.get_global @visits
// CHECK: call @walk(%arg0)
func.func @visit(%n: i32) {
  %0 = memref.get_global @visits : memref<i32>
  %1 = memref.get_global @step : memref<i32>
  memref.copy %1, %0 : memref<i32> to memref<i32>
  call @walk(%n) : (i32) -> ()
  return
}

// CHECK: func.func private @walk.device(%arg0: i32, %arg1: memref<i32>)
// CHECK-NEXT: call @visit.device(%arg0, %arg1)
func.func @walk(%n: i32) {
  call @visit(%n) : (i32) -> ()
  return
}

// CHECK: func.func @main
// CHECK-NEXT: call @walk(%arg0)
// CHECK-NEXT: acc.serial
// CHECK-NEXT: %0 = memref.get_global @visits
// CHECK-NEXT: func.call @walk.device(%arg0, %0)
func.func @main(%n: i32) {
  call @walk(%n) : (i32) -> ()
  acc.serial {
    func.call @walk(%n) : (i32) -> ()
    acc.yield
  }
  return
}

// -----

llvm.mlir.global internal @count(0 : i32) : i32

// CHECK: llvm.func internal @set.device(%arg0: i32, %arg1: !llvm.ptr)
// CHECK-NEXT: llvm.store %arg0, %arg1
// CHECK: llvm.call @set.device(%arg0, %0)
llvm.func @set(%x: i32) {
  %0 = llvm.mlir.addressof @count : !llvm.ptr
  llvm.store %x, %0 : i32, !llvm.ptr
  llvm.return
}
func.func @pointers(%x: i32) {
  acc.serial {
    llvm.call @set(%x) : (i32) -> ()
    acc.yield
  }
  return
}

// -----

llvm.mlir.global internal @count(0 : i32) : i32
llvm.func @set(%x: i32) {
  %0 = llvm.mlir.addressof @count : !llvm.ptr
  llvm.store %x, %0 : i32, !llvm.ptr
  llvm.return
}
func.func @through_a_pointer() {
  acc.serial {
    // expected-error @below {{'set' uses the global 'count', so device code cannot call it through a pointer}}
    %0 = llvm.mlir.addressof @set : !llvm.ptr
    acc.yield
  }
  return
}
