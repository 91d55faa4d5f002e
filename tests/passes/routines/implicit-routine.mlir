// RUN: pragmacc opt %s --acc-implicit-routine --split-input-file | filecheck %s --check-prefixes=CHECK,ANY
// RUN: pragmacc opt %s --acc-implicit-routine=device-type=nvidia --split-input-file | filecheck %s --check-prefixes=CHECK,GPU

// CHECK: acc.routine @acc_routine_1 func(@odd) implicit
// CHECK-NEXT: func.func @odd() attributes {acc.routine_info = #acc.routine_info<[@acc_routine_1]>}
// CHECK: acc.routine @acc_routine_0 func(@even) implicit
// CHECK-NOT: acc.routine @
// CHECK: func.func @host_only() {
func.func @odd() {
  call @even() : () -> ()
  return
}
func.func @even() {
  call @odd() : () -> ()
  return
}
func.func private @llvm.fabs.f64(f64) -> f64
func.func @host_only() {
  return
}
func.func @mutual_recursion(%x: f64) {
  call @host_only() : () -> ()
  acc.kernels {
    func.call @even() : () -> ()
    %0 = func.call @llvm.fabs.f64(%x) : (f64) -> f64
    acc.terminator
  }
  return
}

// -----

// ANY: acc.routine @acc_routine_1 func(@fallback) implicit
// GPU-NOT: func(@fallback)
// CHECK: func.func @bound_on_one_device
func.func private @fallback()
acc.routine @directive func(@bound_on_one_device) bind("fast" [#acc.device_type<nvidia>]) seq
func.func @bound_on_one_device() attributes {acc.routine_info = #acc.routine_info<[@directive]>} {
  call @fallback() : () -> ()
  return
}

// -----

// CHECK: func.func private @row() attributes {acc.routine_info = #acc.routine_info<[@lanes]>}
// CHECK-NOT: implicit
// CHECK: func.func @directive_without_attribute
acc.routine @lanes func(@row) vector
func.func private @row()
func.func @directive_without_attribute() {
  acc.parallel {
    func.call @row() : () -> ()
    acc.yield
  }
  return
}

// -----

// CHECK: acc.routine @acc_routine_1 func(@acc_routine_0) implicit
func.func private @acc_routine_0()
func.func @name_is_taken() {
  acc.serial {
    func.call @acc_routine_0() : () -> ()
    acc.yield
  }
  return
}

// -----

// CHECK: acc.routine @acc_routine_0 func(@callback) implicit
llvm.func @callback()
func.func @address_taken(%slot: !llvm.ptr) {
  acc.serial {
    %0 = llvm.mlir.addressof @callback : !llvm.ptr
    llvm.store %0, %slot : !llvm.ptr, !llvm.ptr
    acc.yield
  }
  return
}
