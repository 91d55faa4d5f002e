// A launch outside any environment, with more dynamic shared memory than a kernel gets unasked.
// Each of 2 x 2 x 8 threads leaves its number at the far end of it. The greatest of 31 - t over
// the block is 31, and the first thread finds 0 + 1 + ... + 31.

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %c31 = arith.constant 31 : index
  %c32 = arith.constant 32 : index
  %far = arith.constant 59744 : index
  %bytes = arith.constant 60000 : i32
  %out = memref.alloca() : memref<index>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%x, %y, %z) in (%sx = %c2, %sy = %c2, %sz = %c8)
             dynamic_shared_memory_size %bytes
             private(%own : memref<index, #gpu.address_space<private>>) {
    %shared = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    %numbers = memref.view %shared[%far][] : memref<?xi8, #gpu.address_space<workgroup>> to memref<32xindex, #gpu.address_space<workgroup>>
    %t = gpu.lane_id
    memref.store %t, %own[] : memref<index, #gpu.address_space<private>>
    memref.store %t, %numbers[%t] : memref<32xindex, #gpu.address_space<workgroup>>
    gpu.barrier
    %kept = memref.load %own[] : memref<index, #gpu.address_space<private>>
    %rest = arith.subi %c31, %kept : index
    %word = arith.index_cast %rest : index to i32
    %greatest = gpu.all_reduce maxui %word {} : (i32) -> i32
    %all = gpu.all_reduce %word {
    ^bb0(%left: i32, %right: i32):
      %both = arith.addi %left, %right : i32
      gpu.yield %both : i32
    } : (i32) -> i32
    %is_first = arith.cmpi eq, %kept, %c0 : index
    scf.if %is_first {
      %sum = scf.for %i = %c0 to %c32 step %c1 iter_args(%so_far = %c0) -> index {
        %number = memref.load %numbers[%i] : memref<32xindex, #gpu.address_space<workgroup>>
        %more = arith.addi %so_far, %number : index
        scf.yield %more : index
      }
      memref.store %sum, %out[] : memref<index>
      %third = arith.constant 0.375 : f32
      // CHECK: 31 496 0.375
      gpu.printf "%d %d %g\n", %greatest, %all, %third : i32, i32, f32
    }
    gpu.terminator
  }
  // CHECK-NEXT: 496
  %result = memref.load %out[] : memref<index>
  vector.print %result : index
  return
}
