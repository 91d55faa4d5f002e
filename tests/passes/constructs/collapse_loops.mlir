// RUN: pragmacc opt %s --acc-collapse-loops --split-input-file --verify-diagnostics | filecheck %s

// CHECK-LABEL: @bounds_move_out_and_arithmetic_stays
// CHECK:         %[[M:.*]] = memref.load %arg1[]
// CHECK-NEXT:    acc.loop gang control(%[[I:.*]] : index, %[[J:.*]] : index) = (%c0, %c0 : index, index) to (%arg2, %[[M]] : index, index)
// CHECK:           %[[ROW:.*]] = arith.muli %[[I]], %arg2
// CHECK-NEXT:      memref.store %[[ROW]], %arg0[%[[J]]]
func.func @bounds_move_out_and_arithmetic_stays(%a: memref<?xindex>, %size: memref<index>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  acc.loop gang control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
    %m = memref.load %size[] : memref<index>
    %row = arith.muli %i, %n : index
    scf.for %j = %c0 to %m step %c1 {
      memref.store %row, %a[%j] : memref<?xindex>
    }
    acc.yield
  } attributes {collapse = [2], collapseDeviceType = [#acc.device_type<none>], independent = [#acc.device_type<none>]}
  return
}

// -----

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

acc.private.recipe @scratch : memref<i32> init {
^bb0(%original: memref<i32>):
  %copy = memref.alloca() : memref<i32>
  acc.yield %copy : memref<i32>
}

// CHECK-LABEL: @clauses_of_the_inner_loop
// CHECK:         %[[R:.*]] = acc.reduction
// CHECK-NEXT:    %[[P:.*]] = acc.private
// CHECK-NEXT:    acc.loop private(%[[P]] : memref<i32>) reduction(%[[R]] : memref<i32>)
// CHECK-NEXT:      memref.copy %[[P]], %[[R]]
// CHECK:         inclusiveUpperbound = array<i1: false, true>
func.func @clauses_of_the_inner_loop(%s: memref<i32>, %t: memref<i32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %outer = acc.reduction varPtr(%s : memref<i32>) recipe(@sum) -> memref<i32>
  acc.loop reduction(%outer : memref<i32>) control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
    %inner = acc.reduction varPtr(%s : memref<i32>) recipe(@sum) -> memref<i32>
    %p = acc.private varPtr(%t : memref<i32>) recipe(@scratch) -> memref<i32>
    acc.loop private(%p : memref<i32>) reduction(%inner : memref<i32>) control(%j : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
      memref.copy %p, %inner : memref<i32> to memref<i32>
      acc.yield
    } attributes {inclusiveUpperbound = array<i1: true>, independent = [#acc.device_type<none>]}
    acc.yield
  } attributes {collapse = [2], collapseDeviceType = [#acc.device_type<none>], independent = [#acc.device_type<none>]}
  return
}

// -----

// CHECK-LABEL: @container_does_not_overrule_seq
// CHECK:         acc.loop {
// CHECK-NEXT:      acc.loop control(
func.func @container_does_not_overrule_seq(%n: index) {
  acc.loop {
    acc.loop control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
      acc.yield
    } attributes {seq = [#acc.device_type<none>]}
    acc.yield
  } attributes {independent = [#acc.device_type<none>]}
  return
}

// -----

func.func @triangle(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // expected-error @below {{collapse(2) needs 2 tightly nested loop(s), and finds 1}}
  acc.loop control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
    // expected-note @below {{the bounds of this loop change from one outer iteration to the next}}
    scf.for %j = %c0 to %i step %c1 {
    }
    acc.yield
  } attributes {collapse = [2], collapseDeviceType = [#acc.device_type<none>], independent = [#acc.device_type<none>]}
  return
}

// -----

func.func @store_between(%a: memref<?xindex>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // expected-error @below {{collapse(2) needs 2 tightly nested loop(s), and finds 1}}
  acc.loop control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
    scf.for %j = %c0 to %n step %c1 {
    }
    // expected-note @below {{this stands between the loops}}
    memref.store %i, %a[%i] : memref<?xindex>
    acc.yield
  } attributes {collapse = [2], collapseDeviceType = [#acc.device_type<none>], independent = [#acc.device_type<none>]}
  return
}

// -----

func.func @too_few(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // expected-error @+2 {{collapse(2) needs 2 tightly nested loop(s), and finds 1}}
  // expected-note @+1 {{its body has no counted loop}}
  acc.loop control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
    acc.yield
  } attributes {collapse = [2], collapseDeviceType = [#acc.device_type<none>], independent = [#acc.device_type<none>]}
  return
}
