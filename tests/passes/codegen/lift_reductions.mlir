// RUN: pragmacc opt %s --acc-lift-reductions | filecheck %s

// CHECK-LABEL: @sum
// CHECK-NOT:   acc.reduction_init
// CHECK:       scf.parallel {{.*}} init ({{.*}}) -> f32
// CHECK:       arith.addf %{{.*}}, %arg5
// CHECK:       scf.reduce(
// CHECK:       arith.addf
// CHECK:       scf.reduce.return
// CHECK:       acc.reduction_combine_region %{{.*}} into %arg4

func.func @sum(%s: memref<f32>, %x: f32, %n: index) {
  %w = acc.par_width %n {par_dim = #acc.par_dim<thread_x>}
  acc.compute_region launch(%l = %w) ins(%t = %s, %v = %x) : (memref<f32>, f32) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %p = acc.reduction_init %t <add> : memref<f32> {
      %copy = memref.alloca() : memref<f32>
      %zero = arith.constant 0.0 : f32
      memref.store %zero, %copy[] : memref<f32>
      acc.yield %copy : memref<f32>
    }
    scf.parallel (%i) = (%c0) to (%l) step (%c1) {
      %old = memref.load %p[] : memref<f32>
      %new = arith.addf %old, %v : f32
      memref.store %new, %p[] : memref<f32>
    } {acc.par_dims = #acc<par_dims[thread_x]>}
    acc.reduction_combine_region %p into %t : memref<f32> {
      %all = memref.load %t[] : memref<f32>
      %part = memref.load %p[] : memref<f32>
      %sum = arith.addf %all, %part : f32
      memref.store %sum, %t[] : memref<f32>
    }
    acc.yield
  } {origin = "acc.parallel"}
  return
}
