// RUN: pragmacc opt %s --acc-keep-partials | filecheck %s

// CHECK-LABEL: @rows_share_one_reduction
func.func @rows_share_one_reduction(%sum: memref<f32>, %v: memref<f32>, %n: index) {
  %block_x.n = arith.constant 4 : index
  %block_x = acc.par_width %block_x.n {par_dim = #acc.par_dim<block_x>}
  %thread_x.n = arith.constant 64 : index
  %thread_x = acc.par_width %thread_x.n {par_dim = #acc.par_dim<thread_x>}
  acc.compute_region launch(%block_x.w = %block_x, %thread_x.w = %thread_x) ins(%total = %sum, %value = %v, %m = %n) : (memref<f32>, memref<f32>, index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    // CHECK: %[[PART:.*]] = memref.alloca() {acc.par_dims = #acc<par_dims[thread_y, thread_x]>}
    // CHECK-NOT: acc.reduction
    // CHECK: memref.store %{{.*}}, %[[PART]][]
    // CHECK-NOT: acc.reduction
    // CHECK: par_dims[block_x]
    // CHECK-NEXT: acc.reduction_combine_region %[[PART]] into
    %zero = arith.constant 0.0 : f32
    %all = acc.reduction_init %total <add> : memref<f32> {
      %copy = memref.alloca() : memref<f32>
      memref.store %zero, %copy[] : memref<f32>
      acc.yield %copy : memref<f32>
    }
    scf.parallel (%i) = (%c0) to (%m) step (%c1) {
      %row = acc.reduction_init %all <add> : memref<f32> {
        %copy = memref.alloca() : memref<f32>
        memref.store %zero, %copy[] : memref<f32>
        acc.yield %copy : memref<f32>
      }
      scf.parallel (%j) = (%c0) to (%m) step (%c1) {
        %x = memref.load %row[] : memref<f32>
        %y = memref.load %value[] : memref<f32>
        %z = arith.addf %x, %y : f32
        memref.store %z, %row[] : memref<f32>
        scf.reduce
      } {acc.par_dims = #acc<par_dims[thread_x]>}
      acc.reduction_combine_region %row into %all : memref<f32> {
        %x = memref.load %all[] : memref<f32>
        %y = memref.load %row[] : memref<f32>
        %z = arith.addf %x, %y : f32
        memref.store %z, %all[] : memref<f32>
      }
      scf.reduce
    } {acc.par_dims = #acc<par_dims[block_x]>}
    acc.reduction_combine_region %all into %total : memref<f32> {
      %x = memref.load %total[] : memref<f32>
      %y = memref.load %all[] : memref<f32>
      %z = arith.addf %x, %y : f32
      memref.store %z, %total[] : memref<f32>
    }
    acc.yield
  } {origin = "acc.parallel"}
  return
}

// CHECK-LABEL: @unless_the_gang_adds_too
func.func @unless_the_gang_adds_too(%sum: memref<f32>, %v: memref<f32>, %n: index) {
  %block_x.n = arith.constant 4 : index
  %block_x = acc.par_width %block_x.n {par_dim = #acc.par_dim<block_x>}
  %thread_x.n = arith.constant 64 : index
  %thread_x = acc.par_width %thread_x.n {par_dim = #acc.par_dim<thread_x>}
  acc.compute_region launch(%block_x.w = %block_x, %thread_x.w = %thread_x) ins(%total = %sum, %value = %v, %m = %n) : (memref<f32>, memref<f32>, index) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    // CHECK: acc.reduction_init
    // CHECK: acc.reduction_init
    %zero = arith.constant 0.0 : f32
    %all = acc.reduction_init %total <add> : memref<f32> {
      %copy = memref.alloca() : memref<f32>
      memref.store %zero, %copy[] : memref<f32>
      acc.yield %copy : memref<f32>
    }
    scf.parallel (%i) = (%c0) to (%m) step (%c1) {
      %row = acc.reduction_init %all <add> : memref<f32> {
        %copy = memref.alloca() : memref<f32>
        memref.store %zero, %copy[] : memref<f32>
        acc.yield %copy : memref<f32>
      }
      scf.parallel (%j) = (%c0) to (%m) step (%c1) {
        %x = memref.load %row[] : memref<f32>
        %y = memref.load %value[] : memref<f32>
        %z = arith.addf %x, %y : f32
        memref.store %z, %row[] : memref<f32>
        scf.reduce
      } {acc.par_dims = #acc<par_dims[thread_x]>}
      acc.reduction_combine_region %row into %all : memref<f32> {
        %x = memref.load %all[] : memref<f32>
        %y = memref.load %row[] : memref<f32>
        %z = arith.addf %x, %y : f32
        memref.store %z, %all[] : memref<f32>
      }
      %x = memref.load %all[] : memref<f32>
      %y = memref.load %value[] : memref<f32>
      %z = arith.addf %x, %y : f32
      memref.store %z, %all[] : memref<f32>
      scf.reduce
    } {acc.par_dims = #acc<par_dims[block_x]>}
    acc.reduction_combine_region %all into %total : memref<f32> {
      %x = memref.load %total[] : memref<f32>
      %y = memref.load %all[] : memref<f32>
      %z = arith.addf %x, %y : f32
      memref.store %z, %total[] : memref<f32>
    }
    acc.yield
  } {origin = "acc.parallel"}
  return
}
