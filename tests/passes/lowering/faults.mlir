// RUN: pragmacc opt %s --lower-faults | filecheck %s

// CHECK-LABEL: @check
// CHECK:       %[[FAILED:.*]] = arith.xori %arg0, %true
// CHECK-NEXT:  scf.if %[[FAILED]]
// CHECK:       call @pragmacc_fault(%{{.*}}, %c4_i64)
// CHECK:       llvm.mlir.global {{.*}}faults.mlir:{{[0-9]+}}:3\00too few rows\00

func.func @check(%ok: i1) {
  cf.assert %ok, "too few rows"
  return
}
