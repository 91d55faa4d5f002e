// A `bind` for one device type counts there alone.
// DEVICES: sim nvidia

acc.routine @r func(@which) bind("anywhere", "on_nvidia" [#acc.device_type<nvidia>]) seq
func.func private @which() -> i32 attributes {acc.routine_info = #acc.routine_info<[@r]>}

func.func private @anywhere() -> i32 {
  %wrong = arith.constant 1 : i32
  return %wrong : i32
}

func.func private @on_nvidia() -> i32 {
  %right = arith.constant 0 : i32
  return %right : i32
}

func.func @main() -> i32 {
  %unset = arith.constant 2 : i32
  %status = memref.alloca() : memref<i32>
  memref.store %unset, %status[] : memref<i32>
  acc.kernels {
    %0 = func.call @which() : () -> i32
    memref.store %0, %status[] : memref<i32>
    acc.terminator
  }
  %0 = memref.load %status[] : memref<i32>
  return %0 : i32
}
