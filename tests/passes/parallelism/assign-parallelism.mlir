// RUN: pragmacc opt %s --acc-assign-parallelism | filecheck %s

// CHECK-LABEL: @a_lone_loop
// CHECK:         acc.loop gang vector control
func.func @a_lone_loop(%lo: index, %n: index, %one: index) {
  acc.parallel {
    acc.loop control(%i : index) = (%lo : index) to (%n : index) step (%one : index) {
      acc.yield
    }
    acc.yield
  }
  return
}

// CHECK-LABEL: @a_nest
// CHECK:         acc.loop gang control
// CHECK:         acc.loop control
// CHECK:         acc.loop vector control
// CHECK:         attributes {seq =
func.func @a_nest(%lo: index, %n: index, %one: index) {
  acc.parallel {
    acc.loop control(%i : index) = (%lo : index) to (%n : index) step (%one : index) {
      acc.loop control(%j : index) = (%lo : index) to (%n : index) step (%one : index) {
        acc.loop control(%k : index) = (%lo : index) to (%n : index) step (%one : index) {
          acc.yield
        }
        acc.yield
      }
      acc.yield
    }
    acc.yield
  }
  return
}

// CHECK-LABEL: @lanes_follow_the_unit_stride
// CHECK:         acc.loop gang vector control
// CHECK:         acc.loop control
// CHECK:         attributes {seq =
func.func @lanes_follow_the_unit_stride(%a: memref<?x?xindex>, %lo: index, %n: index, %one: index) {
  acc.parallel {
    acc.loop control(%i : index) = (%lo : index) to (%n : index) step (%one : index) {
      acc.loop control(%j : index) = (%lo : index) to (%n : index) step (%one : index) {
        memref.store %i, %a[%j, %i] : memref<?x?xindex>
        acc.yield
      }
      acc.yield
    }
    acc.yield
  }
  return
}

// CHECK-LABEL: @inside_a_named_level
// CHECK:         acc.loop worker control
// CHECK:         acc.loop vector control
func.func @inside_a_named_level(%lo: index, %n: index, %one: index) {
  acc.parallel {
    acc.loop worker control(%i : index) = (%lo : index) to (%n : index) step (%one : index) {
      acc.loop control(%j : index) = (%lo : index) to (%n : index) step (%one : index) {
        acc.yield
      }
      acc.yield
    }
    acc.yield
  }
  return
}

// CHECK-LABEL: @outside_a_named_level
// CHECK:         acc.loop gang control
// CHECK:         acc.loop worker control
func.func @outside_a_named_level(%lo: index, %n: index, %one: index) {
  acc.parallel {
    acc.loop control(%i : index) = (%lo : index) to (%n : index) step (%one : index) {
      acc.loop worker control(%j : index) = (%lo : index) to (%n : index) step (%one : index) {
        acc.yield
      }
      acc.yield
    }
    acc.yield
  }
  return
}

// CHECK-LABEL: @no_level_is_left
// CHECK:         acc.loop control
// CHECK:         acc.loop gang vector control
// CHECK:         acc.loop control
// CHECK:         attributes {seq =
// CHECK:         attributes {seq =
func.func @no_level_is_left(%lo: index, %n: index, %one: index) {
  acc.parallel {
    acc.loop control(%i : index) = (%lo : index) to (%n : index) step (%one : index) {
      acc.loop gang vector control(%j : index) = (%lo : index) to (%n : index) step (%one : index) {
        acc.loop control(%k : index) = (%lo : index) to (%n : index) step (%one : index) {
          acc.yield
        }
        acc.yield
      }
      acc.yield
    }
    acc.yield
  }
  return
}

// CHECK-LABEL: @workers_when_asked_for
// CHECK:         acc.loop gang worker control
// CHECK:         acc.loop vector control
func.func @workers_when_asked_for(%lo: index, %n: index, %one: index) {
  acc.parallel num_workers(%n : index) {
    acc.loop control(%i : index) = (%lo : index) to (%n : index) step (%one : index) {
      acc.loop control(%j : index) = (%lo : index) to (%n : index) step (%one : index) {
        acc.yield
      }
      acc.yield
    }
    acc.yield
  }
  return
}

// CHECK-LABEL: @nothing_under_serial
// CHECK:         acc.loop control
// CHECK:         attributes {seq =
func.func @nothing_under_serial(%lo: index, %n: index, %one: index) {
  acc.serial {
    acc.loop control(%i : index) = (%lo : index) to (%n : index) step (%one : index) {
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  return
}

// CHECK-LABEL: @a_loop_of_a_vector_routine
// CHECK:         acc.loop vector control
func.func @a_loop_of_a_vector_routine(%lo: index, %n: index, %one: index) {
  acc.parallel {
    acc.loop control(%i : index) = (%lo : index) to (%n : index) step (%one : index) {
      acc.yield
    } attributes {acc.routine_level = #acc.par_level<vector>}
    acc.yield
  }
  return
}

acc.routine @lanes_routine func(@lanes) vector
func.func private @lanes() attributes {acc.routine_info = #acc.routine_info<[@lanes_routine]>}

// CHECK-LABEL: @no_lanes_if_iterations_share_a_scalar
// CHECK:         acc.loop gang control
func.func @no_lanes_if_iterations_share_a_scalar(%lo: index, %n: index, %one: index) {
  acc.parallel {
    acc.loop control(%i : index) = (%lo : index) to (%n : index) step (%one : index) {
      acc.yield
    } attributes {acc.shares_scalar}
    acc.yield
  }
  return
}

// CHECK-LABEL: @a_call_keeps_the_level_of_its_routine
// CHECK:         acc.loop gang control
func.func @a_call_keeps_the_level_of_its_routine(%lo: index, %n: index, %one: index) {
  acc.parallel {
    acc.loop control(%i : index) = (%lo : index) to (%n : index) step (%one : index) {
      func.call @lanes() : () -> ()
      acc.yield
    }
    acc.yield
  }
  return
}

acc.private.recipe @four : memref<4xindex> init {
^bb0(%original: memref<4xindex>):
  %copy = memref.alloca() : memref<4xindex>
  acc.yield %copy : memref<4xindex>
}

// CHECK-LABEL: @a_loop_that_does_not_count_runs_once
// CHECK:         acc.parallel num_gangs({%c1_i32 : i32})
func.func @a_loop_that_does_not_count_runs_once(%more: i1, %n: index) {
  acc.parallel num_gangs({%n : index}) {
    acc.loop {
      scf.while : () -> () {
        scf.condition(%more)
      } do {
        scf.yield
      }
      acc.yield
    }
    acc.yield
  }
  return
}

// CHECK-LABEL: @lanes_do_not_share_the_scratch_array_of_a_gang
// CHECK:         acc.loop gang control
func.func @lanes_do_not_share_the_scratch_array_of_a_gang(%scratch: memref<4xindex>, %lo: index, %n: index, %one: index) {
  %own = acc.private varPtr(%scratch : memref<4xindex>) recipe(@four) -> memref<4xindex>
  acc.parallel private(%own : memref<4xindex>) {
    acc.loop control(%i : index) = (%lo : index) to (%n : index) step (%one : index) {
      memref.store %i, %own[%lo] : memref<4xindex>
      acc.yield
    }
    acc.yield
  }
  return
}

acc.reduction.recipe @sum : memref<index> reduction_operator <add> init {
^bb0(%original: memref<index>):
  %zero = arith.constant 0 : index
  %copy = memref.alloca() : memref<index>
  memref.store %zero, %copy[] : memref<index>
  acc.yield %copy : memref<index>
} combiner {
^bb0(%total: memref<index>, %part: memref<index>):
  %x = memref.load %total[] : memref<index>
  %y = memref.load %part[] : memref<index>
  %z = arith.addi %x, %y : index
  memref.store %z, %total[] : memref<index>
  acc.yield %total : memref<index>
}

// CHECK-LABEL: @one_gang_if_the_construct_uses_a_result
// CHECK:         acc.loop vector reduction
func.func @one_gang_if_the_construct_uses_a_result(%s: memref<index>, %out: memref<index>, %lo: index, %n: index, %one: index) {
  acc.parallel {
    %r = acc.reduction varPtr(%s : memref<index>) recipe(@sum) -> memref<index>
    acc.loop reduction(%r : memref<index>) control(%i : index) = (%lo : index) to (%n : index) step (%one : index) {
      %old = memref.load %r[] : memref<index>
      %new = arith.addi %old, %i : index
      memref.store %new, %r[] : memref<index>
      acc.yield
    }
    %sum = memref.load %s[] : memref<index>
    memref.store %sum, %out[] : memref<index>
    acc.yield
  }
  return
}
