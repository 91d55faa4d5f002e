// RUN: pragmacc opt %s --acc-infer-scalars | filecheck %s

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

// CHECK-LABEL: @written_first_is_private
// CHECK:         %[[T:.*]] = acc.private varPtr(%arg1
// CHECK-NEXT:    acc.loop private(%[[T]]
// CHECK-NEXT:      memref.store %{{.*}}, %[[T]][]
// CHECK-NEXT:      memref.load %[[T]][]
func.func @written_first_is_private(%b: memref<?xindex>, %t: memref<index>, %lo: index, %n: index, %one: index) {
  acc.parallel {
    acc.loop control(%i : index) = (%lo : index) to (%n : index) step (%one : index) {
      memref.store %i, %t[] : memref<index>
      %x = memref.load %t[] : memref<index>
      memref.store %x, %b[%i] : memref<?xindex>
      acc.yield
    }
    acc.yield
  }
  return
}

// CHECK-LABEL: @the_last_iteration_stores_a_copied_scalar
// CHECK:         acc.loop control(%[[I:.*]] : index) =
// CHECK-NEXT:      %[[OWN:.*]] = memref.alloca()
// CHECK-NEXT:      %[[LAST:.*]] = arith.cmpi eq, %[[I]]
// CHECK-NEXT:      memref.store %[[I]], %[[OWN]][]
// CHECK-NEXT:      scf.if %[[LAST]] {
// CHECK-NEXT:        %[[X:.*]] = memref.load %[[OWN]][]
// CHECK-NEXT:        memref.store %[[X]], %arg0[]
func.func @the_last_iteration_stores_a_copied_scalar(%t: memref<index>, %lo: index, %n: index, %one: index) {
  %in = acc.copyin varPtr(%t : memref<index>) -> memref<index>
  acc.parallel dataOperands(%in : memref<index>) {
    acc.loop control(%i : index) = (%lo : index) to (%n : index) step (%one : index) {
      memref.store %i, %t[] : memref<index>
      acc.yield
    }
    acc.yield
  }
  return
}

// CHECK-LABEL: @a_flag_stays_shared
// CHECK-NOT:     acc.private
// CHECK:         memref.store %arg2, %arg1[]
func.func @a_flag_stays_shared(%a: memref<?xi1>, %found: memref<i32>, %yes: i32, %lo: index, %n: index, %one: index) {
  %in = acc.copyin varPtr(%found : memref<i32>) -> memref<i32>
  acc.parallel dataOperands(%in : memref<i32>) {
    acc.loop control(%i : index) = (%lo : index) to (%n : index) step (%one : index) {
      %hit = memref.load %a[%i] : memref<?xi1>
      scf.if %hit {
        memref.store %yes, %found[] : memref<i32>
      }
      acc.yield
    }
    acc.yield
  }
  return
}

// CHECK-LABEL: @a_reduction_spans_every_loop_and_reaches_the_host
// CHECK:         %[[IN:.*]] = acc.copyin varPtr(%arg0
// CHECK:         %[[OUTER:.*]] = acc.reduction varPtr(%arg0 : memref<i32>) recipe(@reduction_add
// CHECK-NEXT:    acc.loop reduction(%[[OUTER]]
// CHECK-NEXT:      %[[INNER:.*]] = acc.reduction varPtr(%[[OUTER]]
// CHECK-NEXT:      acc.loop reduction(%[[INNER]]
// CHECK-NEXT:        memref.load %[[INNER]][]
// CHECK:         acc.copyout accPtr(%[[IN]]
func.func @a_reduction_spans_every_loop_and_reaches_the_host(%s: memref<i32>, %x: i32, %lo: index, %n: index, %one: index) {
  acc.parallel {
    acc.loop control(%i : index) = (%lo : index) to (%n : index) step (%one : index) {
      acc.loop control(%j : index) = (%lo : index) to (%n : index) step (%one : index) {
        %old = memref.load %s[] : memref<i32>
        %new = arith.addi %x, %old : i32
        memref.store %new, %s[] : memref<i32>
        acc.yield
      }
      acc.yield
    }
    acc.yield
  }
  return
}

// CHECK-LABEL: @a_sum_for_each_row
// CHECK-NOT:     acc.copyin
// CHECK:         %[[ROW:.*]] = acc.private varPtr(%arg0
// CHECK:           acc.reduction varPtr(%[[ROW]]
func.func @a_sum_for_each_row(%s: memref<i32>, %b: memref<?xi32>, %x: i32, %lo: index, %n: index, %one: index) {
  acc.parallel {
    acc.loop control(%i : index) = (%lo : index) to (%n : index) step (%one : index) {
      memref.store %x, %s[] : memref<i32>
      acc.loop control(%j : index) = (%lo : index) to (%n : index) step (%one : index) {
        %old = memref.load %s[] : memref<i32>
        %new = arith.addi %x, %old : i32
        memref.store %new, %s[] : memref<i32>
        acc.yield
      }
      %sum = memref.load %s[] : memref<i32>
      memref.store %sum, %b[%i] : memref<?xi32>
      acc.yield
    }
    acc.yield
  }
  return
}

// CHECK-LABEL: @the_clause_of_the_construct_goes_inwards
// CHECK:         %[[GANG:.*]] = acc.reduction varPtr(%arg0
// CHECK:           acc.reduction varPtr(%[[GANG]] : memref<i32>) recipe(@sum)
func.func @the_clause_of_the_construct_goes_inwards(%s: memref<i32>, %x: i32, %lo: index, %n: index, %one: index) {
  %r = acc.reduction varPtr(%s : memref<i32>) recipe(@sum) -> memref<i32>
  acc.parallel reduction(%r : memref<i32>) {
    acc.loop control(%i : index) = (%lo : index) to (%n : index) step (%one : index) {
      %old = memref.load %s[] : memref<i32>
      %new = arith.addi %old, %x : i32
      memref.store %new, %s[] : memref<i32>
      acc.yield
    }
    acc.yield
  }
  return
}

// CHECK-LABEL: @the_clause_of_an_inner_loop_goes_outwards
// CHECK:         %[[OUTER:.*]] = acc.reduction varPtr(%arg0 : memref<i32>) recipe(@sum)
// CHECK-NEXT:    acc.loop reduction(%[[OUTER]]
// CHECK-NEXT:      acc.reduction varPtr(%[[OUTER]] : memref<i32>) recipe(@sum)
func.func @the_clause_of_an_inner_loop_goes_outwards(%s: memref<i32>, %x: i32, %lo: index, %n: index, %one: index) {
  acc.parallel {
    acc.loop control(%i : index) = (%lo : index) to (%n : index) step (%one : index) {
      %r = acc.reduction varPtr(%s : memref<i32>) recipe(@sum) -> memref<i32>
      acc.loop reduction(%r : memref<i32>) control(%j : index) = (%lo : index) to (%n : index) step (%one : index) {
        %old = memref.load %r[] : memref<i32>
        %new = arith.addi %old, %x : i32
        memref.store %new, %r[] : memref<i32>
        acc.yield
      }
      acc.yield
    }
    acc.yield
  }
  return
}

acc.reduction.recipe @sums : memref<5xi32> reduction_operator <add> init {
^bb0(%original: memref<5xi32>):
  acc.yield %original : memref<5xi32>
} combiner {
^bb0(%total: memref<5xi32>, %part: memref<5xi32>):
  acc.yield %total : memref<5xi32>
}

// CHECK-LABEL: @the_clause_of_an_array_goes_inwards
// CHECK:         %[[OUTER:.*]] = acc.reduction varPtr(%arg0
// CHECK:           %[[INNER:.*]] = acc.reduction varPtr(%[[OUTER]]
// CHECK:             memref.store %{{.*}}, %[[INNER]][
func.func @the_clause_of_an_array_goes_inwards(%v: memref<5xi32>, %x: i32, %lo: index, %n: index, %one: index) {
  acc.parallel {
    %r = acc.reduction varPtr(%v : memref<5xi32>) recipe(@sums) -> memref<5xi32>
    acc.loop reduction(%r : memref<5xi32>) control(%i : index) = (%lo : index) to (%n : index) step (%one : index) {
      acc.loop control(%j : index) = (%lo : index) to (%n : index) step (%one : index) {
        %old = memref.load %v[%i] : memref<5xi32>
        %new = arith.addi %old, %x : i32
        memref.store %new, %v[%i] : memref<5xi32>
        acc.yield
      }
      acc.yield
    }
    acc.yield
  }
  return
}

func.func private @change(memref<index>)

// CHECK-LABEL: @a_call_may_do_anything
// CHECK:         attributes {acc.shares_scalar}
func.func @a_call_may_do_anything(%t: memref<index>, %lo: index, %n: index, %one: index) {
  acc.parallel {
    acc.loop control(%i : index) = (%lo : index) to (%n : index) step (%one : index) {
      func.call @change(%t) : (memref<index>) -> ()
      acc.yield
    }
    acc.yield
  }
  return
}

// CHECK-LABEL: @default_none_leaves_it_to_be_named
// CHECK-NOT:     acc.private
func.func @default_none_leaves_it_to_be_named(%t: memref<index>, %lo: index, %n: index, %one: index) {
  acc.parallel {
    acc.loop control(%i : index) = (%lo : index) to (%n : index) step (%one : index) {
      memref.store %i, %t[] : memref<index>
      acc.yield
    }
    acc.yield
  } attributes {defaultAttr = #acc<defaultvalue none>}
  return
}
