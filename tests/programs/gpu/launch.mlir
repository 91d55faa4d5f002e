// A hand-written launch on a queue: two blocks of 10 x 4 threads, so a warp and a quarter each.
// Thread t of block b mirrors a tile in shared memory, and adds the block's total and its
// neighbour's number: (40b + 39 - t) + (1600b + 780) + (t xor 1).

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c10 = arith.constant 10 : index
  %c39 = arith.constant 39 : index
  %c40 = arith.constant 40 : index
  %c1640 = arith.constant 1640 : index
  %c819 = arith.constant 819 : index
  %one = arith.constant 1 : i32
  %warp = arith.constant 32 : i32
  %out = memref.alloca() : memref<2x40xi32>
  %new = acc.create varPtr(%out : memref<2x40xi32>) async(%c2 : index) -> memref<2x40xi32>
  acc.kernel_environment dataOperands(%new : memref<2x40xi32>) async(%c2 : index) {
    gpu.launch blocks(%b, %by, %bz) in (%gx = %c2, %gy = %c1, %gz = %c1)
               threads(%x, %y, %z) in (%sx = %c10, %sy = %c4, %sz = %c1)
               workgroup(%tile : memref<40xi32, #gpu.address_space<workgroup>>) {
      %row = arith.muli %y, %sx : index
      %t = arith.addi %row, %x : index
      %first = arith.muli %b, %c40 : index
      %place = arith.addi %first, %t : index
      %mine = arith.index_cast %place : index to i32
      memref.store %mine, %tile[%t] : memref<40xi32, #gpu.address_space<workgroup>>
      gpu.barrier
      %opposite = arith.subi %c39, %t : index
      %theirs = memref.load %tile[%opposite] : memref<40xi32, #gpu.address_space<workgroup>>
      %total = gpu.all_reduce add %mine {} : (i32) -> i32
      %number = arith.index_cast %t : index to i32
      %neighbour, %valid = gpu.shuffle xor %number, %one, %warp : i32
      %two = arith.addi %theirs, %total : i32
      %three = arith.addi %two, %neighbour : i32
      memref.store %three, %new[%b, %t] : memref<2x40xi32>
      gpu.terminator
    }
  }
  acc.copyout accPtr(%new : memref<2x40xi32>) async(%c2 : index) to varPtr(%out : memref<2x40xi32>)
  acc.wait(%c2 : index)

  scf.for %b = %c0 to %c2 step %c1 {
    scf.for %t = %c0 to %c40 step %c1 {
      %scaled = arith.muli %b, %c1640 : index
      %base = arith.addi %scaled, %c819 : index
      %less = arith.subi %base, %t : index
      %neighbour = arith.xori %t, %c1 : index
      %expected = arith.addi %less, %neighbour : index
      %word = memref.load %out[%b, %t] : memref<2x40xi32>
      %found = arith.index_cast %word : i32 to index
      %same = arith.cmpi eq, %found, %expected : index
      cf.assert %same, "a thread's result is wrong"
    }
  }
  return
}
