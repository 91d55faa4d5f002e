// DEVICES: sim nvidia
// FAILS: 'table'
// FAILS: not present

func.func private @library(%a: memref<9xindex>) {
  return
}

func.func @main() {
  %a = memref.alloca() : memref<9xindex>
  %address = acc.use_device varPtr(%a : memref<9xindex>) -> memref<9xindex> {name = "table"}
  acc.host_data dataOperands(%address : memref<9xindex>) {
    func.call @library(%address) : (memref<9xindex>) -> ()
    acc.terminator
  }
  return
}
