// RUN: pragmacc opt %s --interchange-loops | filecheck %s

// CHECK-LABEL: func @transposition
// CHECK:         scf.for %[[FIRST:.*]] = %c0 to %arg2 step %c16
// CHECK:           %[[END:.*]] = arith.minsi
// CHECK:           scf.parallel (%[[J:.*]]) = (%c0) to (%arg3)
// CHECK:             scf.parallel (%[[I:.*]]) = (%[[FIRST]]) to (%[[END]])
// CHECK:               arith.muli %[[I]], %arg2
// CHECK:               arith.muli %[[J]], %arg2
func.func @transposition(%a: !llvm.ptr, %b: !llvm.ptr, %n: index, %m: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    scf.parallel (%i) = (%c0) to (%n) step (%c1) {
      scf.parallel (%j) = (%c0) to (%m) step (%c1) {
        %from_row = arith.muli %i, %n : index
        %from_place = arith.addi %from_row, %j : index
        %from_offset = arith.index_cast %from_place : index to i64
        %from = llvm.getelementptr %a[%from_offset] : (!llvm.ptr, i64) -> !llvm.ptr, f64
        %to_row = arith.muli %j, %n : index
        %to_place = arith.addi %to_row, %i : index
        %to_offset = arith.index_cast %to_place : index to i64
        %to = llvm.getelementptr %b[%to_offset] : (!llvm.ptr, i64) -> !llvm.ptr, f64
        %x = llvm.load %from : !llvm.ptr -> f64
        llvm.store %x, %to : f64, !llvm.ptr
      }
    }
    gpu.terminator
  }
  return
}

// CHECK-LABEL: func @along_rows
// CHECK-NOT:     scf.for
func.func @along_rows(%a: !llvm.ptr, %x: f64, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    scf.parallel (%i) = (%c0) to (%n) step (%c1) {
      scf.parallel (%j) = (%c0) to (%n) step (%c1) {
        %to_row = arith.muli %i, %n : index
        %to_place = arith.addi %to_row, %j : index
        %to_offset = arith.index_cast %to_place : index to i64
        %to = llvm.getelementptr %a[%to_offset] : (!llvm.ptr, i64) -> !llvm.ptr, f64
        llvm.store %x, %to : f64, !llvm.ptr
      }
    }
    gpu.terminator
  }
  return
}
