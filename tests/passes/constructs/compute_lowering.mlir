// RUN: pragmacc opt %s --acc-compute-lowering | filecheck %s --check-prefixes=CHECK,CLOSED
// RUN: pragmacc opt %s --acc-compute-lowering=open-widths=true | filecheck %s --check-prefixes=CHECK,OPEN

// CHECK-LABEL: @environment_and_kernel
// CHECK:         %[[D:.*]] = acc.copyin
// CHECK:         %[[LANES:.*]] = arith.index_cast %arg2 : i32 to index
// CHECK-NEXT:    acc.kernel_environment dataOperands(%[[D]] : memref<8xindex>) async(%arg1 : index) wait_devnum(%arg2 : i32) wait(%arg1 : index) {
// CHECK-NEXT:      %[[X:.*]] = acc.par_width %arg1 {par_dim = #acc.par_dim<block_x>}
// CHECK-NEXT:      %[[Y:.*]] = acc.par_width %arg1 {par_dim = #acc.par_dim<block_y>}
// CHECK-NEXT:      %[[V:.*]] = acc.par_width %[[LANES]] {par_dim = #acc.par_dim<thread_x>}
// CHECK-NEXT:      acc.compute_region launch(%{{.*}} = %[[X]], %{{.*}} = %[[Y]], %{{.*}} = %[[V]]) ins(%[[A:.*]] = %[[D]]) : (memref<8xindex>) {
// CHECK-NEXT:        %[[C:.*]] = arith.constant 3 : index
// CHECK-NEXT:        memref.store %[[C]], %[[A]][%[[C]]]
// CHECK-NEXT:        acc.yield
// CHECK-NEXT:      } {origin = "acc.parallel"}
func.func @environment_and_kernel(%a: memref<8xindex>, %n: index, %m: i32) {
  %c3 = arith.constant 3 : index
  %d = acc.copyin varPtr(%a : memref<8xindex>) -> memref<8xindex>
  acc.parallel dataOperands(%d : memref<8xindex>) async(%n : index) num_gangs({%n : index, %n : index}) vector_length(%m : i32) wait({devnum: %m : i32, %n : index}) {
    memref.store %c3, %d[%c3] : memref<8xindex>
    acc.yield
  }
  return
}

// CHECK-LABEL: @levels_and_the_widths_of_loops
// CHECK:         %[[TWICE:.*]] = arith.addi %arg0, %arg0
// OPEN:          acc.par_width {par_dim = #acc.par_dim<block_y>}
// OPEN-NEXT:     acc.par_width {par_dim = #acc.par_dim<thread_y>}
// CLOSED-NOT:    acc.par_width {
// CHECK:         acc.par_width %[[TWICE]] {par_dim = #acc.par_dim<thread_x>}
// CHECK:         scf.parallel (%{{.*}}, %{{.*}}) =
// CHECK:           scf.parallel
// CHECK:           } {acc.par_dims = #acc<par_dims[thread_y, thread_x]>}
// CHECK:         } {acc.par_dims = #acc<par_dims[block_y]>}
func.func @levels_and_the_widths_of_loops(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : i32
  acc.kernels {
    acc.loop gang({dim=%c2 : i32}) control(%i : index, %k : index) = (%c0, %c0 : index, index) to (%n, %n : index, index) step (%c1, %c1 : index, index) {
      %twice = arith.addi %n, %n : index
      acc.loop worker vector(%twice : index) control(%j : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
        acc.yield
      } attributes {independent = [#acc.device_type<none>]}
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.terminator
  }
  return
}

// CHECK-LABEL: @serial
// CHECK:         acc.par_width {par_dim = #acc.par_dim<sequential>}
// CHECK-NEXT:    acc.compute_region
// CHECK:         } {acc.par_dims = #acc<par_dims[sequential]>}
func.func @serial(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  acc.serial {
    acc.loop gang control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  return
}

// CHECK-LABEL: @widths_of_one_are_serial
// CHECK:         acc.par_width {par_dim = #acc.par_dim<sequential>}
// CHECK-NEXT:    acc.compute_region
func.func @widths_of_one_are_serial() {
  %c1 = arith.constant 1 : i32
  acc.parallel num_gangs({%c1 : i32}) num_workers(%c1 : i32) vector_length(%c1 : i32) {
    acc.yield
  }
  return
}

// CHECK-LABEL: @seq_auto_and_orphan
// CHECK:         acc.compute_region
// CHECK:           scf.parallel
// CHECK:           } {acc.par_dims = #acc<par_dims[sequential]>}
// CHECK:           scf.for
// CHECK-NOT:       scf.for
// CHECK:         } {origin = "acc.kernels"}
// CHECK:         scf.for
// CHECK-NEXT:      scf.for
func.func @seq_auto_and_orphan(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  acc.kernels {
    acc.loop control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
      acc.yield
    } attributes {seq = [#acc.device_type<none>]}
    acc.loop control(%i : index, %j : index) = (%c0, %c0 : index, index) to (%n, %n : index, index) step (%c1, %c1 : index, index) {
      acc.yield
    } attributes {auto_ = [#acc.device_type<none>]}
    acc.terminator
  }
  acc.loop control(%i : index, %j : index) = (%c0, %c0 : index, index) to (%n, %n : index, index) step (%c1, %c1 : index, index) {
    acc.yield
  } attributes {independent = [#acc.device_type<none>]}
  return
}

// CHECK-LABEL: @narrow_variable_indexes_directly
// CHECK:         scf.parallel (%[[I:.*]]) =
// CHECK-NEXT:      %[[NARROW:.*]] = arith.index_cast %[[I]] : index to i32
// CHECK-NEXT:      memref.store %[[NARROW]], %{{.*}}[%[[I]]]
func.func @narrow_variable_indexes_directly(%a: memref<?xi32>, %n: i32) {
  %c1 = arith.constant 1 : i32
  acc.parallel {
    acc.loop control(%i : i32) = (%c1 : i32) to (%n : i32) step (%c1 : i32) {
      %index = arith.index_cast %i : i32 to index
      memref.store %i, %a[%index] : memref<?xi32>
      acc.yield
    } attributes {inclusiveUpperbound = array<i1: true>, independent = [#acc.device_type<none>]}
    acc.yield
  }
  return
}

// CHECK-LABEL: @branches
// CHECK:         acc.compute_region
// CHECK:           scf.execute_region
// CHECK:             scf.parallel
// CHECK-NEXT:          scf.execute_region
// CHECK-NEXT:            cf.br
func.func @branches(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  acc.parallel {
    cf.br ^loop
  ^loop:
    acc.loop control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
      cf.br ^end
    ^end:
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  return
}

// CHECK-LABEL: @container
// CHECK:         scf.parallel
// CHECK-NOT:     scf.for
// CHECK:         } {acc.par_dims = #acc<par_dims[thread_x]>}
func.func @container(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  acc.parallel {
    acc.loop vector {
      scf.for %i = %c0 to %n step %c1 {
      }
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  return
}

acc.routine @routine func(@loop_of_a_device_routine) vector

// CHECK-LABEL: func.func @loop_of_a_device_routine
// CHECK:         } {acc.par_dims = #acc<par_dims[thread_x]>}
func.func @loop_of_a_device_routine(%n: index) attributes {acc.specialized_routine = #acc.specialized_routine<@routine, <vector>, "f">} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  acc.loop vector control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
    acc.yield
  } attributes {independent = [#acc.device_type<none>]}
  return
}
