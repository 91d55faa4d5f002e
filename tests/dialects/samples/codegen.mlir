// The codegen ops, which LLVM 22 does not have.

func.func @kernel(%a: memref<?xf32>, %total: memref<f32>, %n: index, %q: i32, %stream: !gpu.async.token) -> index {
  %mapped = acc.firstprivate_map varPtr(%total : memref<f32>) -> memref<f32>
  %gangs = acc.par_width %n {par_dim = #acc.par_dim<block_x>}
  %lanes = acc.par_width {par_dim = #acc.par_dim<thread_x>}
  %rows = acc.privatize(%n) [#acc<par_dims[block_x, thread_x]>] : (index) -> !acc.private_type<memref<?xf32>>
  %all = acc.unwrap_private %rows : !acc.private_type<memref<?xf32>> to memref<?xi8>
  acc.kernel_environment dataOperands(%mapped : memref<f32>) async(%q : i32) wait_devnum(%q : i32) wait(%q, %n : i32, index) {
    acc.compute_region launch(%g = %gangs, %l = %lanes) ins(%data = %a, %shared = %mapped) : (memref<?xf32>, memref<f32>) {
      %zero = arith.constant 0 : index
      %one = arith.constant 1 : index
      %handle = acc.privatize : () -> !acc.private_type<memref<f32>>
      %partial = acc.reduction_init %shared <add> : memref<f32> {
        %slot = acc.private_local %handle : (!acc.private_type<memref<f32>>) -> memref<f32>
        acc.yield %slot : memref<f32>
      }
      scf.parallel (%i) = (%zero) to (%g) step (%one) {
        %value = memref.load %data[%i] : memref<?xf32>
        acc.reduction_accumulate %value to %partial <add> : f32 -> memref<f32> {par_dims = #acc<par_dims[thread_x]>}
        scf.reduce
      } {acc.par_dims = #acc<par_dims[block_x, sequential]>}
      acc.predicate_region {
        acc.reduction_combine %partial into %shared <max> : memref<f32> {acc.par_dims = #acc<par_dims[block_x]>}
        acc.reduction_combine_region %partial into %shared : memref<f32> {
          memref.copy %partial, %shared : memref<f32> to memref<f32>
        }
      }
      acc.yield
    } {origin = "acc.parallel"}
  }
  %width = acc.compute_region stream(%stream : !gpu.async.token) launch(%l = %lanes) -> index {
    acc.yield %l : index
  } {kernel_func_name = @k, kernel_module_name = @kernels, origin = "acc.kernels"}
  return %width : index
}
