// RUN: pragmacc opt %s --acc-bind-routine --split-input-file --verify-diagnostics | filecheck %s --check-prefixes=CHECK,ANY
// RUN: pragmacc opt %s --acc-bind-routine=device-type=nvidia --split-input-file --verify-diagnostics | filecheck %s --check-prefixes=CHECK,GPU

// CHECK: func.func @by_device
// CHECK-NEXT: call @root(
// ANY: func.call @portable(
// GPU: func.call @tuned(
// GPU: func.func private @tuned(f32) -> f32
acc.routine @r func(@root) bind(@portable, "tuned" [#acc.device_type<nvidia>]) seq
func.func private @root(f32) -> f32 attributes {acc.routine_info = #acc.routine_info<[@r]>}
func.func private @portable(f32) -> f32
func.func @by_device(%x: f32) {
  %0 = call @root(%x) : (f32) -> f32
  acc.parallel {
    %1 = func.call @root(%x) : (f32) -> f32
    acc.yield
  }
  return
}

// -----

// CHECK: acc.routine @outer_routine.device func(@outer.device) vector
// CHECK-NEXT: func.func private @outer.device()
// CHECK-NEXT: call @device_version()
// CHECK: func.func @outer()
// CHECK-NEXT: call @inner()
// CHECK: func.func @through_a_routine
// CHECK: func.call @outer.device()
acc.routine @inner_routine func(@inner) bind(@device_version) seq
acc.routine @outer_routine func(@outer) vector
func.func private @inner() attributes {acc.routine_info = #acc.routine_info<[@inner_routine]>}
func.func private @device_version()
func.func @outer() attributes {acc.routine_info = #acc.routine_info<[@outer_routine]>} {
  call @inner() : () -> ()
  return
}
func.func @through_a_routine() {
  acc.serial {
    func.call @outer() : () -> ()
    acc.yield
  }
  return
}

// -----

acc.routine @r func(@f) bind(@g) seq
func.func private @f() attributes {acc.routine_info = #acc.routine_info<[@r]>}
func.func private @g(i32)
func.func @wrong_type() {
  acc.serial {
    // expected-error @below {{'f' is bound to 'g', which is not a function of its type}}
    func.call @f() : () -> ()
    acc.yield
  }
  return
}

// -----

acc.routine @first func(@f) bind("g") seq
acc.routine @second func(@f) bind("h") seq
func.func private @f() attributes {acc.routine_info = #acc.routine_info<[@first, @second]>}
func.func @two_names() {
  acc.serial {
    // expected-error @below {{'f' is bound to several names}}
    func.call @f() : () -> ()
    acc.yield
  }
  return
}
