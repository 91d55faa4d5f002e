// RUN: pragmacc opt %s --acc-specialize-for-device | filecheck %s

acc.firstprivate.recipe @initial : memref<i32> init {
^bb0(%original: memref<i32>):
  %copy = memref.alloca() : memref<i32>
  acc.yield %copy : memref<i32>
} copy {
^bb0(%original: memref<i32>, %copy: memref<i32>):
  memref.copy %original, %copy : memref<i32> to memref<i32>
  acc.terminator
}

// CHECK-LABEL: @inside_a_construct
// CHECK-NEXT:    %[[D:.*]] = acc.copyin
// CHECK-NEXT:    acc.parallel dataOperands(%[[D]] : memref<i32>) {
// CHECK-NEXT:      acc.atomic.write %[[D]] = %arg1
// CHECK-NEXT:      acc.yield
// CHECK-NEXT:    }
// CHECK-NEXT:    acc.delete
func.func @inside_a_construct(%s: memref<i32>, %x: i32) {
  %d = acc.copyin varPtr(%s : memref<i32>) -> memref<i32>
  acc.parallel dataOperands(%d : memref<i32>) {
    %again = acc.present varPtr(%d : memref<i32>) -> memref<i32>
    acc.data dataOperands(%again : memref<i32>) {
      acc.atomic.write %again = %x : memref<i32>, i32
      acc.terminator
    }
    acc.delete accPtr(%again : memref<i32>)
    acc.yield
  }
  acc.delete accPtr(%d : memref<i32>)
  return
}

acc.routine @routine func(@construct_in_a_routine) seq

// CHECK-LABEL: func.func @construct_in_a_routine
// CHECK:         %[[P:.*]] = memref.alloca()
// CHECK:         acc.loop control(
// CHECK-NEXT:      memref.store %arg1, %[[P]][]
// CHECK:         } attributes {seq = [#acc.device_type<none>]}
// CHECK-NEXT:    return
func.func @construct_in_a_routine(%s: memref<i32>, %x: i32, %n: index) attributes {acc.specialized_routine = #acc.specialized_routine<@routine, <seq>, "f">} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %p = acc.firstprivate varPtr(%s : memref<i32>) recipe(@initial) -> memref<i32>
  acc.parallel firstprivate(%p : memref<i32>) {
    acc.loop gang control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
      memref.store %x, %p[] : memref<i32>
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  acc.wait
  return
}
