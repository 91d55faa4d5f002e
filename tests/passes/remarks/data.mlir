// RUN: pragmacc opt %s --acc-emit-remarks-data --remarks-filter="acc.*" -o %t 2>&1 | filecheck %s
// RUN: pragmacc opt %s --acc-emit-remarks-data=wording=gpu --remarks -o %t 2>&1 | filecheck %s --check-prefix=GPU
// RUN: pragmacc opt %s --acc-emit-remarks-data=wording=multicore --remarks -o %t 2>&1 | filecheck %s --check-prefix=CPU

// CHECK:      f.c:2:1: remark: [Passed] openacc | Category:acc-emit-remarks-data | Function=written | Remark="Generating copyin(u, v) [if not already present]"
// CHECK-NEXT: f.c:1:1: remark: {{.*}} Remark="Generating create(zero:w) [if not already present]"
// CHECK-NEXT: Remark="Generating exit data delete(u)"
// CHECK-NEXT: Remark="Generating update_device(v)"
// CHECK-NOT:  Function=written
func.func @written(%u: memref<4xf32>, %v: memref<4xf32>, %w: memref<4xf32>, %x: memref<4xf32>) {
  %0 = acc.create varPtr(%w : memref<4xf32>) -> memref<4xf32> {dataClause = #acc<data_clause acc_create_zero>, name = "w"} loc("f.c":1:1)
  %1 = acc.copyin varPtr(%v : memref<4xf32>) -> memref<4xf32> {name = "v"} loc("f.c":1:1)
  %2 = acc.copyin varPtr(%u : memref<4xf32>) -> memref<4xf32> {name = "u"} loc("f.c":2:1)
  %nameless = acc.copyin varPtr(%x : memref<4xf32>) -> memref<4xf32>
  acc.data dataOperands(%0, %1, %2, %nameless : memref<4xf32>, memref<4xf32>, memref<4xf32>, memref<4xf32>) {
    acc.terminator
  }
  %3 = acc.getdeviceptr varPtr(%u : memref<4xf32>) -> memref<4xf32> {dataClause = #acc<data_clause acc_delete>, name = "u"} loc("f.c":3:1)
  acc.exit_data dataOperands(%3 : memref<4xf32>)
  %4 = acc.update_device varPtr(%v : memref<4xf32>) -> memref<4xf32> {name = "v"} loc("f.c":4:1)
  acc.update dataOperands(%4 : memref<4xf32>)
  return
}

// CHECK:      Function=implied | Remark="Generating implicit copy(from, to) [if not already present]"
// CHECK-NEXT: Remark="Generating default present(table)"

// GPU:      f.c:7:1: remark: implicit copy(to): to the device and back, unless already present
// GPU-NEXT: f.c:7:1: remark: implicit copy(from): to the device, unless already present; only read, so not copied back
// GPU-NEXT: f.c:7:1: remark: default present(table): must be on the device already
// GPU-NEXT: f.c:7:1: remark: this is in a loop: a data region around that would copy once
// GPU-NOT:  remark

// CPU:      remark: implicit copy(from, to): nothing to do, since memory is shared
// CPU-NEXT: remark: default present(table): nothing to do
// CPU-NOT:  remark
func.func @implied(%to: memref<4xf32>, %from: memref<4xf32>, %table: memref<4xf32>, %n: index) {
  scf.for %step = %n to %n step %n {
    %0 = acc.copyin varPtr(%to : memref<4xf32>) -> memref<4xf32> {dataClause = #acc<data_clause acc_copy>, implicit = true, name = "to"}
    %1 = acc.copyin varPtr(%from : memref<4xf32>) -> memref<4xf32> {dataClause = #acc<data_clause acc_copy>, implicit = true, name = "from"} loc("f.c":7:1)
    %2 = acc.present varPtr(%table : memref<4xf32>) -> memref<4xf32> {acc.from_default, implicit = true, name = "table"} loc("f.c":7:1)
    acc.kernel_environment dataOperands(%0, %1, %2 : memref<4xf32>, memref<4xf32>, memref<4xf32>) {
      acc.compute_region ins(%a = %0, %b = %1) : (memref<4xf32>, memref<4xf32>) {
        memref.copy %b, %a : memref<4xf32> to memref<4xf32>
        acc.yield
      } {origin = "acc.parallel"}
    } loc("f.c":7:1)
    acc.copyout accPtr(%0 : memref<4xf32>) to varPtr(%to : memref<4xf32>) {dataClause = #acc<data_clause acc_copy>, implicit = true}
    acc.copyout accPtr(%1 : memref<4xf32>) to varPtr(%from : memref<4xf32>) {dataClause = #acc<data_clause acc_copy>, implicit = true}
  }
  return
}
