// Device code gets the bound function, also through another function. The host does not.

acc.routine @r func(@which) bind(@on_device) seq
func.func private @which() -> index attributes {acc.routine_info = #acc.routine_info<[@r]>} {
  %c1 = arith.constant 1 : index
  return %c1 : index
}

func.func private @on_device() -> index {
  %c2 = arith.constant 2 : index
  return %c2 : index
}

func.func private @tenfold() -> index {
  %c10 = arith.constant 10 : index
  %0 = call @which() : () -> index
  %1 = arith.muli %0, %c10 : index
  return %1 : index
}

func.func private @expect(%found: index, %wanted: index) {
  %same = arith.cmpi eq, %found, %wanted : index
  cf.assert %same, "wrong value"
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c10 = arith.constant 10 : index
  %c22 = arith.constant 22 : index
  %a = memref.alloca() : memref<1xindex>
  acc.serial {
    %direct = func.call @which() : () -> index
    %indirect = func.call @tenfold() : () -> index
    %0 = arith.addi %direct, %indirect : index
    memref.store %0, %a[%c0] : memref<1xindex>
    acc.yield
  }
  %device = memref.load %a[%c0] : memref<1xindex>
  call @expect(%device, %c22) : (index, index) -> ()
  %host = call @tenfold() : () -> index
  call @expect(%host, %c10) : (index, index) -> ()
  return
}
