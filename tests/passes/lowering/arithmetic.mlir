// RUN: pragmacc opt %s --expand-arithmetic | filecheck %s

// CHECK-LABEL: @sum
// CHECK:       %[[RE:.*]] = arith.addf
// CHECK-NEXT:  %[[IM:.*]] = arith.addf
// CHECK-NEXT:  complex.create %[[RE]], %[[IM]]
// CHECK-LABEL: @floor
// CHECK:       %[[Q:.*]] = arith.divsi %arg0, %arg1
// CHECK:       %[[LESS:.*]] = arith.addi %[[Q]], %c-1_i32
// CHECK-NEXT:  arith.select %{{.*}}, %[[LESS]], %[[Q]]

func.func @sum(%x: complex<f64>, %y: complex<f64>) -> complex<f64> {
  %z = complex.add %x, %y : complex<f64>
  return %z : complex<f64>
}

func.func @floor(%x: i32, %y: i32) -> i32 {
  %q = arith.floordivsi %x, %y : i32
  return %q : i32
}
