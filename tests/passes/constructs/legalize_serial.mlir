// RUN: pragmacc opt %s --acc-legalize-serial | filecheck %s

acc.private.recipe @scratch : memref<i32> init {
^bb0(%original: memref<i32>):
  %copy = memref.alloca() : memref<i32>
  acc.yield %copy : memref<i32>
}

// CHECK-LABEL: @clauses_carry_over
// CHECK-NEXT:    %[[ONE:.*]] = arith.constant 1 : i32
// CHECK:         acc.parallel combined(loop) dataOperands(%{{.*}} : memref<i32>) async num_gangs({%[[ONE]] : i32}) num_workers(%[[ONE]] : i32)
// CHECK-SAME:      private(%{{.*}} : memref<i32>) vector_length(%[[ONE]] : i32) wait({%arg1 : index}) if(%arg2)
// CHECK:         } attributes {defaultAttr = #acc<defaultvalue present>, selfAttr}
func.func @clauses_carry_over(%s: memref<i32>, %n: index, %c: i1) {
  %d = acc.copyin varPtr(%s : memref<i32>) -> memref<i32>
  %p = acc.private varPtr(%s : memref<i32>) recipe(@scratch) -> memref<i32>
  acc.serial combined(loop) dataOperands(%d : memref<i32>) async private(%p : memref<i32>) wait({%n : index}) if(%c) {
    acc.yield
  } attributes {defaultAttr = #acc<defaultvalue present>, selfAttr}
  return
}

// CHECK-LABEL: @loop_without_a_mode_stays_seq
// CHECK:         } attributes {seq = [#acc.device_type<none>]}
func.func @loop_without_a_mode_stays_seq(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  acc.serial {
    acc.loop control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
      acc.yield
    }
    acc.yield
  }
  return
}
