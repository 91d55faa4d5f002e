// a = b + s * c, repeated with the data on the device.
func.func @triad(%a: memref<?xf64>, %b: memref<?xf64>, %c: memref<?xf64>, %s: f64, %repeats: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %a, %c0 : memref<?xf64>
  %d_a = acc.create varPtr(%a : memref<?xf64>) -> memref<?xf64> {dataClause = #acc<data_clause acc_copyout>}
  %d_b = acc.copyin varPtr(%b : memref<?xf64>) -> memref<?xf64>
  %d_c = acc.copyin varPtr(%c : memref<?xf64>) -> memref<?xf64>
  acc.data dataOperands(%d_a, %d_b, %d_c : memref<?xf64>, memref<?xf64>, memref<?xf64>) {
    scf.for %repeat = %c0 to %repeats step %c1 {
      acc.parallel combined(loop) {
        acc.loop combined(parallel) control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
          %x = memref.load %b[%i] : memref<?xf64>
          %y = memref.load %c[%i] : memref<?xf64>
          %scaled = arith.mulf %s, %y : f64
          %sum = arith.addf %x, %scaled : f64
          memref.store %sum, %a[%i] : memref<?xf64>
          acc.yield
        } attributes {independent = [#acc.device_type<none>]}
        acc.yield
      }
    }
    acc.terminator
  }
  acc.copyout accPtr(%d_a : memref<?xf64>) to varPtr(%a : memref<?xf64>)
  acc.delete accPtr(%d_b : memref<?xf64>) {dataClause = #acc<data_clause acc_copyin>}
  acc.delete accPtr(%d_c : memref<?xf64>) {dataClause = #acc<data_clause acc_copyin>}
  return
}
