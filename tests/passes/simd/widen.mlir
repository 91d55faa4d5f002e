// RUN: pragmacc opt %s --widen-loops="register-bytes=32 registers=16" | filecheck %s

// CHECK-LABEL: func @fill
// CHECK:         scf.for {{.*}} step %c16
// CHECK-COUNT-4:   llvm.store {{.*}} : vector<4xf64>
// CHECK:         scf.for {{.*}} step %c4
// CHECK:           vector.maskedstore {{.*}} vector<4xi1>, vector<4xf64>
func.func @fill(%a: !llvm.ptr, %x: f64, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    scf.parallel (%j) = (%c0) to (%n) step (%c1) {
      %to_row = arith.muli %c0, %n : index
      %to_place = arith.addi %to_row, %j : index
      %to_offset = arith.index_cast %to_place : index to i64
      %to = llvm.getelementptr %a[%to_offset] : (!llvm.ptr, i64) -> !llvm.ptr, f64
      llvm.store %x, %to : f64, !llvm.ptr
    }
    gpu.terminator
  }
  return
}
