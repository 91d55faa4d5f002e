// RUN: pragmacc opt %s --acc-allocate-private | filecheck %s

// CHECK-LABEL: @local
// CHECK-NOT:   acc.privatize
// CHECK:       %[[MINE:.*]] = memref.alloca() {acc.par_dims = #acc<par_dims[block_x, thread_x]>}
// CHECK-NEXT:  memref.store %arg1, %[[MINE]][]
// CHECK-LABEL: @unwrapped
// CHECK:       %[[BUFFER:.*]] = memref.alloc(%{{.*}}) : memref<?xi8>
// CHECK-NEXT:  acc.compute_region {{.*}} ins(%arg2 = %[[BUFFER]])
// CHECK:       memref.view %arg2{{.*}} to memref<?xindex>
// CHECK:       memref.dealloc %[[BUFFER]]

!handle = !acc.private_type<memref<index>>

func.func @local(%n: index) {
  %w = acc.par_width %n {par_dim = #acc.par_dim<thread_x>}
  acc.compute_region launch(%l = %w) ins() : () {
    %h = acc.privatize [#acc<par_dims[thread_x]>] : () -> !handle
    %mine = acc.private_local %h : (!handle) -> memref<index>
    memref.store %l, %mine[] : memref<index>
    acc.yield
  } {origin = "acc.parallel"}
  return
}

func.func @unwrapped(%n: index) {
  %w = acc.par_width %n {par_dim = #acc.par_dim<block_x>}
  %h = acc.privatize [#acc<par_dims[block_x]>] : () -> !handle
  acc.compute_region launch(%g = %w) ins(%k = %h) : (!handle) {
    %c0 = arith.constant 0 : index
    %all = acc.unwrap_private %k : !handle to memref<?xindex>
    memref.store %g, %all[%c0] : memref<?xindex>
    acc.yield
  } {origin = "acc.parallel"}
  return
}
