// `host_data` hands the device's address to a function that takes it as a `deviceptr`.

func.func private @library(%given: memref<9xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %a = acc.deviceptr varPtr(%given : memref<9xindex>) -> memref<9xindex>
  acc.parallel dataOperands(%a : memref<9xindex>) {
    acc.loop control(%i : index) = (%c0 : index) to (%c9 : index) step (%c1 : index) {
      %0 = memref.load %a[%i] : memref<9xindex>
      %1 = arith.addi %0, %i : index
      memref.store %1, %a[%i] : memref<9xindex>
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  return
}

memref.global "private" @numbers : memref<9xindex> = dense<40>

func.func private @expect(%found: index, %wanted: index) {
  %same = arith.cmpi eq, %found, %wanted : index
  cf.assert %same, "wrong value"
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %c40 = arith.constant 40 : index
  %a = memref.get_global @numbers : memref<9xindex>
  %device = acc.copyin varPtr(%a : memref<9xindex>) -> memref<9xindex> {dataClause = #acc<data_clause acc_copy>}
  acc.data dataOperands(%device : memref<9xindex>) {
    %address = acc.use_device varPtr(%a : memref<9xindex>) -> memref<9xindex>
    acc.host_data dataOperands(%address : memref<9xindex>) {
      func.call @library(%address) : (memref<9xindex>) -> ()
      acc.terminator
    }
    acc.terminator
  }
  acc.copyout accPtr(%device : memref<9xindex>) to varPtr(%a : memref<9xindex>) {dataClause = #acc<data_clause acc_copy>}
  scf.for %i = %c0 to %c9 step %c1 {
    %found = memref.load %a[%i] : memref<9xindex>
    %wanted = arith.addi %i, %c40 : index
    func.call @expect(%found, %wanted) : (index, index) -> ()
  }
  return
}
