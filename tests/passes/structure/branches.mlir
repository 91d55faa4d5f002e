// RUN: pragmacc opt %s --structure-branches --split-input-file --verify-diagnostics | filecheck %s

// CHECK-LABEL: @early_return
// CHECK-NEXT:    %[[R:.*]] = scf.if %arg0 -> (f32) {
// CHECK-NEXT:      scf.yield %arg1
// CHECK-NEXT:    } else {
// CHECK-NEXT:      %[[Y:.*]] = arith.negf %arg1
// CHECK-NEXT:      scf.yield %[[Y]]
// CHECK:         return %[[R]]
func.func @early_return(%c: i1, %x: f32) -> f32 {
  cf.cond_br %c, ^early, ^late
^early:
  return %x : f32
^late:
  %y = arith.negf %x : f32
  return %y : f32
}

// CHECK-LABEL: @switch
// CHECK:         scf.index_switch
// CHECK-NEXT:    case -1 {
// CHECK-NEXT:      scf.yield %arg2
// CHECK:         default {
// CHECK-NEXT:      scf.yield %arg1
func.func @switch(%flag: i8, %x: f32, %y: f32) -> f32 {
  cf.switch %flag : i8, [default: ^done(%x : f32), -1: ^done(%y : f32)]
^done(%r: f32):
  return %r : f32
}

// CHECK-LABEL: @a_counter_in_memory_and_continue
// CHECK:         scf.for %[[I:.*]] = %c0 to %arg1 step %c1
// CHECK-NEXT:      %[[SKIP:.*]] = memref.load %arg0[%[[I]]]
// CHECK-NEXT:      scf.if %[[SKIP]]
// CHECK:             memref.store %[[SKIP]], %arg0[%[[I]]]
// CHECK-NOT:     cf.br
func.func @a_counter_in_memory_and_continue(%a: memref<?xi1>, %n: index) {
  %c0 = arith.constant 0 : index
  %counter = memref.alloca() : memref<index>
  memref.store %c0, %counter[] : memref<index>
  cf.br ^head
^head:
  %i = memref.load %counter[] : memref<index>
  %done = arith.cmpi sle, %n, %i : index
  cf.cond_br %done, ^exit, ^body
^body:
  %skip = memref.load %a[%i] : memref<?xi1>
  cf.cond_br %skip, ^next, ^work
^work:
  memref.store %skip, %a[%i] : memref<?xi1>
  cf.br ^next
^next:
  %c1 = arith.constant 1 : index
  %next = arith.addi %c1, %i : index
  memref.store %next, %counter[] : memref<index>
  cf.br ^head
^exit:
  return
}

// CHECK-LABEL: @break
// CHECK:         scf.while
// CHECK:           scf.if
// CHECK:             memref.load
// CHECK:           scf.condition
// CHECK-NOT:     cf.br
func.func @break(%a: memref<?xi1>, %n: index, %one: index) -> index {
  cf.br ^head(%one : index)
^head(%i: index):
  %more = arith.cmpi slt, %i, %n : index
  cf.cond_br %more, ^body, ^exit
^body:
  %found = memref.load %a[%i] : memref<?xi1>
  %next = arith.addi %i, %one : index
  cf.cond_br %found, ^exit, ^head(%next : index)
^exit:
  return %i : index
}

// CHECK-LABEL: @a_counter_that_may_wrap_is_not_counted
// CHECK:         scf.while
func.func @a_counter_that_may_wrap_is_not_counted(%start: i8, %bound: i8) -> i8 {
  %c100 = arith.constant 100 : i8
  %last = scf.while (%i = %start) : (i8) -> i8 {
    %more = arith.cmpi slt, %i, %bound : i8
    scf.condition(%more) %i : i8
  } do {
  ^bb0(%i: i8):
    %next = arith.addi %i, %c100 : i8
    scf.yield %next : i8
  }
  return %last : i8
}

// CHECK-LABEL: @an_irreducible_graph_stays
// CHECK:         cf.cond_br %arg0, ^bb1, ^bb2
func.func @an_irreducible_graph_stays(%c: i1) {
  cf.cond_br %c, ^left, ^right
^left:
  cf.cond_br %c, ^right, ^exit
^right:
  cf.br ^left
^exit:
  return
}

// -----

acc.private.recipe @counter : memref<i32> init {
^bb0(%original: memref<i32>):
  %copy = memref.alloca() : memref<i32>
  acc.yield %copy : memref<i32>
}

// Fortran's `do i = 2, n, 2`: one variable counts the iterations down while `i` goes up.
// CHECK-LABEL: @an_unstructured_loop_gets_its_bounds
// CHECK:         %[[N:.*]] = memref.load %arg1[]
// CHECK-NEXT:    %[[TRIPS:.*]] = arith.divsi %[[N]], %[[TWO:.*]] : i32
// CHECK-NEXT:    %[[END:.*]] = arith.index_cast %[[TRIPS]]
// CHECK:         acc.loop gang control(%[[K:.*]] : index) = (%c0{{.*}} : index) to (%[[END]] : index)
// CHECK-NEXT:      %[[COUNT:.*]] = arith.index_cast %[[K]]
// CHECK-NEXT:      %[[GONE:.*]] = arith.muli %[[COUNT]], %[[TWO]]
// CHECK-NEXT:      %[[I:.*]] = arith.addi %[[GONE]], %[[TWO]]
// CHECK:           memref.store %[[I]]
// CHECK:         attributes {independent = [#acc.device_type<none>]}
func.func @an_unstructured_loop_gets_its_bounds(%a: memref<?xi32>, %size: memref<i32>) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %variable = memref.alloca() : memref<i32>
  acc.parallel {
    %own = acc.private varPtr(%variable : memref<i32>) recipe(@counter) -> memref<i32>
    acc.loop gang private(%own : memref<i32>) {
      %left = memref.alloca() : memref<i32>
      %n = memref.load %size[] : memref<i32>
      %trips = arith.divsi %n, %c2 : i32
      memref.store %trips, %left[] : memref<i32>
      memref.store %c2, %own[] : memref<i32>
      cf.br ^head
    ^head:
      %remaining = memref.load %left[] : memref<i32>
      %more = arith.cmpi sgt, %remaining, %c0 : i32
      cf.cond_br %more, ^body, ^exit
    ^body:
      %i = memref.load %own[] : memref<i32>
      %index = arith.index_cast %i : i32 to index
      memref.store %i, %a[%index] : memref<?xi32>
      %fewer = arith.subi %remaining, %c1 : i32
      memref.store %fewer, %left[] : memref<i32>
      %next = arith.addi %i, %c2 overflow<nsw> : i32
      memref.store %next, %own[] : memref<i32>
      cf.br ^head
    ^exit:
      acc.yield
    } attributes {independent = [#acc.device_type<none>], unstructured}
    acc.yield
  }
  return
}

// CHECK-LABEL: @a_loop_that_does_not_count_runs_in_one_gang
// CHECK:         acc.parallel num_gangs({%c1_i32 : i32})
// CHECK-NEXT:      acc.loop {
// CHECK:           attributes {seq = [#acc.device_type<none>]}
func.func @a_loop_that_does_not_count_runs_in_one_gang(%more: memref<i1>) {
  acc.parallel {
    // expected-warning @+1 {{this loop runs in order, since its iterations cannot be counted}}
    acc.loop gang {
      cf.br ^head
    ^head:
      %again = memref.load %more[] : memref<i1>
      cf.cond_br %again, ^head, ^exit
    ^exit:
      acc.yield
    } attributes {independent = [#acc.device_type<none>], unstructured}
    acc.yield
  }
  return
}

// CHECK-LABEL: @blocks_that_make_no_loop
// CHECK:         attributes {seq = [#acc.device_type<none>], unstructured}
func.func @blocks_that_make_no_loop(%x: memref<i1>, %c: i1) {
  acc.loop {
    memref.store %c, %x[] : memref<i1>
    cf.br ^exit
  ^exit:
    acc.yield
  } attributes {seq = [#acc.device_type<none>], unstructured}
  return
}

// -----

acc.private.recipe @own : !test.ref<i32> init {
^bb0(%original: !test.ref<i32>):
  acc.yield %original : !test.ref<i32>
}

// CHECK-LABEL: @a_counter_of_an_unknown_type_stays_private
// CHECK:         acc.loop private(
func.func @a_counter_of_an_unknown_type_stays_private(%i: !test.ref<i32>, %c: i1) {
  %own = acc.private varPtr(%i : !test.ref<i32>) recipe(@own) implicit(true) -> !test.ref<i32>
  acc.loop private(%own : !test.ref<i32>) {
    cf.br ^head
  ^head:
    "test.step"(%own) : (!test.ref<i32>) -> ()
    cf.cond_br %c, ^head, ^exit
  ^exit:
    acc.yield
  } attributes {seq = [#acc.device_type<none>], unstructured}
  return
}
