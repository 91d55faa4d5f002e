// A construct writes an array only through two views of it, and it is still copied back.

memref.global "private" @pair : memref<2xi32> = dense<0>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : i32
  %pair = memref.get_global @pair : memref<2xi32>
  %first = memref.subview %pair[0] [1] [1] : memref<2xi32> to memref<1xi32, strided<[1]>>
  %second = memref.subview %pair[1] [1] [1] : memref<2xi32> to memref<1xi32, strided<[1], offset: 1>>
  acc.serial {
    memref.store %c7, %first[%c0] : memref<1xi32, strided<[1]>>
    memref.store %c7, %second[%c0] : memref<1xi32, strided<[1], offset: 1>>
    acc.yield
  }
  %0 = memref.load %pair[%c0] : memref<2xi32>
  %1 = memref.load %pair[%c1] : memref<2xi32>
  %sum = arith.addi %0, %1 : i32
  // CHECK: 14
  vector.print %sum : i32
  return
}
