// DEVICES: sim nvidia
// FAILS: partly_present.mlir:10:12: error: 'grid' is partly present on the device
// FAILS: partly_present.mlir:8:11: note: a mapping of 4 elements of 'front' began here

func.func @main() {
  %grid = memref.alloca() : memref<8xindex>
  %front = memref.subview %grid[0] [4] [1] : memref<8xindex> to memref<4xindex, strided<[1]>>
  %part = acc.copyin varPtr(%front : memref<4xindex, strided<[1]>>) -> memref<4xindex, strided<[1]>> {name = "front"}
  acc.data dataOperands(%part : memref<4xindex, strided<[1]>>) {
    %all = acc.copyin varPtr(%grid : memref<8xindex>) -> memref<8xindex> {name = "grid"}
    acc.data dataOperands(%all : memref<8xindex>) {
      acc.terminator
    }
    acc.delete accPtr(%all : memref<8xindex>) {dataClause = #acc<data_clause acc_copyin>}
    acc.terminator
  }
  acc.delete accPtr(%part : memref<4xindex, strided<[1]>>) {dataClause = #acc<data_clause acc_copyin>}
  return
}
