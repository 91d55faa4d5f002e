// Programs with directives, which test_passes.py gives to every pass that mlir-opt has too.

// -----
// program: data clauses

func.func @scale(%a: memref<64xf64>, %b: memref<64xf64>, %factor: f64) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %in = acc.copyin varPtr(%a : memref<64xf64>) -> memref<64xf64> {name = "a"}
  %out = acc.create varPtr(%b : memref<64xf64>) -> memref<64xf64> {dataClause = #acc<data_clause acc_copyout>, name = "b"}
  acc.parallel combined(loop) dataOperands(%in, %out : memref<64xf64>, memref<64xf64>) {
    acc.loop combined(parallel) gang vector control(%i : index) = (%c0 : index) to (%c64 : index) step (%c1 : index) {
      %0 = memref.load %in[%i] : memref<64xf64>
      %1 = arith.mulf %0, %factor : f64
      memref.store %1, %out[%i] : memref<64xf64>
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  acc.delete accPtr(%in : memref<64xf64>) {dataClause = #acc<data_clause acc_copyin>, name = "a"}
  acc.copyout accPtr(%out : memref<64xf64>) to varPtr(%b : memref<64xf64>) {name = "b"}
  return
}

// -----
// program: host values in the body
// differs: acc-implicit-data: Order of `present`

func.func @clear(%a: memref<8xi32>, %i: index, %zero: i32) {
  %d = acc.present varPtr(%a : memref<8xi32>) -> memref<8xi32>
  acc.serial dataOperands(%d : memref<8xi32>) {
    memref.store %zero, %a[%i] : memref<8xi32>
    acc.yield
  }
  acc.delete accPtr(%d : memref<8xi32>) {dataClause = #acc<data_clause acc_present>}
  return
}

// -----
// program: data region

func.func @region(%a: memref<8xi32>, %i: index, %x: i32) {
  %d = acc.create varPtr(%a : memref<8xi32>) -> memref<8xi32> {name = "a"}
  acc.data dataOperands(%d : memref<8xi32>) {
    memref.store %x, %a[%i] : memref<8xi32>
    acc.kernels {
      memref.store %x, %a[%i] : memref<8xi32>
      acc.terminator
    }
    acc.terminator
  }
  acc.delete accPtr(%d : memref<8xi32>) {dataClause = #acc<data_clause acc_create>, name = "a"}
  return
}

// -----
// program: implicit array

func.func @fill(%a: memref<8xf32>, %i: index, %x: f32) {
  acc.parallel {
    memref.store %x, %a[%i] : memref<8xf32>
    acc.yield
  }
  return
}

// -----
// program: implicit array of run-time size

func.func @fill(%a: memref<?xf32>, %i: index, %x: f32) {
  acc.kernels {
    memref.store %x, %a[%i] : memref<?xf32>
    acc.terminator
  }
  return
}

// -----
// program: implicit scalars

func.func @scalars(%in: memref<f32>, %out: memref<4xf32>, %i: index) {
  acc.parallel {
    %0 = memref.load %in[] : memref<f32>
    memref.store %0, %out[%i] : memref<4xf32>
    acc.yield
  }
  acc.kernels {
    %0 = memref.load %out[%i] : memref<4xf32>
    memref.store %0, %in[] : memref<f32>
    acc.terminator
  }
  return
}

// -----
// program: default clauses

func.func @defaults(%a: memref<8xf32>, %i: index, %x: f32) {
  acc.parallel {
    memref.store %x, %a[%i] : memref<8xf32>
    acc.yield
  } attributes {defaultAttr = #acc<defaultvalue present>}
  acc.parallel {
    memref.store %x, %a[%i] : memref<8xf32>
    acc.yield
  } attributes {defaultAttr = #acc<defaultvalue none>}
  return
}

// -----
// program: reduction
// differs: acc-specialize-for-host=enable-host-fallback=true: Recipes

acc.reduction.recipe @add_i32 : memref<i32> reduction_operator <add> init {
^bb0(%original: memref<i32>):
  %zero = arith.constant 0 : i32
  %0 = memref.alloca() : memref<i32>
  memref.store %zero, %0[] : memref<i32>
  acc.yield %0 : memref<i32>
} combiner {
^bb0(%into: memref<i32>, %from: memref<i32>):
  %0 = memref.load %into[] : memref<i32>
  %1 = memref.load %from[] : memref<i32>
  %2 = arith.addi %0, %1 : i32
  memref.store %2, %into[] : memref<i32>
  acc.yield %into : memref<i32>
}
func.func @sum(%total: memref<i32>, %first: i32, %end: i32) {
  %c1 = arith.constant 1 : i32
  acc.parallel {
    %r = acc.reduction varPtr(%total : memref<i32>) recipe(@add_i32) -> memref<i32> {name = "total"}
    acc.loop reduction(%r : memref<i32>) control(%i : i32) = (%first : i32) to (%end : i32) step (%c1 : i32) {
      %0 = memref.load %r[] : memref<i32>
      %1 = arith.addi %0, %i : i32
      memref.store %1, %r[] : memref<i32>
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  return
}

// -----
// program: private
// differs: acc-implicit-data: Privatized variables
// differs: acc-specialize-for-host=enable-host-fallback=true: Recipes

acc.private.recipe @private_f32 : memref<f32> init {
^bb0(%original: memref<f32>):
  %0 = memref.alloca() : memref<f32>
  acc.yield %0 : memref<f32>
}
func.func @scratch(%t: memref<f32>, %x: f32) {
  %p = acc.private varPtr(%t : memref<f32>) recipe(@private_f32) -> memref<f32>
  acc.serial private(%p : memref<f32>) {
    memref.store %x, %t[] : memref<f32>
    acc.yield
  }
  return
}

// -----
// program: if clause

func.func @maybe(%a: memref<8xf32>, %i: index, %x: f32, %large: i1) {
  %d = acc.copyin varPtr(%a : memref<8xf32>) -> memref<8xf32> {dataClause = #acc<data_clause acc_copy>}
  acc.parallel dataOperands(%d : memref<8xf32>) if(%large) {
    memref.store %x, %d[%i] : memref<8xf32>
    acc.yield
  }
  acc.copyout accPtr(%d : memref<8xf32>) to varPtr(%a : memref<8xf32>) {dataClause = #acc<data_clause acc_copy>}
  return
}

// -----
// program: serial on a queue

func.func @queued(%queue: i32, %other: i32) {
  acc.serial async(%queue : i32) wait({%other : i32}) {
    acc.yield
  }
  acc.wait(%queue : i32)
  return
}

// -----
// program: tiles
// differs: acc-loop-tiling: Exclusive bounds

func.func @tiles(%a: memref<100x100xf32>, %x: f32, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %any = arith.constant -1 : index
  %d = acc.deviceptr varPtr(%a : memref<100x100xf32>) -> memref<100x100xf32>
  acc.parallel dataOperands(%d : memref<100x100xf32>) {
    acc.loop tile({%c8 : index, %any : index}) control(%i : index, %j : index) = (%c0, %c0 : index, index) to (%n, %n : index, index) step (%c1, %c1 : index, index) {
      memref.store %x, %d[%i, %j] : memref<100x100xf32>
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  return
}

// -----
// program: unstructured data

func.func @lifetime(%a: memref<8xf32>) {
  %true = arith.constant true
  %0 = acc.copyin varPtr(%a : memref<8xf32>) -> memref<8xf32> {structured = false}
  acc.enter_data if(%true) dataOperands(%0 : memref<8xf32>)
  %1 = acc.update_device varPtr(%a : memref<8xf32>) -> memref<8xf32> {structured = false}
  acc.update if(%true) dataOperands(%1 : memref<8xf32>)
  %2 = acc.getdeviceptr varPtr(%a : memref<8xf32>) -> memref<8xf32> {structured = false}
  acc.exit_data if(%true) dataOperands(%2 : memref<8xf32>)
  acc.delete accPtr(%2 : memref<8xf32>) {structured = false}
  return
}

// -----
// program: directive that never runs
// differs: canonicalize: False `if`

func.func @never(%a: memref<8xf32>) {
  %false = arith.constant false
  %0 = acc.copyin varPtr(%a : memref<8xf32>) -> memref<8xf32> {structured = false}
  acc.enter_data if(%false) dataOperands(%0 : memref<8xf32>)
  return
}

// -----
// program: declare in a function

func.func @declared(%a: memref<8xf32>, %i: index, %x: f32) {
  %d = acc.create varPtr(%a : memref<8xf32>) -> memref<8xf32>
  %token = acc.declare_enter dataOperands(%d : memref<8xf32>)
  acc.parallel {
    memref.store %x, %a[%i] : memref<8xf32>
    acc.yield
  }
  acc.declare_exit token(%token) dataOperands(%d : memref<8xf32>)
  acc.delete accPtr(%d : memref<8xf32>) {dataClause = #acc<data_clause acc_create>}
  return
}

// -----
// program: declare with two exits
// differs: acc-implicit-data: Several exits
// differs: openacc-legalize-data-values=host-to-device=true: Several exits
// differs: openacc-legalize-data-values=apply-to-acc-data-construct=false: Several exits
// differs: acc-specialize-for-host=enable-host-fallback=true: Crashes

func.func @two_exits(%a: memref<8xf32>, %i: index, %x: f32, %early: i1) -> f32 {
  %d = acc.create varPtr(%a : memref<8xf32>) -> memref<8xf32>
  %token = acc.declare_enter dataOperands(%d : memref<8xf32>)
  acc.parallel {
    memref.store %x, %a[%i] : memref<8xf32>
    acc.yield
  }
  cf.cond_br %early, ^first, ^second
^first:
  acc.declare_exit token(%token) dataOperands(%d : memref<8xf32>)
  return %x : f32
^second:
  acc.declare_exit token(%token) dataOperands(%d : memref<8xf32>)
  %0 = arith.negf %x : f32
  return %0 : f32
}

// -----
// program: globals

memref.global @field : memref<4xf32> = uninitialized
memref.global constant @weights : memref<4xf32> = dense<0.25>
func.func @globals() {
  acc.parallel {
    %to = memref.get_global @field : memref<4xf32>
    %from = memref.get_global @weights : memref<4xf32>
    memref.copy %from, %to : memref<4xf32> to memref<4xf32>
    acc.yield
  }
  return
}

// -----
// program: a global named twice
// differs: acc-implicit-declare: One address
// differs: cse: Addresses in directives

memref.global @scalar : memref<i32> = dense<0>
func.func @twice(%x: i32) {
  %host = memref.get_global @scalar : memref<i32>
  memref.store %x, %host[] : memref<i32>
  acc.serial {
    %0 = memref.get_global @scalar : memref<i32>
    memref.store %x, %0[] : memref<i32>
    %1 = memref.get_global @scalar : memref<i32>
    memref.store %x, %1[] : memref<i32>
    acc.yield
  }
  return
}

// -----
// program: routines

memref.global @calls : memref<i32> = dense<0>
func.func private @leaf()
func.func private @fallback()
func.func private @log(i32)
acc.routine @bound func(@tuned) bind("fast" [#acc.device_type<nvidia>]) seq
func.func @tuned() attributes {acc.routine_info = #acc.routine_info<[@bound]>} {
  %0 = memref.get_global @calls : memref<i32>
  %1 = memref.load %0[] : memref<i32>
  call @log(%1) : (i32) -> ()
  call @fallback() : () -> ()
  return
}
func.func @caller() {
  acc.parallel {
    func.call @leaf() : () -> ()
    acc.yield
  }
  return
}

// -----
// program: calls

func.func @square(%x: f32) -> f32 {
  %0 = arith.mulf %x, %x : f32
  return %0 : f32
}
func.func @caller(%x: f32) -> f32 {
  %0 = call @square(%x) : (f32) -> f32
  return %0 : f32
}

// -----
// program: directive without its attribute
// differs: acc-implicit-routine: Unlinked directive

acc.routine @lanes func(@row) vector
func.func private @row()
func.func @caller() {
  acc.parallel {
    func.call @row() : () -> ()
    acc.yield
  }
  return
}

// -----
// program: specialized routine

acc.routine @r func(@on_device) seq
func.func @on_device(%a: memref<8xf32>, %i: index, %x: f32) attributes {acc.specialized_routine = #acc.specialized_routine<@r, <seq>, "f">} {
  %d = acc.copyin varPtr(%a : memref<8xf32>) -> memref<8xf32>
  acc.data dataOperands(%d : memref<8xf32>) {
    memref.store %x, %d[%i] : memref<8xf32>
    acc.terminator
  }
  acc.delete accPtr(%d : memref<8xf32>) {dataClause = #acc<data_clause acc_copyin>}
  acc.wait
  return
}

// -----
// program: orphan loop
// differs: acc-specialize-for-host: Unknown steps

acc.routine @r func(@orphan) vector
func.func @orphan(%a: memref<8xi32>, %first: index, %end: index, %step: index, %x: i32) attributes {acc.routine_info = #acc.routine_info<[@r]>} {
  acc.loop vector control(%i : index) = (%first : index) to (%end : index) step (%step : index) {
    memref.store %x, %a[%i] : memref<8xi32>
    acc.yield
  } attributes {independent = [#acc.device_type<none>]}
  return
}

// -----
// program: atomics
// differs: acc-specialize-for-host: Crashes

func.func @atomics(%x: memref<i32>, %v: memref<i32>, %n: i32) {
  acc.atomic.update %x : memref<i32> {
  ^bb0(%old: i32):
    %new = arith.addi %old, %n : i32
    acc.yield %new : i32
  }
  acc.atomic.read %v = %x : memref<i32>, memref<i32>, i32
  acc.atomic.write %x = %n : memref<i32>, i32
  acc.atomic.update %x : memref<i32> {
  ^bb0(%old: i32):
    acc.yield %n : i32
  }
  return
}

// -----
// program: host_data

func.func private @library(memref<8xf32>)
func.func @device_address(%a: memref<8xf32>) {
  %d = acc.use_device varPtr(%a : memref<8xf32>) -> memref<8xf32>
  acc.host_data dataOperands(%d : memref<8xf32>) {
    func.call @library(%d) : (memref<8xf32>) -> ()
    acc.terminator
  }
  return
}

// -----
// program: empty environments
// differs: acc-specialize-for-host=enable-host-fallback=true: Crashes

func.func @empty(%queue: i32) {
  acc.kernel_environment async(%queue : i32) {
  }
  acc.kernel_environment wait({%queue : i32}) {
  }
  acc.kernel_environment wait {
  }
  return
}

// -----
// program: empty environment on a queue
// differs: canonicalize: Queue of a `wait`
// differs: acc-specialize-for-host=enable-host-fallback=true: Crashes

func.func @empty(%queue: i32, %other: i32) {
  acc.kernel_environment async(%queue : i32) wait({%other : i32}) {
  }
  return
}
