// RUN: pragmacc opt %s --gpu-place-private --canonicalize | filecheck %s

// CHECK-LABEL: @a_stack_holds_16_kib
func.func @a_stack_holds_16_kib(%out: memref<?xf32>, %n: index) {
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    // CHECK: gpu.launch
    // CHECK: memref.alloca() : memref<4096xf32>
    %own = memref.alloca() : memref<4096xf32>
    func.call @use(%own) : (memref<4096xf32>) -> ()
    gpu.terminator
  }
  return
}

// CHECK-LABEL: @and_no_more
func.func @and_no_more(%out: memref<?xf32>, %n: index) {
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    // CHECK: %[[WHOLE:.*]] = gpu.alloc
    // CHECK: gpu.launch
    // CHECK: memref.view %[[WHOLE]]{{.*}} to memref<4097xf32>
    // CHECK: gpu.dealloc %[[WHOLE]]
    %own = memref.alloca() : memref<4097xf32>
    func.call @use_more(%own) : (memref<4097xf32>) -> ()
    gpu.terminator
  }
  return
}

// CHECK-LABEL: @shared_memory_holds_48_kib_smallest_first
func.func @shared_memory_holds_48_kib_smallest_first(%out: memref<?xf32>, %n: index) {
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    // CHECK: %[[WHOLE:.*]] = gpu.alloc
    // CHECK: gpu.launch {{.*}} dynamic_shared_memory_size %c49152_i32
    // CHECK: memref.view %[[WHOLE]]{{.*}} to memref<4097xf32>
    // CHECK-NOT: memref.view %[[WHOLE]]
    %large = memref.alloca() {acc.par_dims = #acc<par_dims[block_x]>} : memref<4097xf32>
    func.call @use_more(%large) : (memref<4097xf32>) -> ()
    %a = memref.alloca() {acc.par_dims = #acc<par_dims[block_x]>} : memref<4096xf32>
    func.call @use(%a) : (memref<4096xf32>) -> ()
    %b = memref.alloca() {acc.par_dims = #acc<par_dims[block_x]>} : memref<4096xf32>
    func.call @use(%b) : (memref<4096xf32>) -> ()
    %c = memref.alloca() {acc.par_dims = #acc<par_dims[block_x]>} : memref<4096xf32>
    func.call @use(%c) : (memref<4096xf32>) -> ()
    gpu.terminator
  }
  return
}

func.func private @use(memref<4096xf32>)
func.func private @use_more(memref<4097xf32>)
