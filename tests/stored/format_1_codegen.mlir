module {
  func.func @relax(%arg0: memref<?x?xf64>, %arg1: memref<?x?xf64>) -> f64 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %cst = arith.constant 0.000000e+00 : f64
    %dim = memref.dim %arg0, %c0 : memref<?x?xf64>
    %dim_0 = memref.dim %arg0, %c1 : memref<?x?xf64>
    %0 = arith.subi %dim, %c1 : index
    %1 = arith.subi %dim_0, %c1 : index
    %alloca = memref.alloca() : memref<f64>
    memref.store %cst, %alloca[] : memref<f64>
    %2 = acc.copyin varPtr(%alloca : memref<f64>) -> memref<f64> {dataClause = #acc<data_clause acc_reduction>, implicit = true, name = ""}
    %3 = acc.copyin varPtr(%arg0 : memref<?x?xf64>) -> memref<?x?xf64> {dataClause = #acc<data_clause acc_copy>, implicit = true, name = ""}
    %4 = acc.copyin varPtr(%arg1 : memref<?x?xf64>) -> memref<?x?xf64> {dataClause = #acc<data_clause acc_copy>, implicit = true, name = ""}
    acc.kernel_environment dataOperands(%2, %3, %4 : memref<f64>, memref<?x?xf64>, memref<?x?xf64>) {
      %6 = acc.par_width {par_dim = #acc.par_dim<block_x>}
      %7 = acc.par_width {par_dim = #acc.par_dim<thread_x>}
      acc.compute_region launch(%arg2 = %6, %arg3 = %7) ins(%arg4 = %2, %arg5 = %0, %arg6 = %1, %arg7 = %3, %arg8 = %4) : (memref<f64>, index, index, memref<?x?xf64>, memref<?x?xf64>) {
        %c1_1 = arith.constant 1 : index
        %cst_2 = arith.constant 2.500000e-01 : f64
        %8 = acc.reduction_init %arg4 <max> : memref<f64> {
          %alloca_3 = memref.alloca() : memref<f64>
          %cst_4 = arith.constant 0xFFF0000000000000 : f64
          memref.store %cst_4, %alloca_3[] : memref<f64>
          acc.yield %alloca_3 : memref<f64>
        } {acc.par_dims = #acc<par_dims[block_x]>, acc.var_name = #acc.var_name<"change">}
        %9 = acc.reduction_init %8 <max> : memref<f64> {
          %alloca_3 = memref.alloca() : memref<f64>
          %cst_4 = arith.constant 0xFFF0000000000000 : f64
          memref.store %cst_4, %alloca_3[] : memref<f64>
          acc.yield %alloca_3 : memref<f64>
        } {acc.var_name = #acc.var_name<"change">}
        scf.parallel (%arg9) = (%c1_1) to (%arg5) step (%c1_1) {
          %10 = arith.subi %arg9, %c1_1 : index
          %11 = arith.addi %arg9, %c1_1 : index
          %12 = acc.reduction_init %9 <max> : memref<f64> {
            %alloca_3 = memref.alloca() : memref<f64>
            %cst_4 = arith.constant 0xFFF0000000000000 : f64
            memref.store %cst_4, %alloca_3[] : memref<f64>
            acc.yield %alloca_3 : memref<f64>
          } {acc.var_name = #acc.var_name<"change">}
          scf.parallel (%arg10) = (%c1_1) to (%arg6) step (%c1_1) {
            %13 = arith.subi %arg10, %c1_1 : index
            %14 = arith.addi %arg10, %c1_1 : index
            %15 = memref.load %arg7[%10, %arg10] : memref<?x?xf64>
            %16 = memref.load %arg7[%11, %arg10] : memref<?x?xf64>
            %17 = memref.load %arg7[%arg9, %13] : memref<?x?xf64>
            %18 = memref.load %arg7[%arg9, %14] : memref<?x?xf64>
            %19 = arith.addf %15, %16 : f64
            %20 = arith.addf %19, %17 : f64
            %21 = arith.addf %20, %18 : f64
            %22 = arith.mulf %21, %cst_2 : f64
            memref.store %22, %arg8[%arg9, %arg10] : memref<?x?xf64>
            %23 = memref.load %arg7[%arg9, %arg10] : memref<?x?xf64>
            %24 = arith.subf %22, %23 : f64
            %25 = math.absf %24 : f64
            %26 = memref.load %12[] : memref<f64>
            %27 = arith.maxnumf %26, %25 : f64
            memref.store %27, %12[] : memref<f64>
            scf.reduce 
          } {acc.par_dims = #acc<par_dims[thread_x]>}
          acc.reduction_combine_region %12 into %9 : memref<f64> {
            %13 = memref.load %9[] : memref<f64>
            %14 = memref.load %12[] : memref<f64>
            %15 = arith.maxnumf %13, %14 : f64
            memref.store %15, %9[] : memref<f64>
          }
          scf.reduce 
        } {acc.par_dims = #acc<par_dims[block_x]>}
        acc.reduction_combine_region %9 into %8 : memref<f64> {
          %10 = memref.load %8[] : memref<f64>
          %11 = memref.load %9[] : memref<f64>
          %12 = arith.maxnumf %10, %11 : f64
          memref.store %12, %8[] : memref<f64>
        }
        acc.reduction_combine_region %8 into %arg4 : memref<f64> {
          %10 = memref.load %arg4[] : memref<f64>
          %11 = memref.load %8[] : memref<f64>
          %12 = arith.maxnumf %10, %11 : f64
          memref.store %12, %arg4[] : memref<f64>
        } {acc.par_dims = #acc<par_dims[block_x]>}
        acc.yield
      } {origin = "acc.parallel"}
    }
    acc.copyout accPtr(%4 : memref<?x?xf64>) to varPtr(%arg1 : memref<?x?xf64>) {dataClause = #acc<data_clause acc_copy>, implicit = true, name = ""}
    acc.copyout accPtr(%3 : memref<?x?xf64>) to varPtr(%arg0 : memref<?x?xf64>) {dataClause = #acc<data_clause acc_copy>, implicit = true, name = ""}
    acc.copyout accPtr(%2 : memref<f64>) to varPtr(%alloca : memref<f64>) {dataClause = #acc<data_clause acc_copy>, implicit = true, name = ""}
    %5 = memref.load %alloca[] : memref<f64>
    return %5 : f64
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
