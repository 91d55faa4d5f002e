// RUN: pragmacc opt %s --collect-arrays | filecheck %s

// CHECK-LABEL: @last_of_many
// CHECK:       %[[OUTER:.*]] = {{(func.)?}}call @pragmacc_mark
// CHECK:       %[[INNER:.*]] = {{(func.)?}}call @pragmacc_mark
// CHECK-NEXT:  %[[LAST:.*]] = scf.for
// CHECK-NEXT:    %[[NEW:.*]] = memref.alloc
// CHECK-NEXT:    unrealized_conversion_cast %[[NEW]]
// CHECK:         call @pragmacc_sweep(%{{.*}}, %[[INNER]],
// CHECK-NEXT:    scf.yield %[[NEW]]
// CHECK:       unrealized_conversion_cast %[[LAST]]
// CHECK:       call @pragmacc_sweep(%{{.*}}, %[[OUTER]],
// CHECK-NEXT:  return %[[LAST]]
func.func @last_of_many(%first: memref<4xf64>, %n: index) -> memref<4xf64> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%old = %first) -> memref<4xf64> {
    %new = memref.alloc() {pragmacc.collected} : memref<4xf64>
    scf.yield %new : memref<4xf64>
  }
  return %last : memref<4xf64>
}
