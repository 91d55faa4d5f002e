// RUN: pragmacc opt %s --acc-prove-independence | filecheck %s

// CHECK-LABEL: @carried_values_become_reductions
// CHECK:         memref.store %arg1, %[[S:.*]][]
// CHECK-NEXT:    %[[R:.*]] = acc.reduction varPtr(%[[S]] : memref<f32>) recipe(@reduction_max
// CHECK-NEXT:    acc.loop reduction(%[[R]]
// CHECK:         attributes {acc.proven, independent =
// CHECK-NEXT:    %[[PEAK:.*]] = memref.load %[[S]][]
// CHECK-NEXT:    memref.store %[[PEAK]], %arg0
func.func @carried_values_become_reductions(%a: memref<?xf32>, %start: f32, %lo: index, %n: index, %one: index) {
  acc.kernels {
    %peak = scf.for %i = %lo to %n step %one iter_args(%s = %start) -> f32 {
      %x = memref.load %a[%i] : memref<?xf32>
      %new = arith.maxnumf %s, %x : f32
      scf.yield %new : f32
    }
    memref.store %peak, %a[%lo] : memref<?xf32>
    acc.terminator
  }
  return
}

// CHECK-LABEL: @arguments_may_overlap
// CHECK:         %[[APART:.*]] = arith.ori
// CHECK-NEXT:    acc.data dataOperands
// CHECK-NEXT:      scf.if %[[APART]] {
// CHECK-NEXT:        acc.kernels {
// CHECK-NEXT:          acc.loop
// CHECK:           } else {
// CHECK-NEXT:        acc.kernels {
// CHECK-NEXT:          scf.for
func.func @arguments_may_overlap(%a: memref<?xf32>, %b: memref<?xf32>, %lo: index, %n: index, %one: index) {
  %in = acc.copyin varPtr(%a : memref<?xf32>) -> memref<?xf32>
  acc.kernels dataOperands(%in : memref<?xf32>) {
    scf.for %i = %lo to %n step %one {
      %x = memref.load %a[%i] : memref<?xf32>
      memref.store %x, %b[%i] : memref<?xf32>
    }
    acc.terminator
  }
  return
}

// CHECK-LABEL: @restricted_arguments_do_not
// CHECK-NEXT:    acc.kernels {
// CHECK-NEXT:      acc.loop
func.func @restricted_arguments_do_not(%a: memref<?xf32>, %b: memref<?xf32> {llvm.noalias}, %lo: index, %n: index, %one: index) {
  acc.kernels {
    scf.for %i = %lo to %n step %one {
      %x = memref.load %a[%i] : memref<?xf32>
      memref.store %x, %b[%i] : memref<?xf32>
    }
    acc.terminator
  }
  return
}

// CHECK-LABEL: @a_subscript_that_goes_through_a_private_scalar
// CHECK:         attributes {acc.proven, independent =
func.func @a_subscript_that_goes_through_a_private_scalar(%a: memref<?xindex>, %lo: index, %n: index, %one: index) {
  %k = memref.alloca() : memref<index>
  acc.kernels {
    acc.loop control(%i : index) = (%lo : index) to (%n : index) step (%one : index) {
      memref.store %i, %k[] : memref<index>
      %index = memref.load %k[] : memref<index>
      memref.store %i, %a[%index] : memref<?xindex>
      acc.yield
    }
    acc.terminator
  }
  return
}

// CHECK-LABEL: @one_gang_runs_an_auto_loop_in_order
// CHECK:         acc.parallel num_gangs({%c1_i32 : i32})
// CHECK-NEXT:      acc.loop control
// CHECK:           attributes {seq =
func.func @one_gang_runs_an_auto_loop_in_order(%a: memref<?xindex>, %lo: index, %n: index, %one: index) {
  acc.parallel {
    acc.loop gang control(%i : index) = (%lo : index) to (%n : index) step (%one : index) {
      memref.store %i, %a[%lo] : memref<?xindex>
      acc.yield
    } attributes {auto_ = [#acc.device_type<none>]}
    acc.yield
  }
  return
}
