// DEVICES: sim nvidia
// FAILS: not_present.mlir:7:12: error: 'grid' is not present on the device

func.func @main() {
  %c0 = arith.constant 0 : index
  %grid = memref.alloca() : memref<8xindex>
  %there = acc.present varPtr(%grid : memref<8xindex>) -> memref<8xindex> {name = "grid"}
  acc.serial dataOperands(%there : memref<8xindex>) {
    memref.store %c0, %there[%c0] : memref<8xindex>
    acc.yield
  }
  acc.delete accPtr(%there : memref<8xindex>) {dataClause = #acc<data_clause acc_present>}
  return
}
