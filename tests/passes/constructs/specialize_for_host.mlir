// RUN: pragmacc opt %s --acc-specialize-for-host | filecheck %s --check-prefixes=CHECK,ORPHANS
// RUN: pragmacc opt %s --acc-specialize-for-host=enable-host-fallback=true | filecheck %s --check-prefixes=CHECK,ALL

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

// CHECK-LABEL: @orphan_loop
// CHECK:         %[[P:.*]] = memref.alloca()
// CHECK:         scf.for
// CHECK-NEXT:      memref.store %arg1, %[[P]][]
// CHECK:         arith.addi
// CHECK-NEXT:    memref.store %{{.*}}, %arg0[]
// CHECK-NEXT:    return
func.func @orphan_loop(%s: memref<i32>, %x: i32, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = acc.reduction varPtr(%s : memref<i32>) recipe(@sum) -> memref<i32>
  acc.loop vector reduction(%r : memref<i32>) control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
    memref.store %x, %s[] : memref<i32>
    acc.yield
  } attributes {independent = [#acc.device_type<none>]}
  return
}

// CHECK-LABEL: @orphan_atomics
// CHECK-NEXT:    memref.copy %arg0, %arg1
// CHECK-NEXT:    %[[OLD:.*]] = memref.load %arg0[]
// CHECK-NEXT:    %[[NEW:.*]] = arith.muli %[[OLD]], %arg2
// CHECK-NEXT:    memref.store %[[NEW]], %arg0[]
// CHECK-NEXT:    memref.store %arg2, %arg1[]
// CHECK-NEXT:    return
func.func @orphan_atomics(%x: memref<i32>, %v: memref<i32>, %k: i32) {
  acc.atomic.capture {
    acc.atomic.read %v = %x : memref<i32>, memref<i32>, i32
    acc.atomic.update %x : memref<i32> {
    ^bb0(%old: i32):
      %new = arith.muli %old, %k : i32
      acc.yield %new : i32
    }
  }
  acc.atomic.write %v = %k : memref<i32>, i32
  return
}

// CHECK-LABEL: @constructs
// ORPHANS:       acc.data
// ORPHANS:         acc.parallel
// ORPHANS:           acc.atomic.write
// ORPHANS:       acc.wait
// ALL-NEXT:      memref.store %arg1, %arg0[]
// ALL-NEXT:      return
func.func @constructs(%s: memref<i32>, %x: i32) {
  %d = acc.copyin varPtr(%s : memref<i32>) -> memref<i32>
  acc.data dataOperands(%d : memref<i32>) {
    acc.parallel {
      acc.atomic.write %d = %x : memref<i32>, i32
      acc.yield
    }
    acc.terminator
  }
  acc.copyout accPtr(%d : memref<i32>) to varPtr(%s : memref<i32>)
  acc.wait
  return
}

acc.routine @routine func(@device_routine) seq

// CHECK-LABEL: func.func @device_routine
// CHECK:         acc.atomic.write
func.func @device_routine(%s: memref<i32>, %x: i32) attributes {acc.specialized_routine = #acc.specialized_routine<@routine, <seq>, "f">} {
  acc.atomic.write %s = %x : memref<i32>, i32
  return
}
