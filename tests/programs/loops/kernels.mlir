// A kernels construct gives the serial result, however it is divided into launches.

func.func private @zeros(%n: index) -> memref<?xindex> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc(%n) : memref<?xindex>
  scf.for %i = %c0 to %n step %c1 {
    memref.store %c0, %a[%i] : memref<?xindex>
  }
  return %a : memref<?xindex>
}

func.func private @print_sum(%a: memref<?xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %a, %c0 : memref<?xindex>
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%s = %c0) -> index {
    %x = memref.load %a[%i] : memref<?xindex>
    %t = arith.addi %s, %x : index
    scf.yield %t : index
  }
  vector.print %sum : index
  return
}

// CHECK: {{^}}499500{{$}}
func.func private @a_recurrence_runs_in_order() {
  %c1 = arith.constant 1 : index
  %c1000 = arith.constant 1000 : index
  %a = func.call @zeros(%c1000) : (index) -> memref<?xindex>
  acc.kernels {
    acc.loop control(%i : index) = (%c1 : index) to (%c1000 : index) step (%c1 : index) {
      %before = arith.subi %i, %c1 : index
      %x = memref.load %a[%before] : memref<?xindex>
      %y = arith.addi %x, %c1 : index
      memref.store %y, %a[%i] : memref<?xindex>
      acc.yield
    }
    acc.terminator
  }
  func.call @print_sum(%a) : (memref<?xindex>) -> ()
  return
}

// a[i] = i; the total is 4950; each element gains the total and the old a[99].
// CHECK-NEXT: {{^}}509850{{$}}
func.func private @values_cross_launches_on_a_queue() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c99 = arith.constant 99 : index
  %c100 = arith.constant 100 : index
  %a = func.call @zeros(%c100) : (index) -> memref<?xindex>
  acc.kernels async(%c2 : index) {
    scf.for %i = %c0 to %c100 step %c1 {
      memref.store %i, %a[%i] : memref<?xindex>
    }
    %total = scf.for %i = %c0 to %c100 step %c1 iter_args(%s = %c0) -> index {
      %x = memref.load %a[%i] : memref<?xindex>
      %t = arith.addi %s, %x : index
      scf.yield %t : index
    }
    %last = memref.load %a[%c99] : memref<?xindex>
    %gain = arith.addi %total, %last : index
    scf.for %i = %c0 to %c100 step %c1 {
      %x = memref.load %a[%i] : memref<?xindex>
      %y = arith.addi %x, %gain : index
      memref.store %y, %a[%i] : memref<?xindex>
    }
    acc.terminator
  }
  acc.wait
  func.call @print_sum(%a) : (memref<?xindex>) -> ()
  return
}

// Each step moves `a` one place on, through `b`, and adds one: a[i] becomes min(i, steps).
func.func private @shift(%a: memref<?xindex>, %b: memref<?xindex>, %steps: index, %on_device: memref<index>, %if: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %n = memref.dim %a, %c0 : memref<?xindex>
  %in = acc.copyin varPtr(%a : memref<?xindex>) -> memref<?xindex> {dataClause = #acc<data_clause acc_copy>}
  acc.kernels dataOperands(%in : memref<?xindex>) num_gangs({%c5 : index}) if(%if) {
    scf.for %step = %c0 to %steps step %c1 {
      scf.for %i = %c1 to %n step %c1 {
        %before = arith.subi %i, %c1 : index
        %x = memref.load %a[%before] : memref<?xindex>
        %y = arith.addi %x, %c1 : index
        memref.store %y, %b[%i] : memref<?xindex>
      }
      scf.for %i = %c1 to %n step %c1 {
        %x = memref.load %b[%i] : memref<?xindex>
        memref.store %x, %a[%i] : memref<?xindex>
      }
    }
    %more = memref.load %on_device[] : memref<index>
    scf.for %step = %c0 to %more step %c1 {
      scf.for %i = %c1 to %n step %c1 {
        %before = arith.subi %i, %c1 : index
        %x = memref.load %a[%before] : memref<?xindex>
        %y = arith.addi %x, %c1 : index
        memref.store %y, %b[%i] : memref<?xindex>
      }
      scf.for %i = %c1 to %n step %c1 {
        %x = memref.load %b[%i] : memref<?xindex>
        memref.store %x, %a[%i] : memref<?xindex>
      }
    }
    acc.terminator
  }
  acc.copyout accPtr(%in : memref<?xindex>) to varPtr(%a : memref<?xindex>) {dataClause = #acc<data_clause acc_copy>}
  func.call @print_sum(%a) : (memref<?xindex>) -> ()
  return
}

// Five steps over 300 elements give 10 + 295 * 5. Through itself, one step gives a[i] = i.
// CHECK-NEXT: {{^}}1485{{$}}
// CHECK-NEXT: {{^}}1485{{$}}
// CHECK-NEXT: {{^}}44850{{$}}
func.func private @steps_on_the_host_and_on_the_device() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c300 = arith.constant 300 : index
  %yes = arith.constant true
  %no = arith.constant false
  %a = func.call @zeros(%c300) : (index) -> memref<?xindex>
  %b = func.call @zeros(%c300) : (index) -> memref<?xindex>
  %c = func.call @zeros(%c300) : (index) -> memref<?xindex>
  %d = func.call @zeros(%c300) : (index) -> memref<?xindex>
  %two = memref.alloca() : memref<index>
  memref.store %c2, %two[] : memref<index>
  func.call @shift(%a, %b, %c3, %two, %yes) : (memref<?xindex>, memref<?xindex>, index, memref<index>, i1) -> ()
  func.call @shift(%c, %b, %c3, %two, %no) : (memref<?xindex>, memref<?xindex>, index, memref<index>, i1) -> ()
  func.call @shift(%d, %d, %c1, %two, %yes) : (memref<?xindex>, memref<?xindex>, index, memref<index>, i1) -> ()
  return
}

// Rows of 10 elements, `stride` apart, each element gaining one.
func.func private @rows(%a: memref<?xindex>, %stride: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c10 = arith.constant 10 : index
  %c100 = arith.constant 100 : index
  %c1000 = arith.constant 1000 : index
  %address = memref.extract_aligned_pointer_as_index %a : memref<?xindex> -> index
  %bits = arith.index_cast %address : index to i64
  %p = llvm.inttoptr %bits : i64 to !llvm.ptr
  %one = arith.constant 1 : i64
  %all = acc.bounds extent(%c1000 : index)
  %in = acc.copyin varPtr(%p : !llvm.ptr) varType(i64) bounds(%all) -> !llvm.ptr {dataClause = #acc<data_clause acc_copy>}
  acc.kernels dataOperands(%in : !llvm.ptr) {
    scf.for %i = %c0 to %c100 step %c1 {
      scf.for %j = %c0 to %c10 step %c1 {
        %row = arith.muli %i, %stride : index
        %index = arith.addi %row, %j : index
        %offset = arith.index_cast %index : index to i64
        %element = llvm.getelementptr %p[%offset] : (!llvm.ptr, i64) -> !llvm.ptr, i64
        %x = llvm.load %element : !llvm.ptr -> i64
        %y = arith.addi %x, %one : i64
        llvm.store %y, %element : i64, !llvm.ptr
      }
    }
    acc.terminator
  }
  acc.copyout accPtr(%in : !llvm.ptr) bounds(%all) to varPtr(%p : !llvm.ptr) varType(i64) {dataClause = #acc<data_clause acc_copy>}
  func.call @print_sum(%a) : (memref<?xindex>) -> ()
  return
}

// CHECK-NEXT: {{^}}1000{{$}}
// CHECK-NEXT: {{^}}2000{{$}}
func.func private @rows_that_may_overlap() {
  %c0 = arith.constant 0 : index
  %c10 = arith.constant 10 : index
  %c1000 = arith.constant 1000 : index
  %a = func.call @zeros(%c1000) : (index) -> memref<?xindex>
  func.call @rows(%a, %c10) : (memref<?xindex>, index) -> ()
  func.call @rows(%a, %c0) : (memref<?xindex>, index) -> ()
  return
}

// CHECK-NEXT: {{^}}4{{$}}
func.func private @a_corner_is_copied_back() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c12 = arith.constant 12 : index
  %flat = func.call @zeros(%c12) : (index) -> memref<?xindex>
  %a = memref.reinterpret_cast %flat to offset: [0], sizes: [3, 4], strides: [4, 1] : memref<?xindex> to memref<3x4xindex>
  %corner = memref.subview %a[0, 0] [2, 2] [1, 1] : memref<3x4xindex> to memref<2x2xindex, strided<[4, 1]>>
  %out = acc.create varPtr(%corner : memref<2x2xindex, strided<[4, 1]>>) -> memref<2x2xindex, strided<[4, 1]>> {dataClause = #acc<data_clause acc_copyout>}
  acc.kernels dataOperands(%out : memref<2x2xindex, strided<[4, 1]>>) {
    scf.for %i = %c0 to %c2 step %c1 {
      scf.for %j = %c0 to %c2 step %c1 {
        memref.store %c1, %corner[%i, %j] : memref<2x2xindex, strided<[4, 1]>>
      }
    }
    acc.terminator
  }
  acc.copyout accPtr(%out : memref<2x2xindex, strided<[4, 1]>>) to varPtr(%corner : memref<2x2xindex, strided<[4, 1]>>)
  func.call @print_sum(%flat) : (memref<?xindex>) -> ()
  return
}

// The two scalars are one, so the distance is 1, and the first element spreads to all 1000.
// CHECK-NEXT: {{^}}1000{{$}}
func.func private @spread(%distance: memref<index>, %other: memref<index>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c999 = arith.constant 999 : index
  %c1000 = arith.constant 1000 : index
  %a = func.call @zeros(%c1000) : (index) -> memref<?xindex>
  memref.store %c1, %a[%c0] : memref<?xindex>
  acc.kernels {
    memref.store %c0, %distance[] : memref<index>
    memref.store %c1, %other[] : memref<index>
    scf.for %i = %c0 to %c999 step %c1 {
      %d = memref.load %distance[] : memref<index>
      %j = arith.addi %i, %d : index
      %x = memref.load %a[%i] : memref<?xindex>
      memref.store %x, %a[%j] : memref<?xindex>
    }
    acc.terminator
  }
  func.call @print_sum(%a) : (memref<?xindex>) -> ()
  return
}

func.func @main() {
  func.call @a_recurrence_runs_in_order() : () -> ()
  func.call @values_cross_launches_on_a_queue() : () -> ()
  func.call @steps_on_the_host_and_on_the_device() : () -> ()
  func.call @rows_that_may_overlap() : () -> ()
  func.call @a_corner_is_copied_back() : () -> ()
  %k = memref.alloca() : memref<index>
  func.call @spread(%k, %k) : (memref<index>, memref<index>) -> ()
  return
}
