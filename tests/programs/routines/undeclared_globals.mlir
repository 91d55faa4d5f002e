// Globals without a directive: a constant table, a scalar that is read, and an array and a
// pointer-typed scalar that routines write. out[i] = table[i] * scale, with scale set to 3.

memref.global "private" constant @table : memref<4xi32> = dense<[1, 10, 100, 1000]>
memref.global "private" @scale : memref<i32> = dense<1>
memref.global "private" @out : memref<4xi32> = dense<0>
llvm.mlir.global internal @last(0 : i32) : i32

func.func private @put(%i: index, %x: i32) {
  %out = memref.get_global @out : memref<4xi32>
  memref.store %x, %out[%i] : memref<4xi32>
  return
}

func.func private @remember(%x: i32) {
  %last = llvm.mlir.addressof @last : !llvm.ptr
  llvm.store %x, %last : i32, !llvm.ptr
  return
}

func.func private @expect(%found: i32, %wanted: i32) {
  %same = arith.cmpi eq, %found, %wanted : i32
  cf.assert %same, "wrong value"
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %three = arith.constant 3 : i32
  %c300 = arith.constant 300 : i32
  %host_scale = memref.get_global @scale : memref<i32>
  memref.store %three, %host_scale[] : memref<i32>
  acc.parallel {
    acc.loop control(%i : index) = (%c0 : index) to (%c4 : index) step (%c1 : index) {
      %table = memref.get_global @table : memref<4xi32>
      %scale = memref.get_global @scale : memref<i32>
      %0 = memref.load %table[%i] : memref<4xi32>
      %1 = memref.load %scale[] : memref<i32>
      %2 = arith.muli %0, %1 : i32
      func.call @put(%i, %2) : (index, i32) -> ()
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  %out = memref.get_global @out : memref<4xi32>
  acc.serial {
    %0 = memref.load %out[%c2] : memref<4xi32>
    func.call @remember(%0) : (i32) -> ()
    acc.yield
  }
  %last = llvm.mlir.addressof @last : !llvm.ptr
  %found = llvm.load %last : !llvm.ptr -> i32
  call @expect(%found, %c300) : (i32, i32) -> ()
  return
}
