// RUN: pragmacc opt %s --cse --split-input-file | filecheck %s

// CHECK-LABEL: @commuted
// CHECK-NEXT: %0 = arith.addi
// CHECK-NEXT: %1 = arith.subi %arg0, %arg1
// CHECK-NEXT: %2 = arith.subi %arg1, %arg0
// CHECK-NEXT: return %0, %0, %1, %2
func.func @commuted(%a: i32, %b: i32) -> (i32, i32, i32, i32) {
  %0 = arith.addi %a, %b : i32
  %1 = arith.addi %b, %a : i32
  %2 = arith.subi %a, %b : i32
  %3 = arith.subi %b, %a : i32
  %unused = arith.muli %a, %b : i32
  return %0, %1, %2, %3 : i32, i32, i32, i32
}

// -----

// CHECK-LABEL: @signed_zeros
// CHECK: return %cst, %cst_0, %cst
func.func @signed_zeros() -> (f32, f32, f32) {
  %0 = arith.constant 0.0 : f32
  %1 = arith.constant -0.0 : f32
  %2 = arith.constant 0.0 : f32
  return %0, %1, %2 : f32, f32, f32
}

// -----

// CHECK-LABEL: @loads
// CHECK: return %0, %0, %1
func.func @loads(%a: memref<f32>, %b: memref<f32>, %c: i1) -> (f32, f32, f32) {
  %0 = memref.load %a[] : memref<f32>
  %1 = memref.load %a[] : memref<f32>
  scf.if %c {
    memref.store %0, %b[] : memref<f32>
  }
  %2 = memref.load %a[] : memref<f32>
  return %0, %1, %2 : f32, f32, f32
}

// -----

// CHECK-LABEL: @load_in_a_loop
// CHECK: memref.load
// CHECK: scf.for
// CHECK-NEXT: memref.load
func.func @load_in_a_loop(%a: memref<f32>, %n: index) {
  %first = memref.load %a[] : memref<f32>
  %c1 = arith.constant 1 : index
  scf.for %i = %c1 to %n step %c1 {
    %now = memref.load %a[] : memref<f32>
    %next = arith.addf %now, %first : f32
    memref.store %next, %a[] : memref<f32>
  }
  return
}

// -----

// CHECK-LABEL: @only_what_dominates
// CHECK: ^bb1:
// CHECK-NEXT: %1 = arith.muli %0, %0
// CHECK: ^bb2:
// CHECK-NEXT: %2 = arith.muli %0, %0
func.func @only_what_dominates(%a: i32, %c: i1) -> i32 {
  %0 = arith.addi %a, %a : i32
  cf.cond_br %c, ^left, ^right
^left:
  %1 = arith.addi %a, %a : i32
  %2 = arith.muli %0, %1 : i32
  return %2 : i32
^right:
  %3 = arith.muli %0, %0 : i32
  return %3 : i32
}

// -----

// CHECK-LABEL: @clauses_and_allocations
// CHECK-COUNT-2: memref.alloca
// CHECK-COUNT-2: acc.copyin
func.func @clauses_and_allocations(%x: memref<f32>) {
  %a = memref.alloca() : memref<f32>
  %b = memref.alloca() : memref<f32>
  memref.copy %a, %b : memref<f32> to memref<f32>
  %0 = acc.copyin varPtr(%x : memref<f32>) -> memref<f32>
  %1 = acc.copyin varPtr(%x : memref<f32>) -> memref<f32>
  acc.delete accPtr(%0 : memref<f32>)
  acc.delete accPtr(%1 : memref<f32>)
  return
}

// -----

// CHECK-LABEL: @private_storage
// CHECK: acc.private_local
// CHECK: scf.parallel
// CHECK-NEXT: acc.private_local
// CHECK-NOT: acc.private_local
func.func @private_storage(%n: index, %x: f32) {
  %c1 = arith.constant 1 : index
  %handle = acc.privatize : () -> !acc.private_type<memref<f32>>
  %outer = acc.private_local %handle : (!acc.private_type<memref<f32>>) -> memref<f32>
  memref.store %x, %outer[] : memref<f32>
  scf.parallel (%i) = (%c1) to (%n) step (%c1) {
    %inner = acc.private_local %handle : (!acc.private_type<memref<f32>>) -> memref<f32>
    %again = acc.private_local %handle : (!acc.private_type<memref<f32>>) -> memref<f32>
    memref.copy %inner, %again : memref<f32> to memref<f32>
    scf.reduce
  } {acc.par_dims = #acc<par_dims[thread_x]>}
  return
}

// -----

memref.global @table : memref<8xf32> = uninitialized

// CHECK-LABEL: @addresses_stay_in_a_construct
// CHECK: acc.serial
// CHECK-NEXT: %[[DEVICE:.*]] = memref.get_global
// CHECK-NEXT: memref.store %arg1, %[[DEVICE]][%1]
func.func @addresses_stay_in_a_construct(%i: index, %x: f32) {
  %host = memref.get_global @table : memref<8xf32>
  %twice = arith.addi %i, %i : index
  memref.store %x, %host[%twice] : memref<8xf32>
  acc.serial {
    %device = memref.get_global @table : memref<8xf32>
    %again = arith.addi %i, %i : index
    memref.store %x, %device[%again] : memref<8xf32>
    acc.yield
  }
  return
}
