// RUN: pragmacc opt %s --band-loops | filecheck %s

// CHECK-LABEL: func @column_sums
// CHECK:         %[[BUFFER:.*]] = llvm.alloca %c2048_i64 x f64
// CHECK:         scf.for {{.*}} step %c2048
// CHECK:           scf.parallel
// CHECK:             llvm.store %arg2
// CHECK:           scf.for %[[BAND:.*]] = %c0 to %arg3 step %c8
// CHECK:             scf.parallel
// CHECK:               llvm.getelementptr %[[BUFFER]]
// CHECK:               %[[SUM:.*]] = scf.for %{{.*}} = %[[BAND]] to
// CHECK:               llvm.store %[[SUM]]
// CHECK:           scf.parallel
// CHECK:             llvm.getelementptr %arg1
func.func @column_sums(%a: !llvm.ptr, %sums: !llvm.ptr, %start: f64, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    scf.parallel (%j) = (%c0) to (%n) step (%c1) {
      %sum = scf.for %i = %c0 to %n step %c1 iter_args(%so_far = %start) -> f64 {
        %from_row = arith.muli %i, %n : index
        %from_place = arith.addi %from_row, %j : index
        %from_offset = arith.index_cast %from_place : index to i64
        %from = llvm.getelementptr %a[%from_offset] : (!llvm.ptr, i64) -> !llvm.ptr, f64
        %x = llvm.load %from : !llvm.ptr -> f64
        %next = arith.addf %so_far, %x : f64
        scf.yield %next : f64
      }
      %to_row = arith.muli %c0, %n : index
      %to_place = arith.addi %to_row, %j : index
      %to_offset = arith.index_cast %to_place : index to i64
      %to = llvm.getelementptr %sums[%to_offset] : (!llvm.ptr, i64) -> !llvm.ptr, f64
      llvm.store %sum, %to : f64, !llvm.ptr
    }
    gpu.terminator
  }
  return
}
