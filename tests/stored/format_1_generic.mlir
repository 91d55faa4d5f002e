"builtin.module"() ({
  "acc.reduction.recipe"() <{reductionOperator = #acc.reduction_operator<max>, sym_name = "max", type = memref<f64>}> ({
  ^bb0(%arg11: memref<f64>):
    %44 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<f64>
    %45 = "arith.constant"() <{value = 0xFFF0000000000000 : f64}> : () -> f64
    "memref.store"(%45, %44) : (f64, memref<f64>) -> ()
    "acc.yield"(%44) : (memref<f64>) -> ()
  }, {
  ^bb0(%arg9: memref<f64>, %arg10: memref<f64>):
    %41 = "memref.load"(%arg9) : (memref<f64>) -> f64
    %42 = "memref.load"(%arg10) : (memref<f64>) -> f64
    %43 = "arith.maxnumf"(%41, %42) <{fastmath = #arith.fastmath<none>}> : (f64, f64) -> f64
    "memref.store"(%43, %arg9) : (f64, memref<f64>) -> ()
    "acc.yield"(%arg9) : (memref<f64>) -> ()
  }, {
  }) : () -> ()
  "func.func"() <{function_type = (memref<?x?xf64>, memref<?x?xf64>) -> f64, sym_name = "relax"}> ({
  ^bb0(%arg5: memref<?x?xf64>, %arg6: memref<?x?xf64>):
    %13 = "arith.constant"() <{value = 0 : index}> : () -> index
    %14 = "arith.constant"() <{value = 1 : index}> : () -> index
    %15 = "arith.constant"() <{value = 0.000000e+00 : f64}> : () -> f64
    %16 = "arith.constant"() <{value = 2.500000e-01 : f64}> : () -> f64
    %17 = "memref.dim"(%arg5, %13) : (memref<?x?xf64>, index) -> index
    %18 = "memref.dim"(%arg5, %14) : (memref<?x?xf64>, index) -> index
    %19 = "arith.subi"(%17, %14) <{overflowFlags = #arith.overflow<none>}> : (index, index) -> index
    %20 = "arith.subi"(%18, %14) <{overflowFlags = #arith.overflow<none>}> : (index, index) -> index
    %21 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<f64>
    "memref.store"(%15, %21) : (f64, memref<f64>) -> ()
    %22 = "acc.reduction"(%21) <{dataClause = #acc<data_clause acc_reduction>, implicit = false, modifiers = #acc<data_clause_modifier none>, name = "change", operandSegmentSizes = array<i32: 1, 0, 0, 0>, recipe = @max, structured = true, varType = f64}> : (memref<f64>) -> memref<f64>
    "acc.parallel"(%22) <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0>}> ({
      "acc.loop"(%14, %19, %14) <{independent = [#acc.device_type<none>], operandSegmentSizes = array<i32: 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0>}> ({
      ^bb0(%arg7: index):
        %24 = "arith.subi"(%arg7, %14) <{overflowFlags = #arith.overflow<none>}> : (index, index) -> index
        %25 = "arith.addi"(%arg7, %14) <{overflowFlags = #arith.overflow<none>}> : (index, index) -> index
        "acc.loop"(%14, %20, %14) <{independent = [#acc.device_type<none>], operandSegmentSizes = array<i32: 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0>}> ({
        ^bb0(%arg8: index):
          %26 = "arith.subi"(%arg8, %14) <{overflowFlags = #arith.overflow<none>}> : (index, index) -> index
          %27 = "arith.addi"(%arg8, %14) <{overflowFlags = #arith.overflow<none>}> : (index, index) -> index
          %28 = "memref.load"(%arg5, %24, %arg8) : (memref<?x?xf64>, index, index) -> f64
          %29 = "memref.load"(%arg5, %25, %arg8) : (memref<?x?xf64>, index, index) -> f64
          %30 = "memref.load"(%arg5, %arg7, %26) : (memref<?x?xf64>, index, index) -> f64
          %31 = "memref.load"(%arg5, %arg7, %27) : (memref<?x?xf64>, index, index) -> f64
          %32 = "arith.addf"(%28, %29) <{fastmath = #arith.fastmath<none>}> : (f64, f64) -> f64
          %33 = "arith.addf"(%32, %30) <{fastmath = #arith.fastmath<none>}> : (f64, f64) -> f64
          %34 = "arith.addf"(%33, %31) <{fastmath = #arith.fastmath<none>}> : (f64, f64) -> f64
          %35 = "arith.mulf"(%34, %16) <{fastmath = #arith.fastmath<none>}> : (f64, f64) -> f64
          "memref.store"(%35, %arg6, %arg7, %arg8) : (f64, memref<?x?xf64>, index, index) -> ()
          %36 = "memref.load"(%arg5, %arg7, %arg8) : (memref<?x?xf64>, index, index) -> f64
          %37 = "arith.subf"(%35, %36) <{fastmath = #arith.fastmath<none>}> : (f64, f64) -> f64
          %38 = "math.absf"(%37) <{fastmath = #arith.fastmath<none>}> : (f64) -> f64
          %39 = "memref.load"(%22) : (memref<f64>) -> f64
          %40 = "arith.maxnumf"(%39, %38) <{fastmath = #arith.fastmath<none>}> : (f64, f64) -> f64
          "memref.store"(%40, %22) : (f64, memref<f64>) -> ()
          "acc.yield"() : () -> ()
        }) : (index, index, index) -> ()
        "acc.yield"() : () -> ()
      }) : (index, index, index) -> ()
      "acc.yield"() : () -> ()
    }) : (memref<f64>) -> ()
    %23 = "memref.load"(%21) : (memref<f64>) -> f64
    "func.return"(%23) : (f64) -> ()
  }) : () -> ()
  "func.func"() <{function_type = (memref<?x?xf64>, memref<?x?xf64>, f64) -> (i64, f64), sym_name = "solve"}> ({
  ^bb0(%arg0: memref<?x?xf64>, %arg1: memref<?x?xf64>, %arg2: f64):
    %0 = "arith.constant"() <{value = 0 : i64}> : () -> i64
    %1 = "arith.constant"() <{value = 2 : i64}> : () -> i64
    %2 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<i64>
    %3 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<f64>
    %4 = "acc.copyin"(%arg0) <{dataClause = #acc<data_clause acc_copy>, implicit = false, modifiers = #acc<data_clause_modifier none>, name = "plate", operandSegmentSizes = array<i32: 1, 0, 0, 0>, structured = true, varType = f64}> : (memref<?x?xf64>) -> memref<?x?xf64>
    %5 = "acc.copyin"(%arg1) <{dataClause = #acc<data_clause acc_copyin>, implicit = false, modifiers = #acc<data_clause_modifier none>, name = "spare", operandSegmentSizes = array<i32: 1, 0, 0, 0>, structured = true, varType = f64}> : (memref<?x?xf64>) -> memref<?x?xf64>
    "acc.data"(%4, %5) <{operandSegmentSizes = array<i32: 0, 0, 0, 2>}> ({
      %8 = "scf.while"(%0) ({
      ^bb0(%arg4: i64):
        %9 = "func.call"(%arg0, %arg1) <{callee = @relax}> : (memref<?x?xf64>, memref<?x?xf64>) -> f64
        %10 = "func.call"(%arg1, %arg0) <{callee = @relax}> : (memref<?x?xf64>, memref<?x?xf64>) -> f64
        "memref.store"(%10, %3) : (f64, memref<f64>) -> ()
        %11 = "arith.addi"(%arg4, %1) <{overflowFlags = #arith.overflow<none>}> : (i64, i64) -> i64
        %12 = "arith.cmpf"(%10, %arg2) <{fastmath = #arith.fastmath<none>, predicate = 2 : i64}> : (f64, f64) -> i1
        "scf.condition"(%12, %11) : (i1, i64) -> ()
      }, {
      ^bb0(%arg3: i64):
        "scf.yield"(%arg3) : (i64) -> ()
      }) : (i64) -> i64
      "memref.store"(%8, %2) : (i64, memref<i64>) -> ()
      "acc.terminator"() : () -> ()
    }) : (memref<?x?xf64>, memref<?x?xf64>) -> ()
    "acc.copyout"(%4, %arg0) <{dataClause = #acc<data_clause acc_copy>, implicit = false, modifiers = #acc<data_clause_modifier none>, name = "plate", operandSegmentSizes = array<i32: 1, 1, 0, 0>, structured = true, varType = f64}> : (memref<?x?xf64>, memref<?x?xf64>) -> ()
    "acc.delete"(%5) <{dataClause = #acc<data_clause acc_copyin>, implicit = false, modifiers = #acc<data_clause_modifier none>, name = "spare", operandSegmentSizes = array<i32: 1, 0, 0>, structured = true}> : (memref<?x?xf64>) -> ()
    %6 = "memref.load"(%2) : (memref<i64>) -> i64
    %7 = "memref.load"(%3) : (memref<f64>) -> f64
    "func.return"(%6, %7) : (i64, f64) -> ()
  }) : () -> ()
}) : () -> ()

