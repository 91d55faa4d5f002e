// The gpu dialect.

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @fill(%a: memref<?xf32>, %x: f32) workgroup(%tile : memref<32xf32, #gpu.address_space<workgroup>>) private(%own : memref<1xf32, 5>) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
      %thread = gpu.thread_id x
      %block = gpu.block_id y upper_bound 8
      %threads = gpu.block_dim z
      %blocks = gpu.grid_dim x
      %lane = gpu.lane_id
      %warp = gpu.subgroup_size : index
      %one = arith.constant 1 : i32
      %other, %valid = gpu.shuffle down %x, %one, %one : f32
      %least = gpu.all_reduce minnumf %x uniform {} : (f32) -> f32
      %sum = gpu.all_reduce %x {
      ^bb0(%left: f32, %right: f32):
        %both = arith.addf %left, %right : f32
        gpu.yield %both : f32
      } : (f32) -> f32
      %shared = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
      gpu.barrier
      gpu.printf "%f\n", %other : f32
      gpu.return
    }
  }

  func.func @launches(%a: memref<?xf32>, %x: f32, %n: index, %bytes: i32) {
    %ready = gpu.wait async
    %buffer, %allocated = gpu.alloc async [%ready] (%n) : memref<?xf32>
    gpu.memcpy %buffer, %a : memref<?xf32>, memref<?xf32>
    gpu.launch_func @kernels::@fill blocks in (%n, %n, %n) threads in (%n, %n, %n) dynamic_shared_memory_size %bytes args(%buffer : memref<?xf32>, %x : f32)
    %done = gpu.launch async [%allocated] blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) workgroup(%tile : memref<32xf32, 3>) private(%own : memref<f32, 5>) {
      memref.store %x, %tile[%tx] : memref<32xf32, 3>
      memref.store %x, %buffer[%gy] : memref<?xf32>
      gpu.terminator
    }
    gpu.wait [%done]
    gpu.dealloc %buffer : memref<?xf32>
    return
  }
}
