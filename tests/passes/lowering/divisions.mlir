// RUN: pragmacc opt %s --guard-divisions | filecheck %s

// CHECK-LABEL: @divide
// CHECK-NOT:   cf.assert
// CHECK:       arith.divsi %arg0, %c3_i32
// CHECK:       %[[OK:.*]] = arith.cmpi ne, %arg1, %c0_i32
// CHECK-NEXT:  cf.assert %[[OK]], "integer division by zero"
// CHECK-NEXT:  arith.divui %arg0, %arg1

func.func @divide(%a: i32, %b: i32) -> (i32, i32) {
  %c3 = arith.constant 3 : i32
  %safe = arith.divsi %a, %c3 : i32
  %q = arith.divui %a, %b : i32
  return %safe, %q : i32, i32
}
