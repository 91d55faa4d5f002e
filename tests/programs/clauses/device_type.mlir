// Clauses for the running device replace the default ones; those for others are not seen.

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

func.func @main() {
  %c1 = arith.constant 1 : index
  %c4999 = arith.constant 4999 : index
  %c5000 = arith.constant 5000 : index
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %k3 = arith.constant 3 : i32
  %k4 = arith.constant 4 : i32
  %k5 = arith.constant 5 : i32
  %k9 = arith.constant 9 : i32
  %k32 = arith.constant 32 : i32
  %k4999 = arith.constant 4999 : i32
  // Each gang counts itself. `*` is every device but the one that is named.
  %gangs = memref.alloca() : memref<i32>
  memref.store %k0, %gangs[] : memref<i32>
  %r = acc.reduction varPtr(%gangs : memref<i32>) recipe(@sum) -> memref<i32>
  acc.parallel num_gangs({%k2 : i32}, {%k3 : i32} [#acc.device_type<radeon>], {%k5 : i32} [#acc.device_type<star>]) reduction(%r : memref<i32>) {
    %old = memref.load %r[] : memref<i32>
    %new = arith.addi %old, %k1 : i32
    memref.store %new, %r[] : memref<i32>
    acc.yield
  }
  func.call @expect_scalar(%gangs, %k5) : (memref<i32>, i32) -> ()

  // A default clause stays when the device has only clauses of other names.
  %again = acc.reduction varPtr(%gangs : memref<i32>) recipe(@sum) -> memref<i32>
  acc.parallel num_gangs({%k4 : i32}) vector_length(%k32 : i32 [#acc.device_type<star>]) reduction(%again : memref<i32>) {
    %old = memref.load %again[] : memref<i32>
    %new = arith.addi %old, %k1 : i32
    memref.store %new, %again[] : memref<i32>
    acc.yield
  }
  func.call @expect_scalar(%gangs, %k9) : (memref<i32>, i32) -> ()

  // Each element needs the one before it, so this is right only as `seq`.
  %a = func.call @filled(%c5000, %k0) : (index, i32) -> memref<?xi32>
  acc.parallel {
    acc.loop gang vector control(%i : index) = (%c1 : index) to (%c5000 : index) step (%c1 : index) {
      %before = arith.subi %i, %c1 : index
      %old = memref.load %a[%before] : memref<?xi32>
      %new = arith.addi %old, %k1 : i32
      memref.store %new, %a[%i] : memref<?xi32>
      acc.yield
    } attributes {independent = [#acc.device_type<none>], seq = [#acc.device_type<host>, #acc.device_type<multicore>, #acc.device_type<nvidia>]}
    acc.yield
  }
  func.call @expect(%a, %c4999, %c5000, %k4999) : (memref<?xi32>, index, index, i32) -> ()
  return
}
