// `if` and `self` choose where a construct runs, and never what it computes.

acc.firstprivate.recipe @initial : memref<i32> init {
^bb0(%original: memref<i32>):
  %copy = memref.alloca() : memref<i32>
  acc.yield %copy : memref<i32>
} copy {
^bb0(%original: memref<i32>, %copy: memref<i32>):
  memref.copy %original, %copy : memref<i32> to memref<i32>
  acc.terminator
}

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

// Adds 5 to each element and their number to the total. The step changes only in its copies.
func.func private @bump(%a: memref<?xi32>, %total: memref<i32>, %if: i1, %self: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c100 = arith.constant 100 : index
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %k3 = arith.constant 3 : i32
  %step = memref.alloca() : memref<i32>
  memref.store %k2, %step[] : memref<i32>
  %d = acc.copyin varPtr(%a : memref<?xi32>) -> memref<?xi32> {dataClause = #acc<data_clause acc_copy>}
  %own = acc.firstprivate varPtr(%step : memref<i32>) recipe(@initial) -> memref<i32>
  acc.parallel dataOperands(%d : memref<?xi32>) firstprivate(%own : memref<i32>) self(%self) if(%if) {
    %old_step = memref.load %step[] : memref<i32>
    %new_step = arith.addi %old_step, %k3 : i32
    memref.store %new_step, %step[] : memref<i32>
    %r = acc.reduction varPtr(%total : memref<i32>) recipe(@sum) -> memref<i32>
    acc.loop gang vector reduction(%r : memref<i32>) control(%i : index) = (%c0 : index) to (%c100 : index) step (%c1 : index) {
      %by = memref.load %step[] : memref<i32>
      %old = memref.load %d[%i] : memref<?xi32>
      %new = arith.addi %old, %by : i32
      memref.store %new, %d[%i] : memref<?xi32>
      %old_total = memref.load %r[] : memref<i32>
      %new_total = arith.addi %old_total, %k1 : i32
      memref.store %new_total, %r[] : memref<i32>
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  acc.copyout accPtr(%d : memref<?xi32>) to varPtr(%a : memref<?xi32>) {dataClause = #acc<data_clause acc_copy>}
  func.call @expect_scalar(%step, %k2) : (memref<i32>, i32) -> ()
  return
}

// The host takes its turn on the queue: (1 + 1) * 3, and not 1 * 3 + 1.
func.func private @follows_its_queue(%if: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c50000 = arith.constant 50000 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %k6 = arith.constant 6 : i32
  %a = func.call @filled(%c50000, %k1) : (index, i32) -> memref<?xi32>
  acc.parallel async(%k1 : i32) {
    acc.loop gang control(%i : index) = (%c0 : index) to (%c50000 : index) step (%c1 : index) {
      %old = memref.load %a[%i] : memref<?xi32>
      %new = arith.addi %old, %k1 : i32
      memref.store %new, %a[%i] : memref<?xi32>
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  acc.kernels async(%k1 : i32) if(%if) {
    scf.for %i = %c0 to %c50000 step %c1 {
      %old = memref.load %a[%i] : memref<?xi32>
      %new = arith.muli %old, %k3 : i32
      memref.store %new, %a[%i] : memref<?xi32>
    }
    acc.terminator
  }
  acc.wait
  func.call @expect(%a, %c0, %c50000, %k6) : (memref<?xi32>, index, index, i32) -> ()
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c100 = arith.constant 100 : index
  %k0 = arith.constant 0 : i32
  %k7 = arith.constant 7 : i32
  %k20 = arith.constant 20 : i32
  %k407 = arith.constant 407 : i32
  %true = arith.constant true
  %false = arith.constant false
  %a = func.call @filled(%c100, %k0) : (index, i32) -> memref<?xi32>
  %total = memref.alloca() : memref<i32>
  memref.store %k7, %total[] : memref<i32>
  func.call @bump(%a, %total, %true, %false) : (memref<?xi32>, memref<i32>, i1, i1) -> ()
  func.call @bump(%a, %total, %true, %true) : (memref<?xi32>, memref<i32>, i1, i1) -> ()
  func.call @bump(%a, %total, %false, %false) : (memref<?xi32>, memref<i32>, i1, i1) -> ()
  func.call @bump(%a, %total, %false, %true) : (memref<?xi32>, memref<i32>, i1, i1) -> ()
  func.call @expect(%a, %c0, %c100, %k20) : (memref<?xi32>, index, index, i32) -> ()
  func.call @expect_scalar(%total, %k407) : (memref<i32>, i32) -> ()
  func.call @follows_its_queue(%true) : (i1) -> ()
  func.call @follows_its_queue(%false) : (i1) -> ()
  return
}
