// RUN: pragmacc opt %s --acc-select-device-type=device-type=nvidia | filecheck %s --check-prefixes=CHECK,NVIDIA
// RUN: pragmacc opt %s --acc-select-device-type=device-type=multicore | filecheck %s --check-prefixes=CHECK,MULTICORE
// RUN: pragmacc opt %s --acc-select-device-type | filecheck %s --check-prefixes=CHECK,NONE

// CHECK-LABEL: @each_clause_on_its_own
// NVIDIA:        acc.parallel async(%arg1 : i32) num_gangs({%arg0 : i32}) num_workers(%arg1 : i32) {
// MULTICORE:     acc.parallel num_gangs({%arg0 : i32}) num_workers(%arg2 : i32) vector_length(%arg2 : i32) {
// NONE:          acc.parallel num_gangs({%arg0 : i32}) num_workers(%arg0 : i32) {
func.func @each_clause_on_its_own(%a: i32, %b: i32, %c: i32) {
  acc.parallel async(%b : i32 [#acc.device_type<nvidia>]) num_gangs({%a : i32})
      num_workers(%a : i32, %b : i32 [#acc.device_type<nvidia>], %c : i32 [#acc.device_type<star>])
      vector_length(%c : i32 [#acc.device_type<star>]) {
    acc.yield
  }
  return
}

// CHECK-LABEL: @seq_for_one_device
// NVIDIA:        acc.loop gang vector control(
// NVIDIA:        } attributes {independent = [#acc.device_type<none>]}
// MULTICORE:     acc.loop control(
// MULTICORE:     } attributes {seq = [#acc.device_type<none>]}
func.func @seq_for_one_device(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  acc.loop gang vector([#acc.device_type<nvidia>]) control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
    acc.yield
  } attributes {independent = [#acc.device_type<none>], seq = [#acc.device_type<multicore>]}
  return
}

// CHECK-LABEL: @parallel_for_one_device
// NVIDIA:        acc.loop vector control(
// NVIDIA:        } attributes {independent = [#acc.device_type<none>]}
// NONE:          acc.loop control(
// NONE:          } attributes {seq = [#acc.device_type<none>]}
func.func @parallel_for_one_device(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  acc.loop vector([#acc.device_type<nvidia>]) control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
    acc.yield
  } attributes {seq = [#acc.device_type<none>]}
  return
}

// Only the construct names nvidia, yet `*` leaves it out on the data clauses and the loop too.
// CHECK-LABEL: @one_directive_in_several_ops
// NVIDIA:        acc.copyin varPtr(%arg0 : memref<f32>) -> memref<f32>
// NVIDIA:        acc.loop combined(parallel) control(
// NVIDIA:        acc.copyout accPtr(%0 : memref<f32>) to
// MULTICORE:     acc.copyin varPtr(%arg0 : memref<f32>) async -> memref<f32>
// MULTICORE:     acc.loop combined(parallel) worker control(
// MULTICORE:     acc.copyout accPtr(%0 : memref<f32>) async to
func.func @one_directive_in_several_ops(%x: memref<f32>, %n: i32) {
  %0 = acc.copyin varPtr(%x : memref<f32>) async([#acc.device_type<star>]) -> memref<f32>
  acc.parallel combined(loop) dataOperands(%0 : memref<f32>) async([#acc.device_type<star>])
      num_workers(%n : i32 [#acc.device_type<nvidia>]) {
    acc.loop combined(parallel) worker([#acc.device_type<star>]) control(%i : i32) = (%n : i32) to (%n : i32) step (%n : i32) {
      acc.yield
    } independent
    acc.yield
  }
  acc.copyout accPtr(%0 : memref<f32>) async([#acc.device_type<star>]) to varPtr(%x : memref<f32>)
  return
}
