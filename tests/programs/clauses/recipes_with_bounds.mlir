// Private copies and reductions of a section touch that section alone.

acc.reduction.recipe @sum_of_section : memref<?xi32> reduction_operator <add> init {
^bb0(%original: memref<?xi32>, %first: index, %last: index, %stride: index):
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : index
  %end = arith.addi %last, %one : index
  %copy = memref.alloc(%end) : memref<?xi32>
  scf.for %i = %first to %end step %stride {
    memref.store %zero, %copy[%i] : memref<?xi32>
  }
  acc.yield %copy : memref<?xi32>
} combiner {
^bb0(%total: memref<?xi32>, %part: memref<?xi32>, %first: index, %last: index, %stride: index):
  %one = arith.constant 1 : index
  %end = arith.addi %last, %one : index
  scf.for %i = %first to %end step %stride {
    %x = memref.load %total[%i] : memref<?xi32>
    %y = memref.load %part[%i] : memref<?xi32>
    %z = arith.addi %x, %y : i32
    memref.store %z, %total[%i] : memref<?xi32>
  }
  acc.yield %total : memref<?xi32>
} destroy {
^bb0(%original: memref<?xi32>, %copy: memref<?xi32>):
  memref.dealloc %copy : memref<?xi32>
  acc.terminator
}

acc.firstprivate.recipe @copy_of_section : memref<?xi32> init {
^bb0(%original: memref<?xi32>, %bounds: !acc.data_bounds_ty):
  %first = acc.get_lowerbound %bounds : (!acc.data_bounds_ty) -> index
  %extent = acc.get_extent %bounds : (!acc.data_bounds_ty) -> index
  %end = arith.addi %first, %extent : index
  %copy = memref.alloca(%end) : memref<?xi32>
  acc.yield %copy : memref<?xi32>
} copy {
^bb0(%original: memref<?xi32>, %copy: memref<?xi32>, %bounds: !acc.data_bounds_ty):
  %one = arith.constant 1 : index
  %first = acc.get_lowerbound %bounds : (!acc.data_bounds_ty) -> index
  %last = acc.get_upperbound %bounds : (!acc.data_bounds_ty) -> index
  %end = arith.addi %last, %one : index
  scf.for %i = %first to %end step %one {
    %x = memref.load %original[%i] : memref<?xi32>
    memref.store %x, %copy[%i] : memref<?xi32>
  }
  acc.terminator
}

// Its combiner answers with a new variable, and leaves both of its arguments as they were.
acc.reduction.recipe @sum_into_another : memref<i32> reduction_operator <add> init {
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
  %result = memref.alloca() : memref<i32>
  memref.store %z, %result[] : memref<i32>
  acc.yield %result : memref<i32>
}

func.func private @filled(%n: index, %value: i32) -> memref<?xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc(%n) : memref<?xi32>
  scf.for %i = %c0 to %n step %c1 {
    memref.store %value, %a[%i] : memref<?xi32>
  }
  return %a : memref<?xi32>
}

func.func private @expect(%a: memref<?xi32>, %from: index, %to: index, %wanted: i32) {
  %c1 = arith.constant 1 : index
  scf.for %i = %from to %to step %c1 {
    %found = memref.load %a[%i] : memref<?xi32>
    %same = arith.cmpi eq, %found, %wanted : i32
    cf.assert %same, "an element is wrong"
  }
  return
}

func.func private @expect_scalar(%s: memref<i32>, %wanted: i32) {
  %found = memref.load %s[] : memref<i32>
  %same = arith.cmpi eq, %found, %wanted : i32
  cf.assert %same, "a scalar is wrong"
  return
}

func.func private @histogram(%first: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c5 = arith.constant 5 : index
  %c8 = arith.constant 8 : index
  %c10 = arith.constant 10 : index
  %c1000 = arith.constant 1000 : index
  %k1 = arith.constant 1 : i32
  %k7 = arith.constant 7 : i32
  %k207 = arith.constant 207 : i32
  %bins = func.call @filled(%c10, %k7) : (index, i32) -> memref<?xi32>
  acc.parallel {
    %b = acc.bounds lowerbound(%first : index) extent(%c5 : index)
    %r = acc.reduction varPtr(%bins : memref<?xi32>) bounds(%b) recipe(@sum_of_section) -> memref<?xi32>
    acc.loop gang vector reduction(%r : memref<?xi32>) control(%i : index) = (%c0 : index) to (%c1000 : index) step (%c1 : index) {
      %bin = arith.remui %i, %c5 : index
      %at = arith.addi %first, %bin : index
      %old = memref.load %r[%at] : memref<?xi32>
      %new = arith.addi %old, %k1 : i32
      memref.store %new, %r[%at] : memref<?xi32>
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  func.call @expect(%bins, %c0, %c3, %k7) : (memref<?xi32>, index, index, i32) -> ()
  func.call @expect(%bins, %c3, %c8, %k207) : (memref<?xi32>, index, index, i32) -> ()
  func.call @expect(%bins, %c8, %c10, %k7) : (memref<?xi32>, index, index, i32) -> ()
  return
}

// Each of three gangs adds 1 to its own copy of element 4, which starts at 10.
func.func private @own_copy_of_a_section() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %c8 = arith.constant 8 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %k10 = arith.constant 10 : i32
  %k100 = arith.constant 100 : i32
  %k133 = arith.constant 133 : i32
  %a = func.call @filled(%c8, %k10) : (index, i32) -> memref<?xi32>
  %total = memref.alloca() : memref<i32>
  memref.store %k100, %total[] : memref<i32>
  %b = acc.bounds lowerbound(%c2 : index) upperbound(%c5 : index)
  %p = acc.firstprivate varPtr(%a : memref<?xi32>) bounds(%b) recipe(@copy_of_section) -> memref<?xi32>
  %r = acc.reduction varPtr(%total : memref<i32>) recipe(@sum_into_another) -> memref<i32>
  acc.parallel firstprivate(%p : memref<?xi32>) num_gangs({%k3 : i32}) reduction(%r : memref<i32>) {
    %old = memref.load %p[%c4] : memref<?xi32>
    %new = arith.addi %old, %k1 : i32
    memref.store %new, %p[%c4] : memref<?xi32>
    %old_total = memref.load %r[] : memref<i32>
    %new_total = arith.addi %old_total, %new : i32
    memref.store %new_total, %r[] : memref<i32>
    acc.yield
  }
  func.call @expect(%a, %c0, %c8, %k10) : (memref<?xi32>, index, index, i32) -> ()
  func.call @expect_scalar(%total, %k133) : (memref<i32>, i32) -> ()
  return
}

func.func @main() {
  %c3 = arith.constant 3 : index
  func.call @histogram(%c3) : (index) -> ()
  func.call @own_copy_of_a_section() : () -> ()
  return
}
