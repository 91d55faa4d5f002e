// `declare copy(a)` in a function with two returns. Each kernel adds i to a[i], and the two calls
// run three kernels in all.

func.func private @add(%a: memref<9xindex>, %again: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %device = acc.copyin varPtr(%a : memref<9xindex>) -> memref<9xindex> {dataClause = #acc<data_clause acc_copy>}
  %token = acc.declare_enter dataOperands(%device : memref<9xindex>)
  acc.parallel {
    acc.loop control(%i : index) = (%c0 : index) to (%c9 : index) step (%c1 : index) {
      %0 = memref.load %a[%i] : memref<9xindex>
      %1 = arith.addi %0, %i : index
      memref.store %1, %a[%i] : memref<9xindex>
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  cf.cond_br %again, ^more, ^done
^done:
  acc.declare_exit token(%token) dataOperands(%device : memref<9xindex>)
  acc.copyout accPtr(%device : memref<9xindex>) to varPtr(%a : memref<9xindex>) {dataClause = #acc<data_clause acc_copy>}
  return
^more:
  acc.parallel {
    acc.loop control(%i : index) = (%c0 : index) to (%c9 : index) step (%c1 : index) {
      %0 = memref.load %a[%i] : memref<9xindex>
      %1 = arith.addi %0, %i : index
      memref.store %1, %a[%i] : memref<9xindex>
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  acc.declare_exit token(%token) dataOperands(%device : memref<9xindex>)
  acc.copyout accPtr(%device : memref<9xindex>) to varPtr(%a : memref<9xindex>) {dataClause = #acc<data_clause acc_copy>}
  return
}

memref.global "private" @numbers : memref<9xindex> = dense<0>

func.func private @expect(%found: index, %wanted: index) {
  %same = arith.cmpi eq, %found, %wanted : index
  cf.assert %same, "wrong value"
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c9 = arith.constant 9 : index
  %true = arith.constant true
  %false = arith.constant false
  %a = memref.get_global @numbers : memref<9xindex>
  call @add(%a, %false) : (memref<9xindex>, i1) -> ()
  call @add(%a, %true) : (memref<9xindex>, i1) -> ()
  scf.for %i = %c0 to %c9 step %c1 {
    %found = memref.load %a[%i] : memref<9xindex>
    %wanted = arith.muli %i, %c3 : index
    func.call @expect(%found, %wanted) : (index, index) -> ()
  }
  return
}
