// RUN: pragmacc opt %s --acc-cg-to-gpu | filecheck %s

// CHECK-LABEL: @widths_are_clamped
func.func @widths_are_clamped(%out: memref<?xf32>, %n: index) {
  %block_y.n = arith.constant 70000 : index
  %block_y = acc.par_width %block_y.n {par_dim = #acc.par_dim<block_y>}
  %thread_x.n = arith.constant 5000 : index
  %thread_x = acc.par_width %thread_x.n {par_dim = #acc.par_dim<thread_x>}
  acc.compute_region launch(%block_y.w = %block_y, %thread_x.w = %thread_x) ins(%a = %out, %m = %n) : (memref<?xf32>, index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    // CHECK: gpu.launch blocks({{.*}}) in (%{{.*}} = %c1, %{{.*}} = %c65535, %{{.*}} = %c1) threads({{.*}}) in (%{{.*}} = %c1024, %{{.*}} = %c1, %{{.*}} = %c1)
    // CHECK: scf.for
    // CHECK-NOT: gpu.barrier
    %one = arith.constant 1.0 : f32
    scf.parallel (%i) = (%c0) to (%m) step (%c1) {
      memref.store %one, %a[%i] : memref<?xf32>
      scf.reduce
    } {acc.par_dims = #acc<par_dims[block_y, thread_x]>}
    acc.yield
  } {origin = "acc.parallel"}
  return
}

// CHECK-LABEL: @a_worker_is_at_most_a_warp
func.func @a_worker_is_at_most_a_warp(%out: memref<?xf32>, %n: index) {
  %thread_y.n = arith.constant 4 : index
  %thread_y = acc.par_width %thread_y.n {par_dim = #acc.par_dim<thread_y>}
  %thread_x.n = arith.constant 100 : index
  %thread_x = acc.par_width %thread_x.n {par_dim = #acc.par_dim<thread_x>}
  acc.compute_region launch(%thread_y.w = %thread_y, %thread_x.w = %thread_x) ins(%a = %out, %m = %n) : (memref<?xf32>, index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    // CHECK: gpu.launch {{.*}} threads({{.*}}) in (%{{.*}} = %c32, %{{.*}} = %c4, %{{.*}} = %c1)
    // CHECK: scf.for
    // CHECK: scf.if
    %one = arith.constant 1.0 : f32
    scf.parallel (%i) = (%c0) to (%m) step (%c1) {
      memref.store %one, %a[%i] : memref<?xf32>
      scf.reduce
    } {acc.par_dims = #acc<par_dims[thread_y]>}
    acc.yield
  } {origin = "acc.parallel"}
  return
}

// CHECK-LABEL: @several_blocks_combine_atomically
func.func @several_blocks_combine_atomically(%sum: memref<f32>, %n: index) {
  %block_x.n = arith.constant 4 : index
  %block_x = acc.par_width %block_x.n {par_dim = #acc.par_dim<block_x>}
  %thread_x = acc.par_width {par_dim = #acc.par_dim<thread_x>}
  acc.compute_region launch(%g = %block_x, %l = %thread_x) ins(%s = %sum, %m = %n) : (memref<f32>, index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %one = arith.constant 1.0 : f32
    // CHECK: call @pragmacc_shuffle
    // CHECK: memref.generic_atomic_rmw
    scf.parallel (%i) = (%c0) to (%m) step (%c1) {
      acc.reduction_accumulate %one to %s <add> : f32 -> memref<f32> {par_dims = #acc<par_dims[thread_x]>}
      scf.reduce
    } {acc.par_dims = #acc<par_dims[thread_x]>}
    acc.yield
  } {origin = "acc.parallel"}
  return
}

// CHECK-LABEL: @one_block_need_not
func.func @one_block_need_not(%sum: memref<f32>, %n: index) {
  %block_x.n = arith.constant 1 : index
  %block_x = acc.par_width %block_x.n {par_dim = #acc.par_dim<block_x>}
  %thread_x = acc.par_width {par_dim = #acc.par_dim<thread_x>}
  acc.compute_region launch(%g = %block_x, %l = %thread_x) ins(%s = %sum, %m = %n) : (memref<f32>, index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %one = arith.constant 1.0 : f32
    // CHECK: call @pragmacc_shuffle
    // CHECK-NOT: atomic
    scf.parallel (%i) = (%c0) to (%m) step (%c1) {
      acc.reduction_accumulate %one to %s <add> : f32 -> memref<f32> {par_dims = #acc<par_dims[thread_x]>}
      scf.reduce
    } {acc.par_dims = #acc<par_dims[thread_x]>}
    acc.yield
  } {origin = "acc.parallel"}
  return
}
