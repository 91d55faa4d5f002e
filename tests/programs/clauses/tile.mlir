// A tiled nest visits each point once, whether or not the tiles fit.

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

func.func private @visit(%rows: index, %columns: index) {
  %c-1 = arith.constant -1 : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c7 = arith.constant 7 : index
  %c8 = arith.constant 8 : index
  %k-1 = arith.constant -1 : i32
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %k10 = arith.constant 10 : i32
  %k100 = arith.constant 100 : i32
  %k111 = arith.constant 111 : i32
  %n = arith.muli %rows, %columns : index
  %a = func.call @filled(%n, %k0) : (index, i32) -> memref<?xi32>
  %count = memref.alloca() : memref<i32>
  memref.store %k0, %count[] : memref<i32>
  acc.parallel {
    %r = acc.reduction varPtr(%count : memref<i32>) recipe(@sum) -> memref<i32>
    acc.loop gang vector tile({%c8 : index, %c4 : index}) reduction(%r : memref<i32>) control(%i : index, %j : index) = (%c0, %c0 : index, index) to (%rows, %columns : index, index) step (%c1, %c1 : index, index) {
      %row = arith.muli %i, %columns : index
      %at = arith.addi %row, %j : index
      %old = memref.load %a[%at] : memref<?xi32>
      %new = arith.addi %old, %k1 : i32
      memref.store %new, %a[%at] : memref<?xi32>
      %old_count = memref.load %r[] : memref<i32>
      %new_count = arith.addi %old_count, %k1 : i32
      memref.store %new_count, %r[] : memref<i32>
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  // The sizes are `*` and one known only at run time, and the inner loop is a plain one.
  acc.parallel {
    acc.loop tile({%k-1 : i32, %rows : index}) control(%i : index) = (%c0 : index) to (%rows : index) step (%c1 : index) {
      scf.for %j = %c0 to %columns step %c1 {
        %row = arith.muli %i, %columns : index
        %at = arith.addi %row, %j : index
        %old = memref.load %a[%at] : memref<?xi32>
        %new = arith.addi %old, %k10 : i32
        memref.store %new, %a[%at] : memref<?xi32>
      }
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  // Downwards, to a bound that is included.
  %last = arith.subi %n, %c1 : index
  acc.parallel {
    acc.loop gang worker tile({%c7 : index}) control(%at : index) = (%last : index) to (%c0 : index) step (%c-1 : index) {
      %old = memref.load %a[%at] : memref<?xi32>
      %new = arith.addi %old, %k100 : i32
      memref.store %new, %a[%at] : memref<?xi32>
      acc.yield
    } attributes {inclusiveUpperbound = array<i1: true>, independent = [#acc.device_type<none>]}
    acc.yield
  }
  %size = arith.index_cast %n : index to i32
  func.call @expect(%a, %c0, %n, %k111) : (memref<?xi32>, index, index, i32) -> ()
  func.call @expect_scalar(%count, %size) : (memref<i32>, i32) -> ()
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %c8 = arith.constant 8 : index
  %c16 = arith.constant 16 : index
  %c37 = arith.constant 37 : index
  %c53 = arith.constant 53 : index
  func.call @visit(%c0, %c5) : (index, index) -> ()
  func.call @visit(%c5, %c0) : (index, index) -> ()
  func.call @visit(%c1, %c1) : (index, index) -> ()
  func.call @visit(%c8, %c16) : (index, index) -> ()
  func.call @visit(%c37, %c53) : (index, index) -> ()
  return
}
