// RUN: pragmacc opt %s --acc-recipe-materialization | filecheck %s
// RUN: pragmacc opt %s --acc-recipe-materialization | filecheck %s --check-prefix=GONE

// GONE-NOT: {{recipe|acc.private |acc.firstprivate |acc.reduction |acc.cache}}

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

acc.firstprivate.recipe @initial : memref<i32> init {
^bb0(%original: memref<i32>):
  %copy = memref.alloca() : memref<i32>
  acc.yield %copy : memref<i32>
} copy {
^bb0(%original: memref<i32>, %copy: memref<i32>):
  memref.copy %original, %copy : memref<i32> to memref<i32>
  acc.terminator
}

acc.private.recipe @row : memref<?xf32> init {
^bb0(%original: memref<?xf32>):
  %c0 = arith.constant 0 : index
  %n = memref.dim %original, %c0 : memref<?xf32>
  %copy = memref.alloc(%n) : memref<?xf32>
  acc.yield %copy : memref<?xf32>
} destroy {
^bb0(%original: memref<?xf32>, %copy: memref<?xf32>):
  memref.dealloc %copy : memref<?xf32>
  acc.terminator
}

// CHECK-LABEL: @private_of_an_iteration_is_destroyed_on_each_way_out
// CHECK:         %[[N:.*]] = memref.dim %arg0
// CHECK-NEXT:    acc.parallel {
// CHECK-NEXT:      acc.loop control(
// CHECK:             %[[P:.*]] = memref.alloc(%[[N]]) {acc.var_name = #acc.var_name<"w">}
// CHECK:           ^bb1:
// CHECK-NEXT:        memref.load %[[P]][
// CHECK-NEXT:        memref.dealloc %[[P]]
// CHECK:           ^bb2:
// CHECK-NEXT:        memref.dealloc %[[P]]
func.func @private_of_an_iteration_is_destroyed_on_each_way_out(%w: memref<?xf32>, %n: index, %c: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  acc.parallel {
    %p = acc.private varPtr(%w : memref<?xf32>) recipe(@row) -> memref<?xf32> {name = "w"}
    acc.loop private(%p : memref<?xf32>) control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
      cf.cond_br %c, ^read, ^skip
    ^read:
      %x = memref.load %p[%i] : memref<?xf32>
      acc.yield
    ^skip:
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  return
}

// CHECK-LABEL: @firstprivate_of_a_gang_and_of_a_loop
// CHECK-NEXT:    arith.constant
// CHECK-NEXT:    arith.constant
// CHECK-NEXT:    %[[M:.*]] = acc.firstprivate_map varPtr(%arg0 : memref<i32>)
// CHECK-NEXT:    acc.parallel {
// CHECK-NEXT:      %[[GANG:.*]] = memref.alloca()
// CHECK-NEXT:      %[[X:.*]] = memref.load %[[M]][]
// CHECK-NEXT:      memref.store %[[X]], %[[GANG]][]
// CHECK-NEXT:      acc.loop
// CHECK-NEXT:        %[[OWN:.*]] = memref.alloca()
// CHECK-NEXT:        %[[Y:.*]] = memref.load %[[GANG]][]
// CHECK-NEXT:        memref.store %[[Y]], %[[OWN]][]
// CHECK-NEXT:        memref.load %[[OWN]][]
func.func @firstprivate_of_a_gang_and_of_a_loop(%s: memref<i32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %gang = acc.firstprivate varPtr(%s : memref<i32>) recipe(@initial) -> memref<i32>
  acc.parallel firstprivate(%gang : memref<i32>) {
    %own = acc.firstprivate varPtr(%gang : memref<i32>) recipe(@initial) -> memref<i32>
    acc.loop firstprivate(%own : memref<i32>) control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
      %x = memref.load %own[] : memref<i32>
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  return
}

// CHECK-LABEL: @one_reduction_op_on_a_construct_and_its_loop
// CHECK:         acc.parallel {
// CHECK-NEXT:      %[[GANG:.*]] = acc.reduction_init %arg0 <add>
// CHECK:           } {acc.par_dims = #acc<par_dims[block_x]>, acc.var_name = #acc.var_name<"s">}
// CHECK-NEXT:      %[[LOOP:.*]] = acc.reduction_init %[[GANG]] <add>
// CHECK:           acc.loop
// CHECK-NEXT:        memref.store %arg1, %[[LOOP]][]
// CHECK:           acc.reduction_combine_region %[[LOOP]] into %[[GANG]]
// CHECK:           acc.reduction_combine_region %[[GANG]] into %arg0
// CHECK-NEXT:        memref.load %arg0[]
// CHECK-NEXT:        memref.load %[[GANG]][]
// CHECK-NEXT:        %[[SUM:.*]] = arith.addi
// CHECK-NEXT:        memref.store %[[SUM]], %arg0[]
func.func @one_reduction_op_on_a_construct_and_its_loop(%s: memref<i32>, %x: i32, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = acc.reduction varPtr(%s : memref<i32>) recipe(@sum) -> memref<i32> {name = "s"}
  acc.parallel reduction(%r : memref<i32>) {
    acc.loop reduction(%r : memref<i32>) control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
      memref.store %x, %r[] : memref<i32>
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  return
}

// CHECK-LABEL: @body_left_on_the_shared_variable
// CHECK:         %[[D:.*]] = acc.copyin
// CHECK:         %[[R:.*]] = acc.reduction_init %[[D]] <add>
// CHECK:         acc.loop
// CHECK-NEXT:      memref.store %arg1, %[[R]][]
// CHECK:         acc.reduction_combine_region %[[R]] into %[[D]]
// CHECK:         }
// CHECK-NEXT:    memref.load %[[D]][]
func.func @body_left_on_the_shared_variable(%s: memref<i32>, %x: i32, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %d = acc.copyin varPtr(%s : memref<i32>) -> memref<i32>
  acc.serial dataOperands(%d : memref<i32>) {
    %r = acc.reduction varPtr(%d : memref<i32>) recipe(@sum) -> memref<i32>
    acc.loop reduction(%r : memref<i32>) control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
      memref.store %x, %d[] : memref<i32>
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    %y = memref.load %d[] : memref<i32>
    acc.yield
  }
  return
}

func.func private @triple(index, index, index)
func.func private @extent(index)

acc.firstprivate.recipe @sections : memref<8xf32> init {
^bb0(%original: memref<8xf32>, %bounds: !acc.data_bounds_ty):
  %extent = acc.get_extent %bounds : (!acc.data_bounds_ty) -> index
  func.call @extent(%extent) : (index) -> ()
  cf.br ^allocate
^allocate:
  %copy = memref.alloca() : memref<8xf32>
  acc.yield %copy : memref<8xf32>
} copy {
^bb0(%original: memref<8xf32>, %copy: memref<8xf32>, %first: index, %last: index, %stride: index):
  func.call @triple(%first, %last, %stride) : (index, index, index) -> ()
  acc.terminator
}

// CHECK-LABEL: @bounds_as_one_value_or_three
// CHECK:         acc.firstprivate_map varPtr(%arg0 : memref<8xf32>) bounds(
// CHECK:         %[[P:.*]] = scf.execute_region
// CHECK:           call @extent(%c3{{.*}})
// CHECK:         call @triple(%c2{{.*}}, %c4{{.*}}, %c1{{.*}})
// CHECK:         memref.load %[[P]][
func.func @bounds_as_one_value_or_three(%a: memref<8xf32>) {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : i32
  %b = acc.bounds lowerbound(%c2 : index) extent(%c3 : i32)
  %p = acc.firstprivate varPtr(%a : memref<8xf32>) bounds(%b) recipe(@sections) -> memref<8xf32>
  acc.serial firstprivate(%p : memref<8xf32>) {
    %x = memref.load %p[%c2] : memref<8xf32>
    acc.yield
  }
  return
}

// CHECK-LABEL: @cache_is_its_variable
// CHECK:         acc.loop control(
// CHECK-NEXT:      memref.load %arg0[
func.func @cache_is_its_variable(%a: memref<8xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  acc.loop control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
    %b = acc.bounds lowerbound(%i : index) extent(%c1 : index)
    %near = acc.cache varPtr(%a : memref<8xf32>) bounds(%b) -> memref<8xf32>
    %x = memref.load %near[%i] : memref<8xf32>
    acc.yield
  } attributes {independent = [#acc.device_type<none>]}
  return
}

// CHECK-LABEL: @empty_construct
// CHECK:         acc.kernels {
// CHECK:           memref.dealloc
// CHECK-NEXT:      acc.terminator
func.func @empty_construct(%w: memref<?xf32>) {
  %p = acc.private varPtr(%w : memref<?xf32>) recipe(@row) -> memref<?xf32>
  acc.kernels private(%p : memref<?xf32>) {
  }
  return
}
