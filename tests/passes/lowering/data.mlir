// RUN: pragmacc opt %s --acc-lower-data --canonicalize | filecheck %s

// The flags are 1 for a copy to the device, 2 for a copy back and 256 for an implicit clause.
// CHECK-LABEL: @region
// CHECK:       call @pragmacc_map(%{{.*}}, %c1_i64,
// CHECK:       call @pragmacc_map(%{{.*}}, %c0_i64,
// CHECK:       call @pragmacc_unmap(%{{.*}}, %c0_i64,
// CHECK:       call @pragmacc_unmap(%{{.*}}, %c2_i64,
// CHECK-LABEL: @only_read
// CHECK:       builtin.unrealized_conversion_cast %arg0 :
// CHECK:       call @pragmacc_map(%{{[0-9]+}}, [[READ:%[0-9]+]],
// CHECK:       builtin.unrealized_conversion_cast %arg1 :
// CHECK:       call @pragmacc_map(%{{[0-9]+}}, [[WRITTEN:%[0-9]+]],
// CHECK:       acc.kernel_environment {
// CHECK:       call @pragmacc_unmap(%{{.*}}, [[READ]], %c256_i64,
// CHECK:       call @pragmacc_unmap(%{{.*}}, [[WRITTEN]], %c258_i64,

func.func @region(%p: !llvm.ptr) {
  %out = acc.create varPtr(%p : !llvm.ptr) varType(f64) -> !llvm.ptr {dataClause = #acc<data_clause acc_copyout>}
  %in = acc.copyin varPtr(%p : !llvm.ptr) varType(f64) -> !llvm.ptr
  acc.data dataOperands(%out, %in : !llvm.ptr, !llvm.ptr) {
    acc.terminator
  }
  acc.copyout accPtr(%out : !llvm.ptr) to varPtr(%p : !llvm.ptr) varType(f64)
  acc.delete accPtr(%in : !llvm.ptr)
  return
}

func.func @only_read(%a: memref<8xf32>, %b: memref<8xf32>) {
  %from = acc.copyin varPtr(%a : memref<8xf32>) -> memref<8xf32> {dataClause = #acc<data_clause acc_copy>, implicit = true}
  %to = acc.copyin varPtr(%b : memref<8xf32>) -> memref<8xf32> {dataClause = #acc<data_clause acc_copy>, implicit = true}
  acc.kernel_environment dataOperands(%from, %to : memref<8xf32>, memref<8xf32>) {
    memref.copy %from, %to : memref<8xf32> to memref<8xf32>
  }
  acc.copyout accPtr(%to : memref<8xf32>) to varPtr(%b : memref<8xf32>) {implicit = true}
  acc.copyout accPtr(%from : memref<8xf32>) to varPtr(%a : memref<8xf32>) {implicit = true}
  return
}
