// RUN: pragmacc opt %s --acc-insert-barriers | filecheck %s

// CHECK-LABEL: @between_a_write_and_a_read
func.func @between_a_write_and_a_read(%out: memref<?xf32>, %n: index) {
  %thread_x.n = arith.constant 64 : index
  %thread_x = acc.par_width %thread_x.n {par_dim = #acc.par_dim<thread_x>}
  acc.compute_region launch(%thread_x.w = %thread_x) ins(%a = %out, %m = %n) : (memref<?xf32>, index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    // CHECK-NOT: gpu.barrier
    // CHECK: memref.store
    // CHECK-NOT: gpu.barrier
    // CHECK: memref.store
    // CHECK: gpu.barrier{{$}}
    // CHECK-NEXT: memref.load
    // CHECK-NEXT: memref.load
    %one = arith.constant 1.0 : f32
    acc.predicate_region { memref.store %one, %a[%c0] : memref<?xf32> } {acc.par_dims = #acc<par_dims[thread_x]>}
    acc.predicate_region { memref.store %one, %a[%c1] : memref<?xf32> } {acc.par_dims = #acc<par_dims[thread_x]>}
    %x = memref.load %a[%c0] : memref<?xf32>
    %y = memref.load %a[%c1] : memref<?xf32>
    acc.yield
  } {origin = "acc.parallel"}
  return
}

// CHECK-LABEL: @workers_do_not_wait_for_each_other
func.func @workers_do_not_wait_for_each_other(%out: memref<?xf32>, %n: index) {
  %thread_y.n = arith.constant 2 : index
  %thread_y = acc.par_width %thread_y.n {par_dim = #acc.par_dim<thread_y>}
  %thread_x.n = arith.constant 32 : index
  %thread_x = acc.par_width %thread_x.n {par_dim = #acc.par_dim<thread_x>}
  acc.compute_region launch(%thread_y.w = %thread_y, %thread_x.w = %thread_x) ins(%a = %out, %m = %n) : (memref<?xf32>, index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    // CHECK: gpu.barrier {acc.par_dims = #acc<par_dims[thread_x]>}
    // CHECK-NEXT: memref.load
    // CHECK-NOT: gpu.barrier
    %one = arith.constant 1.0 : f32
    scf.parallel (%i) = (%c0) to (%m) step (%c1) {
      acc.predicate_region { memref.store %one, %a[%i] : memref<?xf32> } {acc.par_dims = #acc<par_dims[thread_x]>}
      %x = memref.load %a[%i] : memref<?xf32>
      scf.reduce
    } {acc.par_dims = #acc<par_dims[thread_y]>}
    acc.yield
  } {origin = "acc.parallel"}
  return
}
