// RUN: pragmacc opt %s --acc-predicate | filecheck %s

// CHECK-LABEL: @one_thread_writes
func.func @one_thread_writes(%out: memref<?xf32>, %n: index) {
  %thread_y.n = arith.constant 2 : index
  %thread_y = acc.par_width %thread_y.n {par_dim = #acc.par_dim<thread_y>}
  %thread_x.n = arith.constant 32 : index
  %thread_x = acc.par_width %thread_x.n {par_dim = #acc.par_dim<thread_x>}
  acc.compute_region launch(%thread_y.w = %thread_y, %thread_x.w = %thread_x) ins(%a = %out, %m = %n) : (memref<?xf32>, index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    // CHECK: memref.load
    // CHECK-NEXT: acc.predicate_region {
    // CHECK-NEXT: memref.store
    // CHECK-NEXT: } {acc.par_dims = #acc<par_dims[thread_y, thread_x]>}
    %x = memref.load %a[%c0] : memref<?xf32>
    memref.store %x, %a[%c1] : memref<?xf32>
    // CHECK: scf.parallel
    scf.parallel (%i) = (%c0) to (%m) step (%c1) {
      // CHECK-NEXT: acc.predicate_region {
      // CHECK-NEXT: memref.store
      // CHECK-NEXT: } {acc.par_dims = #acc<par_dims[thread_x]>}
      memref.store %x, %a[%i] : memref<?xf32>
      // CHECK-NEXT: scf.parallel
      // CHECK-NEXT: memref.store
      scf.parallel (%j) = (%c0) to (%m) step (%c1) {
        memref.store %x, %a[%j] : memref<?xf32>
        scf.reduce
      } {acc.par_dims = #acc<par_dims[thread_x]>}
      scf.reduce
    } {acc.par_dims = #acc<par_dims[thread_y]>}
    acc.yield
  } {origin = "acc.parallel"}
  return
}

// CHECK-LABEL: @the_others_get_its_result
func.func @the_others_get_its_result(%out: memref<?xf32>, %n: index) {
  %thread_x.n = arith.constant 32 : index
  %thread_x = acc.par_width %thread_x.n {par_dim = #acc.par_dim<thread_x>}
  acc.compute_region launch(%thread_x.w = %thread_x) ins(%a = %out, %m = %n) : (memref<?xf32>, index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    // CHECK: %[[CELL:.*]] = llvm.alloca {{.*}}par_dims[block_x]
    // CHECK: acc.predicate_region {
    // CHECK-NEXT: %[[OLD:.*]] = memref.atomic_rmw
    // CHECK-NEXT: llvm.store %[[OLD]], %[[CELL]]
    // CHECK: llvm.load %[[CELL]]
    %one = arith.constant 1.0 : f32
    %old = memref.atomic_rmw addf %one, %a[%c0] : (f32, memref<?xf32>) -> f32
    %twice = arith.addf %old, %old : f32
    acc.yield
  } {origin = "acc.parallel"}
  return
}
