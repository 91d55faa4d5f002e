// Every op of LLVM 22's acc dialect, with each of its clauses.

acc.private.recipe @private : memref<f32> init {
^bb0(%original: memref<f32>):
  %copy = memref.alloc() {acc.var_name = #acc.var_name<"t">} : memref<f32>
  acc.yield %copy : memref<f32>
} destroy {
^bb0(%original: memref<f32>, %copy: memref<f32>):
  memref.dealloc %copy : memref<f32>
  acc.terminator
}

acc.firstprivate.recipe @first : memref<?xf32> attributes {tag} init {
^bb0(%original: memref<?xf32>, %section: !acc.data_bounds_ty):
  %low = acc.get_lowerbound %section : (!acc.data_bounds_ty) -> index
  %high = acc.get_upperbound %section : (!acc.data_bounds_ty) -> index
  %stride = acc.get_stride %section : (!acc.data_bounds_ty) -> index
  %extent = acc.get_extent %section : (!acc.data_bounds_ty) -> index
  %copy = memref.alloca(%extent) : memref<?xf32>
  acc.yield %copy : memref<?xf32>
} copy {
^bb0(%from: memref<?xf32>, %to: memref<?xf32>):
  memref.copy %from, %to : memref<?xf32> to memref<?xf32>
  acc.terminator
}

acc.reduction.recipe @sum : memref<f32> reduction_operator <add> init {
^bb0(%original: memref<f32>):
  %copy = memref.alloca() : memref<f32>
  acc.yield %copy : memref<f32>
} combiner {
^bb0(%into: memref<f32>, %from: memref<f32>):
  acc.yield %into : memref<f32>
}

func.func @compute(%a: memref<?xf32>, %x: memref<f32>, %n: i32, %i: index, %c: i1) {
  %section = acc.bounds lowerbound(%i : index) upperbound(%n : i32) extent(%i : index) stride(%i : index) startIdx(%n : i32) {strideInBytes = true}
  %in = acc.copyin varPtr(%a : memref<?xf32>) bounds(%section) async(%n : i32) -> memref<?xf32> {dataClause = #acc<data_clause acc_copy>, modifiers = #acc<data_clause_modifier always,capture>, name = "a(1:n)"}
  %t = acc.private varPtr(%x : memref<f32>) recipe(@private) -> memref<f32> {implicit = true}
  %f = acc.firstprivate varPtr(%a : memref<?xf32>) bounds(%section) recipe(@first) -> memref<?xf32>
  %r = acc.reduction varPtr(%x : memref<f32>) recipe(@sum) -> memref<f32>
  acc.parallel combined(loop) dataOperands(%in : memref<?xf32>) async(%n : i32 [#acc.device_type<nvidia>], %i : index) firstprivate(%f : memref<?xf32>) num_gangs({%n : i32}, {%n : i32, %i : index, %n : i32} [#acc.device_type<star>]) num_workers(%n : i32 [#acc.device_type<radeon>]) private(%t : memref<f32>) vector_length(%n : i32, %i : index [#acc.device_type<default>]) wait({devnum: %n : i32, %i : index}, {%n : i32} [#acc.device_type<multicore>]) self(%c) if(%c) reduction(%r : memref<f32>) {
    acc.loop combined(parallel) gang({num=%n : i32, dim=%n : i32, static=%i : index}) worker(%n : i32) vector(%n : i32 [#acc.device_type<nvidia>]) private(%t : memref<f32>) firstprivate(%f : memref<?xf32>) tile({%n : i32, %n : i32}, {%i : index} [#acc.device_type<host>]) reduction(%r : memref<f32>) control(%j : i32, %k : index) = (%n, %i : i32, index) to (%n, %i : i32, index) step (%n, %i : i32, index) {
      %near = acc.cache varPtr(%a : memref<?xf32>) -> memref<?xf32> {modifiers = #acc<data_clause_modifier readonly>}
      acc.loop gang([#acc.device_type<nvidia>, #acc.device_type<radeon>]) cache(%near : memref<?xf32>) {
        scf.for %l = %i to %i step %i {
        }
        acc.yield
      } attributes {auto_ = [#acc.device_type<none>], seq = [#acc.device_type<host>]}
      acc.yield
    } attributes {collapse = [2], collapseDeviceType = [#acc.device_type<none>], inclusiveUpperbound = array<i1: true, false>, independent = [#acc.device_type<none>]}
    acc.yield
  } attributes {defaultAttr = #acc<defaultvalue none>}
  acc.copyout accPtr(%in : memref<?xf32>) bounds(%section) async(%n : i32) to varPtr(%a : memref<?xf32>) {dataClause = #acc<data_clause acc_copy>, name = "a(1:n)"}
  acc.kernels async wait {
    acc.loop gang worker vector {
      cf.br ^test
    ^test:
      cf.cond_br %c, ^test, ^done
    ^done:
      acc.yield
    } attributes {independent = [#acc.device_type<none>], unstructured}
    acc.terminator
  } attributes {selfAttr}
  acc.serial wait([#acc.device_type<host>], {%n : i32}) {
  }
  return
}

func.func @data(%a: memref<4x4xi32>, %p: !llvm.ptr, %n: i64, %c: i1) {
  %0 = acc.create varPtr(%a : memref<4x4xi32>) varType(tensor<4x4xi32>) async -> memref<4x4xi32> {dataClause = #acc<data_clause acc_copyout>, modifiers = #acc<data_clause_modifier zero>}
  %1 = acc.present varPtr(%p : !llvm.ptr) varType(f64) varPtrPtr(%p : !llvm.ptr) -> !llvm.ptr
  %2 = acc.nocreate varPtr(%a : memref<4x4xi32>) -> memref<4x4xi32>
  %3 = acc.deviceptr varPtr(%a : memref<4x4xi32>) -> memref<4x4xi32>
  %4 = acc.attach varPtr(%p : !llvm.ptr) varType(i8) -> !llvm.ptr {structured = false}
  %5 = acc.firstprivate_map varPtr(%a : memref<4x4xi32>) -> memref<4x4xi32>
  acc.data if(%c) async(%n : i64) dataOperands(%0, %1, %2, %3 : memref<4x4xi32>, !llvm.ptr, memref<4x4xi32>, memref<4x4xi32>) wait({%n : i64}) {
    %6 = acc.use_device varPtr(%a : memref<4x4xi32>) -> memref<4x4xi32>
    acc.host_data if(%c) dataOperands(%6 : memref<4x4xi32>) {
      acc.terminator
    } attributes {ifPresent}
    acc.terminator
  }
  acc.data {
    acc.terminator
  } attributes {defaultAttr = #acc<defaultvalue present>}
  acc.delete accPtr(%1 : !llvm.ptr) async {dataClause = #acc<data_clause acc_present>}
  acc.enter_data if(%c) async(%n : i64) wait_devnum(%n : i64) wait(%n, %n : i64, i64) dataOperands(%4 : !llvm.ptr)
  %7 = acc.getdeviceptr varPtr(%p : !llvm.ptr) varType(i8) -> !llvm.ptr {dataClause = #acc<data_clause acc_detach>}
  acc.exit_data async wait dataOperands(%7 : !llvm.ptr) attributes {finalize}
  acc.detach accPtr(%7 : !llvm.ptr) {structured = false}
  %8 = acc.update_device varPtr(%a : memref<4x4xi32>) -> memref<4x4xi32>
  acc.update if(%c) async wait({devnum: %n : i64, %n : i64}) dataOperands(%8 : memref<4x4xi32>) attributes {ifPresent}
  acc.update_host accPtr(%8 : memref<4x4xi32>) to varPtr(%a : memref<4x4xi32>) {dataClause = #acc<data_clause acc_update_self>}
  acc.kernel_environment dataOperands(%0 : memref<4x4xi32>) async(%n : i64) wait({devnum: %n : i64, %n : i64}) {
  }
  acc.kernel_environment async wait {
    acc.wait
  }
  acc.wait(%n, %n : i64, i64) async(%n : i64) wait_devnum(%n : i64) if(%c)
  acc.wait async
  acc.init device_num(%n : i64) if(%c) attributes {device_types = [#acc.device_type<nvidia>]}
  acc.set default_async(%n : i64) device_num(%n : i64) if(%c) attributes {device_type = #acc.device_type<host>}
  acc.shutdown
  return
}

func.func @atomics(%x: memref<i32>, %v: memref<i32>, %e: i32, %c: i1) {
  acc.atomic.read if(%c) %v = %x : memref<i32>, memref<i32>, i32
  acc.atomic.write %x = %e : memref<i32>, i32
  acc.atomic.capture if(%c) {
    acc.atomic.update %x : memref<i32> {
    ^bb0(%old: i32):
      %new = arith.addi %old, %e : i32
      acc.yield %new : i32
    }
    acc.atomic.read %v = %x : memref<i32>, memref<i32>, i32
  }
  return
}

memref.global "private" @table : memref<8xf64> = uninitialized {acc.declare = #acc.declare<dataClause = acc_create, implicit = true>}

acc.global_ctor @table_ctor {
  %0 = memref.get_global @table : memref<8xf64> {acc.declare_action = #acc.declare_action<postAlloc = @atomics, preDealloc = @data>}
  %1 = acc.declare_device_resident varPtr(%0 : memref<8xf64>) -> memref<8xf64>
  %2 = acc.declare_link varPtr(%0 : memref<8xf64>) -> memref<8xf64>
  %token = acc.declare_enter dataOperands(%1, %2 : memref<8xf64>, memref<8xf64>)
  acc.declare dataOperands(%1 : memref<8xf64>) {
    acc.terminator
  }
  acc.declare_exit token(%token) dataOperands(%1 : memref<8xf64>)
  acc.declare_exit token(%token)
  acc.terminator
}

acc.global_dtor @table_dtor {
  acc.terminator
}

func.func private @helper() attributes {acc.routine_info = #acc.routine_info<[@r0, @r1]>, acc.specialized_routine = #acc.specialized_routine<@r0, <gang_dim2>, "helper">, kinds = [#acc<construct acc_construct_wait>, #acc.recipe_kind<private_recipe>, #acc.par_level<seq>]}
acc.routine @r0 func(@helper) bind(@atomics, "other" [#acc.device_type<nvidia>]) gang(dim: 2 : i64) nohost
acc.routine @r1 func(@helper) gang([#acc.device_type<host>], dim: 3 : i64 [#acc.device_type<radeon>]) worker([#acc.device_type<nvidia>]) implicit
acc.routine @r2 func(@helper) vector
acc.routine @r3 func(@helper) seq
acc.routine @r4 func(@helper) gang
