// RUN: pragmacc opt %s --acc-split-kernels | filecheck %s

// CHECK-LABEL: @one_nest_with_the_loads_before_it
// CHECK:         acc.parallel dataOperands(%0 : memref<?xindex>) vector_length(%arg3 : index) {
// CHECK-NEXT:      memref.load %arg1[]
// CHECK-NEXT:      acc.loop
// CHECK:         attributes {acc.origin = "acc.kernels"}
func.func @one_nest_with_the_loads_before_it(%a: memref<?xindex>, %s: memref<index> {llvm.noalias}, %lo: index, %n: index, %one: index) {
  %d = acc.present varPtr(%a : memref<?xindex>) -> memref<?xindex>
  acc.kernels dataOperands(%d : memref<?xindex>) vector_length(%n : index) {
    %x = memref.load %s[] : memref<index>
    acc.loop control(%i : index) = (%lo : index) to (%n : index) step (%one : index) {
      memref.store %x, %d[%i] : memref<?xindex>
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.terminator
  }
  return
}

// CHECK-LABEL: @no_nest
// CHECK:         acc.serial dataOperands
// CHECK:           attributes {seq =
func.func @no_nest(%a: memref<?xindex>, %lo: index, %n: index, %one: index) {
  %d = acc.present varPtr(%a : memref<?xindex>) -> memref<?xindex>
  acc.kernels dataOperands(%d : memref<?xindex>) {
    acc.loop control(%i : index) = (%lo : index) to (%n : index) step (%one : index) {
      memref.store %i, %d[%i] : memref<?xindex>
      acc.yield
    }
    acc.terminator
  }
  return
}

// CHECK-LABEL: @the_host_keeps_a_sequential_loop
// CHECK:         acc.data async(%arg2 : index) dataOperands(%0 : memref<?xindex>) wait {
// CHECK-NEXT:      scf.for
// CHECK-NEXT:        %[[X:.*]] = arith.muli
// CHECK-NEXT:        acc.parallel async(%arg2 : index) {
// CHECK:             acc.serial async(%arg2 : index) {
// CHECK-NEXT:          memref.store %[[X]]
// CHECK-NOT:     acc.wait
func.func @the_host_keeps_a_sequential_loop(%a: memref<?xindex>, %lo: index, %n: index, %one: index) {
  %d = acc.present varPtr(%a : memref<?xindex>) -> memref<?xindex>
  acc.kernels dataOperands(%d : memref<?xindex>) async(%n : index) wait {
    scf.for %step = %lo to %n step %one {
      %x = arith.muli %step, %step : index
      acc.loop control(%i : index) = (%lo : index) to (%n : index) step (%one : index) {
        memref.store %x, %d[%i] : memref<?xindex>
        acc.yield
      } attributes {independent = [#acc.device_type<none>]}
      memref.store %x, %d[%lo] : memref<?xindex>
    }
    acc.terminator
  }
  return
}

// CHECK-LABEL: @a_value_that_the_nest_overwrites_is_handed_over
// CHECK:         %[[HOME:.*]] = acc.create
// CHECK:           acc.serial async {
// CHECK-NEXT:        %[[X:.*]] = memref.load
// CHECK-NEXT:        memref.store %[[X]], %[[HOME]][]
// CHECK:           acc.parallel async {
// CHECK-NEXT:        %[[AGAIN:.*]] = memref.load %[[HOME]][]
// CHECK-NEXT:        arith.muli %[[AGAIN]], %[[AGAIN]]
// CHECK:         acc.delete accPtr(%[[HOME]]
// CHECK-NEXT:    acc.wait
func.func @a_value_that_the_nest_overwrites_is_handed_over(%a: memref<?xindex>, %lo: index, %n: index, %one: index) {
  %d = acc.present varPtr(%a : memref<?xindex>) -> memref<?xindex>
  acc.kernels dataOperands(%d : memref<?xindex>) async {
    %x = memref.load %d[%lo] : memref<?xindex>
    %y = arith.muli %x, %x : index
    acc.loop control(%i : index) = (%lo : index) to (%n : index) step (%one : index) {
      memref.store %y, %d[%i] : memref<?xindex>
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.terminator
  }
  return
}

// CHECK-LABEL: @a_loop_that_the_device_steers_is_one_gang
// CHECK:         acc.parallel {{.*}}num_gangs({%c1_i32 : i32})
// CHECK:           scf.for
// CHECK-NEXT:        acc.loop vector control
func.func @a_loop_that_the_device_steers_is_one_gang(%a: memref<?xindex>, %lo: index, %n: index, %one: index) {
  %d = acc.present varPtr(%a : memref<?xindex>) -> memref<?xindex>
  acc.kernels dataOperands(%d : memref<?xindex>) num_gangs({%n : index}) {
    %steps = memref.load %d[%lo] : memref<?xindex>
    scf.for %step = %lo to %steps step %one {
      acc.loop gang vector control(%i : index) = (%lo : index) to (%n : index) step (%one : index) {
        memref.store %step, %d[%i] : memref<?xindex>
        acc.yield
      } attributes {independent = [#acc.device_type<none>]}
    }
    acc.terminator
  }
  return
}
