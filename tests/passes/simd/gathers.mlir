// RUN: pragmacc opt %s --widen-loops="register-bytes=64 registers=32" | filecheck %s --check-prefix=FAST
// RUN: pragmacc opt %s --widen-loops="register-bytes=64 registers=32 slow-gathers=true" | filecheck %s --check-prefix=SLOW

// FAST:     vector.gather
// SLOW-NOT: vector.gather
// SLOW:     llvm.load {{.*}} -> f64
// SLOW-NOT: vector.gather
func.func @chosen_sum(%x: !llvm.ptr, %chosen: !llvm.ptr, %total: !llvm.ptr, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f64
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %sum = scf.parallel (%k) = (%c0) to (%n) step (%c1) init (%zero) -> f64 {
      %offset = arith.index_cast %k : index to i64
      %choice = llvm.getelementptr %chosen[%offset] : (!llvm.ptr, i64) -> !llvm.ptr, i64
      %i = llvm.load %choice : !llvm.ptr -> i64
      %place = llvm.getelementptr %x[%i] : (!llvm.ptr, i64) -> !llvm.ptr, f64
      %value = llvm.load %place : !llvm.ptr -> f64
      scf.reduce(%value : f64) {
      ^bb0(%a: f64, %b: f64):
        %both = arith.addf %a, %b : f64
        scf.reduce.return %both : f64
      }
    }
    llvm.store %sum, %total : f64, !llvm.ptr
    gpu.terminator
  }
  return
}
