// `create` reads nothing, so the host's array need not really be this long.
// DEVICES: sim nvidia
// FAILS: out_of_memory.mlir:9:10: error: out of memory on the device: 'ocean' needs 70368744177664 bytes

func.func @main() {
  %n = arith.constant 0x80000000000 : index
  %drop = memref.alloca() : memref<1xf64>
  %ocean = memref.reinterpret_cast %drop to offset: [0], sizes: [%n], strides: [1] : memref<1xf64> to memref<?xf64>
  %new = acc.create varPtr(%ocean : memref<?xf64>) -> memref<?xf64> {name = "ocean"}
  acc.data dataOperands(%new : memref<?xf64>) {
    acc.terminator
  }
  acc.delete accPtr(%new : memref<?xf64>)
  return
}
