// Steady heat flow in a plate, by Jacobi's method: each inner point becomes the mean of its four
// neighbours until no point changes by more than the tolerance. heat_mlir.py runs it.

acc.reduction.recipe @max : memref<f64> reduction_operator <max> init {
^bb0(%variable: memref<f64>):
  %copy = memref.alloca() : memref<f64>
  %least = arith.constant 0xFFF0000000000000 : f64
  memref.store %least, %copy[] : memref<f64>
  acc.yield %copy : memref<f64>
} combiner {
^bb0(%variable: memref<f64>, %copy: memref<f64>):
  %x = memref.load %variable[] : memref<f64>
  %y = memref.load %copy[] : memref<f64>
  %greater = arith.maxnumf %x, %y : f64
  memref.store %greater, %variable[] : memref<f64>
  acc.yield %variable : memref<f64>
}

// One step from %old to %new, which are on the device already. Gives the greatest change.
func.func @relax(%old: memref<?x?xf64>, %new: memref<?x?xf64>) -> f64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f64
  %quarter = arith.constant 0.25 : f64
  %rows = memref.dim %old, %c0 : memref<?x?xf64>
  %columns = memref.dim %old, %c1 : memref<?x?xf64>
  %last_row = arith.subi %rows, %c1 : index
  %last_column = arith.subi %columns, %c1 : index
  %change = memref.alloca() : memref<f64>
  memref.store %zero, %change[] : memref<f64>

  %greatest = acc.reduction varPtr(%change : memref<f64>) recipe(@max) -> memref<f64> {name = "change"}
  acc.parallel reduction(%greatest : memref<f64>) {
    acc.loop control(%i : index) = (%c1 : index) to (%last_row : index) step (%c1 : index) {
      %above = arith.subi %i, %c1 : index
      %below = arith.addi %i, %c1 : index
      acc.loop control(%j : index) = (%c1 : index) to (%last_column : index) step (%c1 : index) {
        %left = arith.subi %j, %c1 : index
        %right = arith.addi %j, %c1 : index
        %n = memref.load %old[%above, %j] : memref<?x?xf64>
        %s = memref.load %old[%below, %j] : memref<?x?xf64>
        %w = memref.load %old[%i, %left] : memref<?x?xf64>
        %e = memref.load %old[%i, %right] : memref<?x?xf64>
        %ns = arith.addf %n, %s : f64
        %nsw = arith.addf %ns, %w : f64
        %nswe = arith.addf %nsw, %e : f64
        %mean = arith.mulf %nswe, %quarter : f64
        memref.store %mean, %new[%i, %j] : memref<?x?xf64>

        %before = memref.load %old[%i, %j] : memref<?x?xf64>
        %difference = arith.subf %mean, %before : f64
        %size = math.absf %difference : f64
        %so_far = memref.load %greatest[] : memref<f64>
        %greater = arith.maxnumf %so_far, %size : f64
        memref.store %greater, %greatest[] : memref<f64>
        acc.yield
      } attributes {independent = [#acc.device_type<none>]}
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  %result = memref.load %change[] : memref<f64>
  return %result : f64
}

// Relaxes %plate in place; %spare starts with the same edges. Gives the steps and the last change.
func.func @solve(%plate: memref<?x?xf64>, %spare: memref<?x?xf64>, %tolerance: f64) -> (i64, f64) {
  %none = arith.constant 0 : i64
  %two = arith.constant 2 : i64
  %steps = memref.alloca() : memref<i64>
  %change = memref.alloca() : memref<f64>

  %d_plate = acc.copyin varPtr(%plate : memref<?x?xf64>) -> memref<?x?xf64> {dataClause = #acc<data_clause acc_copy>, name = "plate"}
  %d_spare = acc.copyin varPtr(%spare : memref<?x?xf64>) -> memref<?x?xf64> {name = "spare"}
  acc.data dataOperands(%d_plate, %d_spare : memref<?x?xf64>, memref<?x?xf64>) {
    %total = scf.while (%done = %none) : (i64) -> i64 {
      func.call @relax(%plate, %spare) : (memref<?x?xf64>, memref<?x?xf64>) -> f64
      %last = func.call @relax(%spare, %plate) : (memref<?x?xf64>, memref<?x?xf64>) -> f64
      memref.store %last, %change[] : memref<f64>
      %next = arith.addi %done, %two : i64
      %unsettled = arith.cmpf ogt, %last, %tolerance : f64
      scf.condition(%unsettled) %next : i64
    } do {
    ^bb0(%done: i64):
      scf.yield %done : i64
    }
    memref.store %total, %steps[] : memref<i64>
    acc.terminator
  }
  acc.copyout accPtr(%d_plate : memref<?x?xf64>) to varPtr(%plate : memref<?x?xf64>) {dataClause = #acc<data_clause acc_copy>, name = "plate"}
  acc.delete accPtr(%d_spare : memref<?x?xf64>) {dataClause = #acc<data_clause acc_copyin>, name = "spare"}

  %count = memref.load %steps[] : memref<i64>
  %result = memref.load %change[] : memref<f64>
  return %count, %result : i64, f64
}
