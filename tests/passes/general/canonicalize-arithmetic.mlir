// RUN: pragmacc opt %s --canonicalize=test-convergence --split-input-file | filecheck %s

// CHECK-LABEL: @constants
// CHECK-DAG: %[[WRAPPED:.*]] = arith.constant -56 : i8
// CHECK-DAG: %[[QUOTIENT:.*]] = arith.constant -3 : i32
// CHECK-DAG: %[[FLOOR:.*]] = arith.constant -4 : i32
// CHECK-DAG: %[[UNSIGNED:.*]] = arith.constant 2147483644 : i32
// CHECK-DAG: %[[SUM:.*]] = arith.constant 3.750000e+00 : f32
// CHECK: return %[[WRAPPED]], %[[QUOTIENT]], %[[FLOOR]], %[[UNSIGNED]], %[[SUM]]
func.func @constants() -> (i8, i32, i32, i32, f32) {
  %hundred = arith.constant 100 : i8
  %minus7 = arith.constant -7 : i32
  %two = arith.constant 2 : i32
  %x = arith.constant 1.5 : f32
  %y = arith.constant 2.25 : f32
  %0 = arith.addi %hundred, %hundred : i8
  %1 = arith.divsi %minus7, %two : i32
  %2 = arith.floordivsi %minus7, %two : i32
  %3 = arith.divui %minus7, %two : i32
  %4 = arith.addf %x, %y : f32
  return %0, %1, %2, %3, %4 : i8, i32, i32, i32, f32
}

// -----

// CHECK-LABEL: @identities
// CHECK-NEXT: %c0_i32 = arith.constant 0 : i32
// CHECK-NEXT: return %arg0, %c0_i32, %arg0, %arg2
func.func @identities(%a: i32, %b: i32, %x: f64) -> (i32, i32, i32, f64) {
  %one = arith.constant 1 : i32
  %unit = arith.constant 1.0 : f64
  %0 = arith.muli %one, %a : i32
  %1 = arith.xori %a, %a : i32
  %sum = arith.addi %a, %b : i32
  %2 = arith.subi %sum, %b : i32
  %3 = arith.mulf %unit, %x : f64
  return %0, %1, %2, %3 : i32, i32, i32, f64
}

// -----

// CHECK-LABEL: @gathered
// CHECK-NEXT: %c2 = arith.constant 2 : index
// CHECK-NEXT: %0 = arith.addi %arg0, %c2 : index
// CHECK-NEXT: return %0
func.func @gathered(%i: index) -> index {
  %c3 = arith.constant 3 : index
  %c1 = arith.constant 1 : index
  %0 = arith.addi %c3, %i : index
  %1 = arith.subi %0, %c1 : index
  return %1 : index
}

// -----

// -0.0 + 0.0 is 0.0, and infinity times 0.0 is NaN.
// CHECK-LABEL: @not_identities
// CHECK: arith.addf
// CHECK: arith.mulf
// CHECK: arith.subf
func.func @not_identities(%x: f64) -> (f64, f64, f64) {
  %zero = arith.constant 0.0 : f64
  %0 = arith.addf %x, %zero : f64
  %1 = arith.mulf %x, %zero : f64
  %2 = arith.subf %x, %x : f64
  return %0, %1, %2 : f64, f64, f64
}

// -----

// CHECK-LABEL: @undefined
// CHECK: arith.divsi
// CHECK: arith.shli
// CHECK: arith.fptosi
func.func @undefined() -> (i32, i32, i32) {
  %zero = arith.constant 0 : i32
  %wide = arith.constant 40 : i32
  %huge = arith.constant 1.0e20 : f64
  %0 = arith.divsi %wide, %zero : i32
  %1 = arith.shli %wide, %wide : i32
  %2 = arith.fptosi %huge : f64 to i32
  return %0, %1, %2 : i32, i32, i32
}

// -----

// CHECK-LABEL: @comparisons
// CHECK: %0 = arith.cmpi sle, %arg0, %c5_i32
// CHECK-NEXT: return %0, %true
func.func @comparisons(%a: i32) -> (i1, i1) {
  %five = arith.constant 5 : i32
  %true = arith.constant true
  %less = arith.cmpi slt, %five, %a : i32
  %0 = arith.xori %less, %true : i1
  %1 = arith.cmpi uge, %a, %a : i32
  return %0, %1 : i1, i1
}

// -----

// CHECK-LABEL: @there_and_back
// CHECK-NEXT: return %arg0
func.func @there_and_back(%a: i32) -> i32 {
  %0 = arith.index_cast %a : i32 to index
  %1 = arith.index_cast %0 : index to i32
  return %1 : i32
}

// -----

// CHECK-LABEL: @bits_lost_on_the_way
// CHECK-NEXT: arith.index_cast
// CHECK-NEXT: arith.index_cast
func.func @bits_lost_on_the_way(%a: index) -> index {
  %0 = arith.index_cast %a : index to i32
  %1 = arith.index_cast %0 : i32 to index
  return %1 : index
}

// -----

// CHECK-LABEL: @extents
// CHECK-NEXT: %c4 = arith.constant 4 : index
// CHECK-NEXT: return %c4, %arg1
func.func @extents(%m: index, %n: index) -> (index, index) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %a = memref.alloc(%m, %n) : memref<?x4x?xf32>
  %0 = memref.dim %a, %c1 : memref<?x4x?xf32>
  %1 = memref.dim %a, %c2 : memref<?x4x?xf32>
  memref.dealloc %a : memref<?x4x?xf32>
  return %0, %1 : index, index
}
