// RUN: pragmacc opt %s --acc-to-launch | filecheck %s

// CHECK-LABEL: @named
// CHECK:       gpu.launch blocks({{.*}}) in (%{{.*}} = %c1, %{{.*}} = %arg1, {{.*}}@kernels{{.*}}@fill
// CHECK-NEXT:  memref.store %arg1, %arg0[]
// CHECK-NEXT:  gpu.terminator

func.func @named(%a: memref<index>, %n: index) {
  %w = acc.par_width %n {par_dim = #acc.par_dim<block_y>}
  acc.compute_region launch(%g = %w) ins(%b = %a) : (memref<index>) {
    memref.store %g, %b[] : memref<index>
    acc.yield
  } {origin = "acc.parallel", kernel_func_name = @fill, kernel_module_name = @kernels}
  return
}
