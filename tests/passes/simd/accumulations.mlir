// RUN: pragmacc opt %s --promote-accumulations | filecheck %s

// CHECK-LABEL: func @apart
// CHECK:         %[[FIRST:.*]] = scf.if %[[RUNS:.*]] -> (f64)
// CHECK-NEXT:      llvm.load %arg1
// CHECK:         %[[LAST:.*]] = scf.for {{.*}} iter_args(%{{.*}} = %[[FIRST]])
// CHECK-NOT:       llvm.store
// CHECK:         scf.if %[[RUNS]]
// CHECK-NEXT:      llvm.store %[[LAST]], %arg1
func.func @apart(%a: !llvm.ptr {llvm.noalias}, %sum: !llvm.ptr, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    scf.for %k = %c0 to %n step %c1 {
      %from_row = arith.muli %k, %n : index
      %from_place = arith.addi %from_row, %c0 : index
      %from_offset = arith.index_cast %from_place : index to i64
      %from = llvm.getelementptr %a[%from_offset] : (!llvm.ptr, i64) -> !llvm.ptr, f64
      %x = llvm.load %from : !llvm.ptr -> f64
      %old = llvm.load %sum : !llvm.ptr -> f64
      %new = arith.addf %old, %x : f64
      llvm.store %new, %sum : f64, !llvm.ptr
    }
    gpu.terminator
  }
  return
}

// CHECK-LABEL: func @may_overlap
// CHECK-NOT:     iter_args
func.func @may_overlap(%a: !llvm.ptr, %sum: !llvm.ptr, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    scf.for %k = %c0 to %n step %c1 {
      %from_row = arith.muli %k, %n : index
      %from_place = arith.addi %from_row, %c0 : index
      %from_offset = arith.index_cast %from_place : index to i64
      %from = llvm.getelementptr %a[%from_offset] : (!llvm.ptr, i64) -> !llvm.ptr, f64
      %x = llvm.load %from : !llvm.ptr -> f64
      %old = llvm.load %sum : !llvm.ptr -> f64
      %new = arith.addf %old, %x : f64
      llvm.store %new, %sum : f64, !llvm.ptr
    }
    gpu.terminator
  }
  return
}
