module {
  acc.reduction.recipe @max : memref<f64> reduction_operator <max> init {
  ^bb0(%arg0: memref<f64>):
    %alloca = memref.alloca() : memref<f64>
    %cst = arith.constant 0xFFF0000000000000 : f64
    memref.store %cst, %alloca[] : memref<f64>
    acc.yield %alloca : memref<f64>
  } combiner {
  ^bb0(%arg0: memref<f64>, %arg1: memref<f64>):
    %0 = memref.load %arg0[] : memref<f64>
    %1 = memref.load %arg1[] : memref<f64>
    %2 = arith.maxnumf %0, %1 : f64
    memref.store %2, %arg0[] : memref<f64>
    acc.yield %arg0 : memref<f64>
  }
  func.func @relax(%arg0: memref<?x?xf64>, %arg1: memref<?x?xf64>) -> f64 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %cst = arith.constant 0.000000e+00 : f64
    %cst_0 = arith.constant 2.500000e-01 : f64
    %dim = memref.dim %arg0, %c0 : memref<?x?xf64>
    %dim_1 = memref.dim %arg0, %c1 : memref<?x?xf64>
    %0 = arith.subi %dim, %c1 : index
    %1 = arith.subi %dim_1, %c1 : index
    %alloca = memref.alloca() : memref<f64>
    memref.store %cst, %alloca[] : memref<f64>
    %2 = acc.copyin varPtr(%alloca : memref<f64>) -> memref<f64> {dataClause = #acc<data_clause acc_reduction>, implicit = true, name = ""}
    %3 = acc.copyin varPtr(%arg0 : memref<?x?xf64>) -> memref<?x?xf64> {dataClause = #acc<data_clause acc_copy>, implicit = true, name = ""}
    %4 = acc.copyin varPtr(%arg1 : memref<?x?xf64>) -> memref<?x?xf64> {dataClause = #acc<data_clause acc_copy>, implicit = true, name = ""}
    %5 = acc.reduction varPtr(%2 : memref<f64>) recipe(@max) -> memref<f64> {name = "change"}
    acc.parallel dataOperands(%2, %3, %4 : memref<f64>, memref<?x?xf64>, memref<?x?xf64>) reduction(%5 : memref<f64>) {
      %7 = acc.reduction varPtr(%5 : memref<f64>) recipe(@max) -> memref<f64> {implicit = true, name = "change"}
      acc.loop gang reduction(%7 : memref<f64>) control(%arg2 : index) = (%c1 : index) to (%0 : index)  step (%c1 : index) {
        %8 = arith.subi %arg2, %c1 : index
        %9 = arith.addi %arg2, %c1 : index
        %10 = acc.reduction varPtr(%7 : memref<f64>) recipe(@max) -> memref<f64> {implicit = true, name = "change"}
        acc.loop vector reduction(%10 : memref<f64>) control(%arg3 : index) = (%c1 : index) to (%1 : index)  step (%c1 : index) {
          %11 = arith.subi %arg3, %c1 : index
          %12 = arith.addi %arg3, %c1 : index
          %13 = memref.load %3[%8, %arg3] : memref<?x?xf64>
          %14 = memref.load %3[%9, %arg3] : memref<?x?xf64>
          %15 = memref.load %3[%arg2, %11] : memref<?x?xf64>
          %16 = memref.load %3[%arg2, %12] : memref<?x?xf64>
          %17 = arith.addf %13, %14 : f64
          %18 = arith.addf %17, %15 : f64
          %19 = arith.addf %18, %16 : f64
          %20 = arith.mulf %19, %cst_0 : f64
          memref.store %20, %4[%arg2, %arg3] : memref<?x?xf64>
          %21 = memref.load %3[%arg2, %arg3] : memref<?x?xf64>
          %22 = arith.subf %20, %21 : f64
          %23 = math.absf %22 : f64
          %24 = memref.load %10[] : memref<f64>
          %25 = arith.maxnumf %24, %23 : f64
          memref.store %25, %10[] : memref<f64>
          acc.yield
        } attributes {independent = [#acc.device_type<none>]}
        acc.yield
      } attributes {independent = [#acc.device_type<none>]}
      acc.yield
    }
    acc.copyout accPtr(%4 : memref<?x?xf64>) to varPtr(%arg1 : memref<?x?xf64>) {dataClause = #acc<data_clause acc_copy>, implicit = true, name = ""}
    acc.copyout accPtr(%3 : memref<?x?xf64>) to varPtr(%arg0 : memref<?x?xf64>) {dataClause = #acc<data_clause acc_copy>, implicit = true, name = ""}
    acc.copyout accPtr(%2 : memref<f64>) to varPtr(%alloca : memref<f64>) {dataClause = #acc<data_clause acc_copy>, implicit = true, name = ""}
    %6 = memref.load %alloca[] : memref<f64>
    return %6 : f64
  }
  func.func @solve(%arg0: memref<?x?xf64>, %arg1: memref<?x?xf64>, %arg2: f64) -> (i64, f64) {
    %c0_i64 = arith.constant 0 : i64
    %c2_i64 = arith.constant 2 : i64
    %alloca = memref.alloca() : memref<i64>
    %alloca_0 = memref.alloca() : memref<f64>
    %0 = acc.copyin varPtr(%arg0 : memref<?x?xf64>) -> memref<?x?xf64> {dataClause = #acc<data_clause acc_copy>, name = "plate"}
    %1 = acc.copyin varPtr(%arg1 : memref<?x?xf64>) -> memref<?x?xf64> {name = "spare"}
    acc.data dataOperands(%0, %1 : memref<?x?xf64>, memref<?x?xf64>) {
      %4 = scf.while (%arg3 = %c0_i64) : (i64) -> i64 {
        %5 = func.call @relax(%arg0, %arg1) : (memref<?x?xf64>, memref<?x?xf64>) -> f64
        %6 = func.call @relax(%arg1, %arg0) : (memref<?x?xf64>, memref<?x?xf64>) -> f64
        memref.store %6, %alloca_0[] : memref<f64>
        %7 = arith.addi %arg3, %c2_i64 : i64
        %8 = arith.cmpf ogt, %6, %arg2 : f64
        scf.condition(%8) %7 : i64
      } do {
      ^bb0(%arg3: i64):
        scf.yield %arg3 : i64
      }
      memref.store %4, %alloca[] : memref<i64>
      acc.terminator
    }
    acc.copyout accPtr(%0 : memref<?x?xf64>) to varPtr(%arg0 : memref<?x?xf64>) {dataClause = #acc<data_clause acc_copy>, name = "plate"}
    acc.delete accPtr(%1 : memref<?x?xf64>) {dataClause = #acc<data_clause acc_copyin>, name = "spare"}
    %2 = memref.load %alloca[] : memref<i64>
    %3 = memref.load %alloca_0[] : memref<f64>
    return %2, %3 : i64, f64
  }
}
