// Loops run the iterations that they would in order: in either direction, by steps known only at
// run time, and up to the ends of their types. Each is checked by its count and by the sum of the
// low 32 bits of its variable, which Python's `range` gave.

acc.reduction.recipe @sum : memref<i32> reduction_operator <add> init {
^bb0(%original: memref<i32>):
  %zero = arith.constant 0 : i32
  %copy = memref.alloca() : memref<i32>
  memref.store %zero, %copy[] : memref<i32>
  acc.yield %copy : memref<i32>
} combiner {
^bb0(%total: memref<i32>, %part: memref<i32>):
  %x = memref.load %total[] : memref<i32>
  %y = memref.load %part[] : memref<i32>
  %z = arith.addi %x, %y : i32
  memref.store %z, %total[] : memref<i32>
  acc.yield %total : memref<i32>
}

func.func private @expect_scalar(%s: memref<i32>, %wanted: i32) {
  %found = memref.load %s[] : memref<i32>
  %same = arith.cmpi eq, %found, %wanted : i32
  cf.assert %same, "a scalar is wrong"
  return
}

// The bound is included.
func.func private @through_i8(%from: i8, %to: i8, %by: i8, %iterations: i32, %sum: i32) {
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %count = memref.alloca() : memref<i32>
  %total = memref.alloca() : memref<i32>
  memref.store %k0, %count[] : memref<i32>
  memref.store %k0, %total[] : memref<i32>
  acc.parallel {
    %n = acc.reduction varPtr(%count : memref<i32>) recipe(@sum) -> memref<i32>
    %s = acc.reduction varPtr(%total : memref<i32>) recipe(@sum) -> memref<i32>
    acc.loop gang vector reduction(%n, %s : memref<i32>, memref<i32>) control(%i : i8) = (%from : i8) to (%to : i8) step (%by : i8) {
      %low = arith.extsi %i : i8 to i32
      %old_count = memref.load %n[] : memref<i32>
      %new_count = arith.addi %old_count, %k1 : i32
      memref.store %new_count, %n[] : memref<i32>
      %old_total = memref.load %s[] : memref<i32>
      %new_total = arith.addi %old_total, %low : i32
      memref.store %new_total, %s[] : memref<i32>
      acc.yield
    } attributes {inclusiveUpperbound = array<i1: true>, independent = [#acc.device_type<none>]}
    acc.yield
  }
  func.call @expect_scalar(%count, %iterations) : (memref<i32>, i32) -> ()
  func.call @expect_scalar(%total, %sum) : (memref<i32>, i32) -> ()
  return
}

// The bound is left out.
func.func private @until_i64(%from: i64, %to: i64, %by: i64, %iterations: i32, %sum: i32) {
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %count = memref.alloca() : memref<i32>
  %total = memref.alloca() : memref<i32>
  memref.store %k0, %count[] : memref<i32>
  memref.store %k0, %total[] : memref<i32>
  acc.parallel {
    %n = acc.reduction varPtr(%count : memref<i32>) recipe(@sum) -> memref<i32>
    %s = acc.reduction varPtr(%total : memref<i32>) recipe(@sum) -> memref<i32>
    acc.loop gang vector reduction(%n, %s : memref<i32>, memref<i32>) control(%i : i64) = (%from : i64) to (%to : i64) step (%by : i64) {
      %low = arith.trunci %i : i64 to i32
      %old_count = memref.load %n[] : memref<i32>
      %new_count = arith.addi %old_count, %k1 : i32
      memref.store %new_count, %n[] : memref<i32>
      %old_total = memref.load %s[] : memref<i32>
      %new_total = arith.addi %old_total, %low : i32
      memref.store %new_total, %s[] : memref<i32>
      acc.yield
    } attributes {inclusiveUpperbound = array<i1: false>, independent = [#acc.device_type<none>]}
    acc.yield
  }
  func.call @expect_scalar(%count, %iterations) : (memref<i32>, i32) -> ()
  func.call @expect_scalar(%total, %sum) : (memref<i32>, i32) -> ()
  return
}

// The bound is included.
func.func private @through_i64(%from: i64, %to: i64, %by: i64, %iterations: i32, %sum: i32) {
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %count = memref.alloca() : memref<i32>
  %total = memref.alloca() : memref<i32>
  memref.store %k0, %count[] : memref<i32>
  memref.store %k0, %total[] : memref<i32>
  acc.parallel {
    %n = acc.reduction varPtr(%count : memref<i32>) recipe(@sum) -> memref<i32>
    %s = acc.reduction varPtr(%total : memref<i32>) recipe(@sum) -> memref<i32>
    acc.loop gang vector reduction(%n, %s : memref<i32>, memref<i32>) control(%i : i64) = (%from : i64) to (%to : i64) step (%by : i64) {
      %low = arith.trunci %i : i64 to i32
      %old_count = memref.load %n[] : memref<i32>
      %new_count = arith.addi %old_count, %k1 : i32
      memref.store %new_count, %n[] : memref<i32>
      %old_total = memref.load %s[] : memref<i32>
      %new_total = arith.addi %old_total, %low : i32
      memref.store %new_total, %s[] : memref<i32>
      acc.yield
    } attributes {inclusiveUpperbound = array<i1: true>, independent = [#acc.device_type<none>]}
    acc.yield
  }
  func.call @expect_scalar(%count, %iterations) : (memref<i32>, i32) -> ()
  func.call @expect_scalar(%total, %sum) : (memref<i32>, i32) -> ()
  return
}

func.func @main() {
  %k-128 = arith.constant -128 : i32
  %k-6 = arith.constant -6 : i32
  %k-2 = arith.constant -2 : i32
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %k3 = arith.constant 3 : i32
  %k4 = arith.constant 4 : i32
  %k5 = arith.constant 5 : i32
  %k6 = arith.constant 6 : i32
  %k18 = arith.constant 18 : i32
  %k100 = arith.constant 100 : i32
  %k256 = arith.constant 256 : i32
  %c-128_i8 = arith.constant -128 : i8
  %c127_i8 = arith.constant 127 : i8
  %c1_i8 = arith.constant 1 : i8
  %c-1_i8 = arith.constant -1 : i8
  %c0_i8 = arith.constant 0 : i8
  %c100_i8 = arith.constant 100 : i8
  %c5_i8 = arith.constant 5 : i8
  %c-3_i8 = arith.constant -3 : i8
  %c6_i8 = arith.constant 6 : i8
  %c0_i64 = arith.constant 0 : i64
  %c10_i64 = arith.constant 10 : i64
  %c3_i64 = arith.constant 3 : i64
  %c-4_i64 = arith.constant -4 : i64
  %c1_i64 = arith.constant 1 : i64
  %c2_i64 = arith.constant 2 : i64
  %c7_i64 = arith.constant 7 : i64
  %min_i64 = arith.constant -9223372036854775808 : i64
  %max_i64 = arith.constant 9223372036854775807 : i64
  %huge_i64 = arith.constant 4611686018427387905 : i64
  %near_max_i64 = arith.constant 9223372036854775805 : i64
  %near_min_i64 = arith.constant -9223372036854775806 : i64
  %c-1_i64 = arith.constant -1 : i64
  func.call @through_i8(%c-128_i8, %c127_i8, %c1_i8, %k256, %k-128) : (i8, i8, i8, i32, i32) -> ()
  func.call @through_i8(%c127_i8, %c-128_i8, %c-1_i8, %k256, %k-128) : (i8, i8, i8, i32, i32) -> ()
  func.call @through_i8(%c0_i8, %c127_i8, %c100_i8, %k2, %k100) : (i8, i8, i8, i32, i32) -> ()
  func.call @through_i8(%c5_i8, %c5_i8, %c-3_i8, %k1, %k5) : (i8, i8, i8, i32, i32) -> ()
  func.call @through_i8(%c6_i8, %c5_i8, %c1_i8, %k0, %k0) : (i8, i8, i8, i32, i32) -> ()
  func.call @until_i64(%c0_i64, %c10_i64, %c3_i64, %k4, %k18) : (i64, i64, i64, i32, i32) -> ()
  func.call @until_i64(%c10_i64, %c0_i64, %c-4_i64, %k3, %k18) : (i64, i64, i64, i32, i32) -> ()
  func.call @until_i64(%c3_i64, %c3_i64, %c1_i64, %k0, %k0) : (i64, i64, i64, i32, i32) -> ()
  func.call @until_i64(%c3_i64, %c2_i64, %c7_i64, %k0, %k0) : (i64, i64, i64, i32, i32) -> ()
  func.call @until_i64(%min_i64, %max_i64, %huge_i64, %k4, %k6) : (i64, i64, i64, i32, i32) -> ()
  func.call @through_i64(%near_max_i64, %max_i64, %c1_i64, %k3, %k-6) : (i64, i64, i64, i32, i32) -> ()
  func.call @through_i64(%near_min_i64, %min_i64, %c-1_i64, %k3, %k3) : (i64, i64, i64, i32, i32) -> ()
  func.call @through_i64(%max_i64, %min_i64, %min_i64, %k2, %k-2) : (i64, i64, i64, i32, i32) -> ()
  return
}
