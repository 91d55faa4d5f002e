// A recursive routine, which starts from a global variable and has no directive of its own.
// From 2 and 1, the recurrence gives the Lucas numbers.

memref.global "private" @start : memref<2xindex> = dense<[0, 1]>
memref.global "private" constant @lucas : memref<13xindex>
    = dense<[2, 1, 3, 4, 7, 11, 18, 29, 47, 76, 123, 199, 322]>

func.func private @term(%n: index) -> index {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %small = arith.cmpi slt, %n, %c2 : index
  cf.cond_br %small, ^given, ^sum
^given:
  %start = memref.get_global @start : memref<2xindex>
  %0 = memref.load %start[%n] : memref<2xindex>
  return %0 : index
^sum:
  %last = arith.subi %n, %c1 : index
  %earlier = arith.subi %n, %c2 : index
  %x = call @term(%last) : (index) -> index
  %y = call @term(%earlier) : (index) -> index
  %1 = arith.addi %x, %y : index
  return %1 : index
}

func.func private @expect(%found: index, %wanted: index) {
  %same = arith.cmpi eq, %found, %wanted : index
  cf.assert %same, "wrong value"
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c13 = arith.constant 13 : index
  %start = memref.get_global @start : memref<2xindex>
  memref.store %c2, %start[%c0] : memref<2xindex>
  %a = memref.alloca() : memref<13xindex>
  acc.parallel {
    acc.loop gang vector control(%i : index) = (%c0 : index) to (%c13 : index) step (%c1 : index) {
      %0 = func.call @term(%i) : (index) -> index
      memref.store %0, %a[%i] : memref<13xindex>
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  %lucas = memref.get_global @lucas : memref<13xindex>
  scf.for %i = %c0 to %c13 step %c1 {
    %found = memref.load %a[%i] : memref<13xindex>
    %wanted = memref.load %lucas[%i] : memref<13xindex>
    func.call @expect(%found, %wanted) : (index, index) -> ()
  }
  return
}
