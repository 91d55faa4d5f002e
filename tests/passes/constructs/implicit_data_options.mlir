// RUN: pragmacc opt %s --acc-implicit-data | filecheck %s --check-prefixes=CHECK,DEFAULT
// RUN: pragmacc opt %s --acc-implicit-data="enable-implicit-reduction-copy=false ignore-default-none=true" \
// RUN:   | filecheck %s --check-prefixes=CHECK,OTHER
// RUN: pragmacc opt %s --acc-implicit-data=enforce-default-none=true --verify-diagnostics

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

// CHECK-LABEL: @reduced_by_the_construct
// CHECK:         %[[S:.*]] = acc.copyin varPtr(%arg0 : {{.*}} acc_reduction>
// CHECK-NEXT:    %[[R:.*]] = acc.reduction varPtr(%[[S]] :
// CHECK-NEXT:    acc.parallel dataOperands(%[[S]] : memref<i32>) reduction(%[[R]] :
// CHECK-NEXT:      memref.store %arg1, %[[R]][]
// CHECK:         acc.copyout accPtr(%[[S]] :
func.func @reduced_by_the_construct(%s: memref<i32>, %x: i32) {
  %r = acc.reduction varPtr(%s : memref<i32>) recipe(@sum) -> memref<i32>
  acc.parallel reduction(%r : memref<i32>) {
    memref.store %x, %s[] : memref<i32>
    acc.yield
  }
  return
}

// CHECK-LABEL: @reduced_by_a_loop
// DEFAULT:       %[[S:.*]] = acc.copyin varPtr(%arg0 : {{.*}} acc_reduction>
// OTHER:         %[[S:.*]] = acc.firstprivate varPtr(%arg0 :
// CHECK-NEXT:    acc.parallel
// CHECK-NEXT:      acc.reduction varPtr(%[[S]] :
func.func @reduced_by_a_loop(%s: memref<i32>, %x: i32, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = acc.reduction varPtr(%s : memref<i32>) recipe(@sum) -> memref<i32>
  acc.parallel {
    acc.loop reduction(%r : memref<i32>) control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
      memref.store %x, %s[] : memref<i32>
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  return
}

// CHECK-LABEL: @reduced_by_a_combined_loop
// CHECK:         acc.copyin varPtr(%arg0 : {{.*}} acc_reduction>
func.func @reduced_by_a_combined_loop(%s: memref<i32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  acc.parallel combined(loop) {
    %before = memref.load %s[] : memref<i32>
    %r = acc.reduction varPtr(%s : memref<i32>) recipe(@sum) -> memref<i32>
    acc.loop combined(parallel) reduction(%r : memref<i32>) control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  return
}

// CHECK-LABEL: @default_none
// DEFAULT-NOT:   acc.firstprivate
// OTHER:         acc.firstprivate varPtr(%arg0 :
// CHECK:         return
func.func @default_none(%limit: memref<i32>) {
  // expected-note @below {{the construct that uses it}}
  acc.parallel {
    // expected-error @below {{'limit' is in no data clause, which default(none) requires}}
    %x = memref.load %limit[] : memref<i32>
    acc.yield
  } attributes {defaultAttr = #acc<defaultvalue none>}
  return
}
