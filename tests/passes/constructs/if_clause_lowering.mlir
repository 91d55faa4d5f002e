// RUN: pragmacc opt %s --acc-if-clause-lowering --split-input-file --verify-diagnostics | filecheck %s

// CHECK-LABEL: @own_data_moves_with_the_construct
// CHECK:         scf.if %arg2 {
// CHECK-NEXT:      %[[D:.*]] = acc.copyin varPtr(%arg0 :
// CHECK-NEXT:      %[[V:.*]] = memref.cast %[[D]]
// CHECK-NEXT:      acc.parallel dataOperands(%[[D]] : memref<8xindex>) {
// CHECK:             memref.store %{{.*}}, %[[V]][
// CHECK:           acc.copyout accPtr(%[[D]] :
// CHECK-NEXT:    } else {
// CHECK-NEXT:      %[[H:.*]] = memref.cast %arg0
// CHECK-NEXT:      scf.for %[[I:.*]] = %c0 to %arg1 step %c1 {
// CHECK-NEXT:        memref.store %[[I]], %[[H]][%[[I]]]
// CHECK-NOT:     acc.
// CHECK:         return
func.func @own_data_moves_with_the_construct(%a: memref<8xindex>, %n: index, %c: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %d = acc.copyin varPtr(%a : memref<8xindex>) -> memref<8xindex>
  %v = memref.cast %d : memref<8xindex> to memref<?xindex>
  acc.parallel dataOperands(%d : memref<8xindex>) if(%c) {
    acc.loop gang control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
      memref.store %i, %v[%i] : memref<?xindex>
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  acc.copyout accPtr(%d : memref<8xindex>) to varPtr(%a : memref<8xindex>)
  return
}

// CHECK-LABEL: @data_region_stays_and_the_host_uses_its_own
// CHECK-NEXT:    %[[D:.*]] = acc.copyin
// CHECK:         scf.if
// CHECK:           memref.store %arg1, %[[D]][]
// CHECK:         } else {
// CHECK-NEXT:      memref.store %arg1, %arg0[]
func.func @data_region_stays_and_the_host_uses_its_own(%s: memref<i32>, %x: i32, %c: i1) {
  %d = acc.copyin varPtr(%s : memref<i32>) -> memref<i32>
  acc.data dataOperands(%d : memref<i32>) {
    acc.kernels dataOperands(%d : memref<i32>) if(%c) {
      memref.store %x, %d[] : memref<i32>
      acc.terminator
    }
    acc.terminator
  }
  return
}

// CHECK-LABEL: @self_and_queues
// CHECK:         %[[REMOTE:.*]] = arith.xori %arg1, %true
// CHECK-NEXT:    %[[BOTH:.*]] = arith.andi %arg0, %[[REMOTE]]
// CHECK-NEXT:    scf.if %[[BOTH]] {
// CHECK-NEXT:      acc.serial async(%arg2 : i32) wait({%arg3 : i32}) {
// CHECK:         } else {
// CHECK-NEXT:      acc.wait(%arg3 : i32)
// CHECK-NEXT:      acc.wait(%arg2 : i32)
func.func @self_and_queues(%if: i1, %self: i1, %queue: i32, %other: i32) {
  acc.serial async(%queue : i32) wait({%other : i32}) self(%self) if(%if) {
    acc.yield
  }
  return
}

// -----

acc.firstprivate.recipe @initial : memref<i32> init {
^bb0(%original: memref<i32>):
  %copy = memref.alloca() : memref<i32>
  acc.yield %copy : memref<i32>
} copy {
^bb0(%original: memref<i32>, %copy: memref<i32>):
  memref.copy %original, %copy : memref<i32> to memref<i32>
  acc.terminator
}

// CHECK-LABEL: @host_keeps_copies_private
// CHECK-NEXT:    scf.if
// CHECK-NEXT:      acc.firstprivate
// CHECK:         } else {
// CHECK-NEXT:      %[[P:.*]] = memref.alloca()
// CHECK-NEXT:      memref.load %arg0[]
// CHECK:           memref.store %arg1, %[[P]][]
func.func @host_keeps_copies_private(%s: memref<i32>, %x: i32, %c: i1) {
  %p = acc.firstprivate varPtr(%s : memref<i32>) recipe(@initial) -> memref<i32>
  acc.parallel firstprivate(%p : memref<i32>) if(%c) {
    memref.store %x, %s[] : memref<i32>
    acc.yield
  }
  return
}

// -----

func.func @clause_used_outside(%s: memref<i32>, %c: i1) {
  %d = acc.copyin varPtr(%s : memref<i32>) -> memref<i32>
  // expected-error @below {{the data clauses of this construct cannot be made to depend on its condition}}
  acc.serial dataOperands(%d : memref<i32>) if(%c) {
    acc.yield
  }
  // expected-note @below {{this uses one of its clauses from outside it}}
  %x = memref.load %d[] : memref<i32>
  return
}
