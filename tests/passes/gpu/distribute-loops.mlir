// RUN: pragmacc opt %s --acc-distribute-loops --canonicalize | filecheck %s

// CHECK-LABEL: @grid_stride
func.func @grid_stride(%out: memref<?xf32>, %n: index) {
  %block_x.n = arith.constant 5 : index
  %block_x = acc.par_width %block_x.n {par_dim = #acc.par_dim<block_x>}
  %thread_x.n = arith.constant 64 : index
  %thread_x = acc.par_width %thread_x.n {par_dim = #acc.par_dim<thread_x>}
  acc.compute_region launch(%block_x.w = %block_x, %thread_x.w = %thread_x) ins(%a = %out, %m = %n) : (memref<?xf32>, index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    // CHECK-DAG: %[[BLOCK:.*]] = gpu.block_id x
    // CHECK-DAG: %[[START:.*]] = arith.muli %[[BLOCK]], %c64
    // CHECK-DAG: %[[THREAD:.*]] = gpu.thread_id x
    // CHECK: %[[FIRST:.*]] = arith.addi %[[START]], %[[THREAD]]
    // CHECK: scf.for %[[I:.*]] = %[[FIRST]] to %{{.*}} step %c320
    // CHECK-NEXT: memref.store %{{.*}}[%[[I]]]
    %one = arith.constant 1.0 : f32
    scf.parallel (%i) = (%c0) to (%m) step (%c1) {
      memref.store %one, %a[%i] : memref<?xf32>
      scf.reduce
    } {acc.par_dims = #acc<par_dims[block_x, thread_x]>}
    acc.yield
  } {origin = "acc.parallel"}
  return
}

// CHECK-LABEL: @a_predicate_is_a_branch
func.func @a_predicate_is_a_branch(%out: memref<?xf32>, %n: index) {
  %thread_x.n = arith.constant 64 : index
  %thread_x = acc.par_width %thread_x.n {par_dim = #acc.par_dim<thread_x>}
  acc.compute_region launch(%thread_x.w = %thread_x) ins(%a = %out, %m = %n) : (memref<?xf32>, index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    // CHECK: %[[THREAD:.*]] = gpu.thread_id x
    // CHECK: %[[FIRST:.*]] = arith.cmpi eq, %[[THREAD]], %c0
    // CHECK: scf.if %[[FIRST]]
    // CHECK-NEXT: memref.store
    %one = arith.constant 1.0 : f32
    acc.predicate_region { memref.store %one, %a[%c0] : memref<?xf32> } {acc.par_dims = #acc<par_dims[thread_x]>}
    acc.yield
  } {origin = "acc.parallel"}
  return
}
