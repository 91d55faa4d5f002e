// One thread allocates for its gang, and fails. The others must not write through what it left.
// FAILS: heap_used_up.mlir:14:15: error:

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %huge = arith.constant 0x400000000000000 : index
  %sizes = memref.alloca() : memref<1xindex>
  memref.store %huge, %sizes[%c0] : memref<1xindex>
  acc.parallel num_gangs({%c1 : index}) vector_length(%c64 : index) {
    %size = memref.load %sizes[%c0] : memref<1xindex>
    // The size is known only here.
    %buffer = memref.alloc(%size) : memref<?xindex>
    acc.loop vector control(%i : index) = (%c0 : index) to (%c64 : index) step (%c1 : index) {
      memref.store %i, %buffer[%i] : memref<?xindex>
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    %last = memref.load %buffer[%c1] : memref<?xindex>
    memref.store %last, %sizes[%c0] : memref<1xindex>
    memref.dealloc %buffer : memref<?xindex>
    acc.yield
  }
  return
}
