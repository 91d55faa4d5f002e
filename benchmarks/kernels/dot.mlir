acc.reduction.recipe @add : memref<f64> reduction_operator <add> init {
^bb0(%variable: memref<f64>):
  %copy = memref.alloca() : memref<f64>
  %zero = arith.constant 0.0 : f64
  memref.store %zero, %copy[] : memref<f64>
  acc.yield %copy : memref<f64>
} combiner {
^bb0(%variable: memref<f64>, %copy: memref<f64>):
  %x = memref.load %variable[] : memref<f64>
  %y = memref.load %copy[] : memref<f64>
  %sum = arith.addf %x, %y : f64
  memref.store %sum, %variable[] : memref<f64>
  acc.yield %variable : memref<f64>
}

// The sum of as many dot products of a and b as there are repeats.
func.func @dot(%a: memref<?xf64>, %b: memref<?xf64>, %repeats: index) -> f64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f64
  %n = memref.dim %a, %c0 : memref<?xf64>
  %total = memref.alloca() : memref<f64>
  memref.store %zero, %total[] : memref<f64>
  %d_total = acc.copyin varPtr(%total : memref<f64>) -> memref<f64> {dataClause = #acc<data_clause acc_copy>}
  %d_a = acc.copyin varPtr(%a : memref<?xf64>) -> memref<?xf64>
  %d_b = acc.copyin varPtr(%b : memref<?xf64>) -> memref<?xf64>
  acc.data dataOperands(%d_total, %d_a, %d_b : memref<f64>, memref<?xf64>, memref<?xf64>) {
    scf.for %repeat = %c0 to %repeats step %c1 {
      %sum = acc.reduction varPtr(%total : memref<f64>) recipe(@add) -> memref<f64>
      acc.parallel combined(loop) reduction(%sum : memref<f64>) {
        acc.loop combined(parallel) control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
          %x = memref.load %a[%i] : memref<?xf64>
          %y = memref.load %b[%i] : memref<?xf64>
          %product = arith.mulf %x, %y : f64
          %old = memref.load %sum[] : memref<f64>
          %new = arith.addf %old, %product : f64
          memref.store %new, %sum[] : memref<f64>
          acc.yield
        } attributes {independent = [#acc.device_type<none>]}
        acc.yield
      }
    }
    acc.terminator
  }
  acc.copyout accPtr(%d_total : memref<f64>) to varPtr(%total : memref<f64>) {dataClause = #acc<data_clause acc_copy>}
  acc.delete accPtr(%d_a : memref<?xf64>) {dataClause = #acc<data_clause acc_copyin>}
  acc.delete accPtr(%d_b : memref<?xf64>) {dataClause = #acc<data_clause acc_copyin>}
  %result = memref.load %total[] : memref<f64>
  return %result : f64
}
