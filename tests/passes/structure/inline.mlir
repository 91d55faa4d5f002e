// RUN: pragmacc opt %s --inline --split-input-file | filecheck %s

func.func @square(%x: f32) -> f32 {
  %y = arith.mulf %x, %x : f32
  return %y : f32
}

func.func @square_if(%c: i1, %x: f32) -> f32 {
  %scratch = memref.alloca() : memref<4xf32>
  cf.cond_br %c, ^square, ^keep
^square:
  %y = func.call @square(%x) : (f32) -> f32
  return %y : f32
^keep:
  return %x : f32
}

// CHECK-LABEL: @only_device_code_is_inlined
// CHECK-NEXT:    %[[X:.*]] = {{(func.)?}}call @square
// CHECK-NEXT:    acc.serial {
// CHECK-NEXT:      %[[R:.*]] = scf.execute_region -> f32 {
// CHECK-NEXT:        memref.alloca
// CHECK:             %[[Y:.*]] = arith.mulf %[[X]], %[[X]]
// CHECK-NEXT:        scf.yield %[[Y]]
// CHECK:             scf.yield %[[X]]
// CHECK:           memref.store %[[R]]
func.func @only_device_code_is_inlined(%c: i1, %x: f32, %out: memref<f32>) {
  %y = func.call @square(%x) : (f32) -> f32
  acc.serial {
    %z = func.call @square_if(%c, %y) : (i1, f32) -> f32
    memref.store %z, %out[] : memref<f32>
    acc.yield
  }
  return
}

// -----

func.func private @elsewhere()

func.func @ping() {
  func.call @pong() : () -> ()
  return
}

func.func @pong() {
  func.call @ping() : () -> ()
  return
}

func.func @serve() {
  func.call @ping() : () -> ()
  func.call @elsewhere() : () -> ()
  return
}

// CHECK-LABEL: @recursive_and_declared_functions_stay
// CHECK-NEXT:    acc.serial {
// CHECK-NEXT:      call @ping
// CHECK-NEXT:      call @elsewhere
func.func @recursive_and_declared_functions_stay() {
  acc.serial {
    func.call @serve() : () -> ()
    acc.yield
  }
  return
}

// -----

llvm.func @first(%x: i32, %y: i32) -> i32 {
  llvm.return %x : i32
}

// CHECK-LABEL: @llvm_functions_too
// CHECK-NEXT:    acc.serial {
// CHECK-NEXT:      memref.store %arg0
func.func @llvm_functions_too(%x: i32, %y: i32, %out: memref<i32>) {
  acc.serial {
    %z = llvm.call @first(%x, %y) : (i32, i32) -> i32
    memref.store %z, %out[] : memref<i32>
    acc.yield
  }
  return
}

// -----

acc.routine @lanes_routine func(@lanes) vector
acc.routine @alone_routine func(@alone) seq

func.func @lanes(%n: index) attributes {acc.routine_info = #acc.routine_info<[@lanes_routine]>} {
  acc.loop control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
    acc.yield
  } attributes {independent = [#acc.device_type<none>]}
  return
}

func.func @alone(%n: index) attributes {acc.routine_info = #acc.routine_info<[@alone_routine]>} {
  acc.loop control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
    acc.yield
  } attributes {independent = [#acc.device_type<none>]}
  return
}

// CHECK-LABEL: @loops_keep_to_their_routine
// CHECK:         acc.routine_level = #acc.par_level<vector>, independent =
// CHECK:         acc.routine_level = #acc.par_level<seq>, seq =
func.func @loops_keep_to_their_routine(%n: index) {
  acc.parallel {
    func.call @lanes(%n) : (index) -> ()
    func.call @alone(%n) : (index) -> ()
    acc.yield
  }
  return
}
