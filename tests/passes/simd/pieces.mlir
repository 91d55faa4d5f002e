// RUN: pragmacc opt %s --split-at-kinks --canonicalize | filecheck %s

// CHECK-LABEL: func @rotate
// CHECK:         scf.while
// CHECK:         ^bb0(%[[FIRST:.*]]: index):
// CHECK:           scf.parallel (%[[J:.*]]) = (%[[FIRST]]) to
// CHECK:             %[[GONE:.*]] = arith.subi %[[J]], %[[FIRST]]
// CHECK:             %[[NEXT:.*]] = arith.addi %[[FIRST]], %c1
// CHECK:             %[[START:.*]] = arith.remsi %[[NEXT]], %arg2
// CHECK:             %[[PLACE:.*]] = arith.addi %[[START]], %[[GONE]]
// CHECK:             memref.load %arg0[%[[PLACE]]]
func.func @rotate(%a: memref<?xf64>, %b: memref<?xf64>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    scf.parallel (%j) = (%c0) to (%n) step (%c1) {
      %next = arith.addi %j, %c1 : index
      %place = arith.remsi %next, %n : index
      %x = memref.load %a[%place] : memref<?xf64>
      memref.store %x, %b[%j] : memref<?xf64>
    }
    gpu.terminator
  }
  return
}
