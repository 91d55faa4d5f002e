// RUN: pragmacc opt %s --flatten-memrefs --canonicalize | filecheck %s

// CHECK-LABEL: @element
// CHECK:       %[[ROW:.*]] = arith.muli %arg1, %c8
// CHECK-NEXT:  %[[COLUMN:.*]] = arith.muli %arg2, %c2
// CHECK-NEXT:  arith.addi %[[ROW]], %[[COLUMN]]
// CHECK:       %[[ADDRESS:.*]] = llvm.getelementptr {{.*}}, f32
// CHECK-NEXT:  llvm.load %[[ADDRESS]] : !llvm.ptr -> f32

func.func @element(%a: memref<?x8xf32>, %i: index, %j: index) -> f32 {
  %row = memref.subview %a[%i, 0] [1, 4] [1, 2] : memref<?x8xf32> to memref<4xf32, strided<[2], offset: ?>>
  %x = memref.load %row[%j] : memref<4xf32, strided<[2], offset: ?>>
  return %x : f32
}
