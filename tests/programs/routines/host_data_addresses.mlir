// `use_device` gives another address, but not under a false `if`, nor with `if_present` for a
// variable that is not on the device.
// DEVICES: sim nvidia

func.func private @differ(%array: memref<9xindex>, %address: index) -> i1 {
  %0 = memref.extract_aligned_pointer_as_index %array : memref<9xindex> -> index
  %1 = arith.cmpi ne, %0, %address : index
  return %1 : i1
}

func.func private @expect(%found: i1, %wanted: i1) {
  %same = arith.cmpi eq, %found, %wanted : i1
  cf.assert %same, "wrong value"
  return
}

func.func @main() {
  %true = arith.constant true
  %false = arith.constant false
  %a = memref.alloca() : memref<9xindex>
  %b = memref.alloca() : memref<9xindex>
  %a_address = memref.extract_aligned_pointer_as_index %a : memref<9xindex> -> index
  %b_address = memref.extract_aligned_pointer_as_index %b : memref<9xindex> -> index
  %never = call @differ(%a, %a_address) : (memref<9xindex>, index) -> i1
  %device = acc.create varPtr(%a : memref<9xindex>) -> memref<9xindex> {structured = false}
  acc.enter_data dataOperands(%device : memref<9xindex>)
  %mapped_use = acc.use_device varPtr(%a : memref<9xindex>) -> memref<9xindex>
  acc.host_data dataOperands(%mapped_use : memref<9xindex>) {
    %moved = func.call @differ(%mapped_use, %a_address) : (memref<9xindex>, index) -> i1
    func.call @expect(%moved, %true) : (i1, i1) -> ()
    acc.terminator
  }
  %skipped_use = acc.use_device varPtr(%a : memref<9xindex>) -> memref<9xindex>
  acc.host_data if(%never) dataOperands(%skipped_use : memref<9xindex>) {
    %moved = func.call @differ(%skipped_use, %a_address) : (memref<9xindex>, index) -> i1
    func.call @expect(%moved, %false) : (i1, i1) -> ()
    acc.terminator
  }
  %absent_use = acc.use_device varPtr(%b : memref<9xindex>) -> memref<9xindex>
  acc.host_data dataOperands(%absent_use : memref<9xindex>) {
    %moved = func.call @differ(%absent_use, %b_address) : (memref<9xindex>, index) -> i1
    func.call @expect(%moved, %false) : (i1, i1) -> ()
    acc.terminator
  } attributes {ifPresent}
  %found = acc.getdeviceptr varPtr(%a : memref<9xindex>) -> memref<9xindex> {structured = false}
  acc.exit_data dataOperands(%found : memref<9xindex>)
  acc.delete accPtr(%found : memref<9xindex>) {structured = false}
  return
}
