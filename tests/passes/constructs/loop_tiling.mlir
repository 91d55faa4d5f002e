// RUN: pragmacc opt %s --acc-loop-tiling --verify-diagnostics | filecheck %s --check-prefixes=CHECK,NESTED
// RUN: pragmacc opt %s --acc-loop-tiling="collapse-tiles=true innermost-first=true default-tile-size=16" \
// RUN:   --verify-diagnostics | filecheck %s --check-prefixes=CHECK,COLLAPSED

// CHECK-LABEL: @levels
// NESTED:        acc.loop gang worker control(%[[I:.*]] : index) = (%c0 : index) to (%arg1 : index) step (%c4 : index)
// NESTED-NEXT:     acc.loop control(%[[J:.*]] : index) = (%c0 : index) to (%arg1 : index) step (%c8 : index)
// NESTED-NEXT:       %[[NEXT:.*]] = arith.addi %[[I]], %c4
// NESTED-NEXT:       %[[END:.*]] = arith.minsi %arg1, %[[NEXT]]
// NESTED:            acc.loop vector control(%[[II:.*]] : index) = (%[[I]] : index) to (%[[END]] : index)
// NESTED-NEXT:         acc.loop control(%[[JJ:.*]] : index) = (%[[J]] : index)
// COLLAPSED:     acc.loop gang worker control(%[[I:.*]] : index, %[[J:.*]] : index) = {{.*}} step (%c8, %c4 : index, index)
// COLLAPSED:       acc.loop vector control(%[[II:.*]] : index, %[[JJ:.*]] : index) = (%[[I]], %[[J]] : index, index)
// CHECK-NEXT:            memref.store %[[II]], %arg0[%[[JJ]]]
func.func @levels(%a: memref<?xindex>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  acc.loop gang worker vector tile({%c4 : index, %c8 : index}) control(%i : index, %j : index) = (%c0, %c0 : index, index) to (%n, %n : index, index) step (%c1, %c1 : index, index) {
    memref.store %i, %a[%j] : memref<?xindex>
    acc.yield
  } attributes {independent = [#acc.device_type<none>]}
  return
}

// CHECK-LABEL: @star_and_worker_without_vector
// NESTED:        acc.loop control({{.*}} step (%c32 : index)
// COLLAPSED:     acc.loop control({{.*}} step (%c16 : index)
// CHECK:           acc.loop worker control(
func.func @star_and_worker_without_vector(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %star = arith.constant -1 : i32
  acc.loop worker tile({%star : i32}) control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
    acc.yield
  } attributes {independent = [#acc.device_type<none>]}
  return
}

// CHECK-LABEL: @downward_loop_is_counted
// CHECK:         acc.loop control(%[[T:.*]] : index) = (%c0 : index) to (%c5 : index) step (%c2 : index)
// CHECK:           acc.loop control(%[[K:.*]] : index) = (%[[T]] : index)
// CHECK-NEXT:        %[[DOWN:.*]] = arith.muli %[[K]], %c-3
// CHECK-NEXT:        arith.addi %[[DOWN]], %c13
func.func @downward_loop_is_counted(%a: memref<i8>) {
  %from = arith.constant 13 : i8
  %to = arith.constant 1 : i8
  %by = arith.constant -3 : i8
  %size = arith.constant 2 : i64
  acc.loop tile({%size : i64}) control(%i : i8) = (%from : i8) to (%to : i8) step (%by : i8) {
    memref.store %i, %a[] : memref<i8>
    acc.yield
  } attributes {inclusiveUpperbound = array<i1: true>, independent = [#acc.device_type<none>]}
  return
}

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

// CHECK-LABEL: @clauses
// CHECK:         %[[P:.*]] = acc.private
// CHECK:         %[[TILE:.*]] = acc.reduction varPtr(%arg0 :
// CHECK-NEXT:    acc.loop reduction(%[[TILE]] : memref<i32>)
// CHECK:           %[[ELEMENT:.*]] = acc.reduction varPtr(%[[TILE]] :
// CHECK-NEXT:      acc.loop private(%[[P]] : memref<i32>) reduction(%[[ELEMENT]] : memref<i32>)
// CHECK-NEXT:        memref.copy %[[P]], %[[ELEMENT]]
func.func @clauses(%s: memref<i32>, %t: memref<i32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %p = acc.private varPtr(%t : memref<i32>) recipe(@scratch) -> memref<i32>
  %r = acc.reduction varPtr(%s : memref<i32>) recipe(@sum) -> memref<i32>
  acc.loop private(%p : memref<i32>) tile({%n : index}) reduction(%r : memref<i32>) control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
    memref.copy %p, %r : memref<i32> to memref<i32>
    acc.yield
  } attributes {independent = [#acc.device_type<none>]}
  return
}

// CHECK-LABEL: @nest_in_order
// CHECK:         acc.loop control(
// CHECK-NEXT:      acc.yield
func.func @nest_in_order(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // expected-remark @below {{'tile' is not used: these loops keep their order}}
  acc.loop tile({%n : index, %n : index}) control(%i : index, %j : index) = (%c0, %c0 : index, index) to (%n, %n : index, index) step (%c1, %c1 : index, index) {
    acc.yield
  } attributes {seq = [#acc.device_type<none>]}
  return
}
