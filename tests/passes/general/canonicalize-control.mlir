// RUN: pragmacc opt %s --canonicalize=test-convergence --split-input-file | filecheck %s

// CHECK-LABEL: @constant_if
// CHECK-NEXT: memref.store %arg2
// CHECK-NEXT: return
func.func @constant_if(%m: memref<i32>, %a: i32, %b: i32) {
  %false = arith.constant false
  scf.if %false {
    memref.store %a, %m[] : memref<i32>
  } else {
    memref.store %b, %m[] : memref<i32>
  }
  return
}

// -----

// CHECK-LABEL: @if_that_only_chooses
// CHECK-NEXT: %0 = arith.select %arg0, %arg1, %arg2
// CHECK-NEXT: return %0
func.func @if_that_only_chooses(%c: i1, %a: i32, %b: i32) -> i32 {
  %0 = scf.if %c -> i32 {
    scf.yield %a : i32
  } else {
    scf.yield %b : i32
  }
  return %0 : i32
}

// -----

// CHECK-LABEL: @short_loops
// CHECK-NOT: scf.for
// CHECK: memref.store %arg1, %arg0[%c2]
// CHECK-NEXT: return
func.func @short_loops(%m: memref<?xi32>, %x: i32) {
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c4 to %c2 step %c2 {
    memref.store %x, %m[%i] : memref<?xi32>
  }
  scf.for %i = %c2 to %c4 step %c2 {
    memref.store %x, %m[%i] : memref<?xi32>
  }
  return
}

// -----

// CHECK-LABEL: @one_parallel_iteration
// CHECK: scf.parallel
func.func @one_parallel_iteration(%m: memref<?xi32>, %x: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.parallel (%i) = (%c0) to (%c1) step (%c1) {
    memref.store %x, %m[%i] : memref<?xi32>
    scf.reduce
  }
  return
}

// -----

// CHECK-LABEL: @carried_values
// CHECK: %0 = scf.for {{.*}} iter_args(%[[SUM:[a-z0-9]+]] = %arg1) -> (f32)
// CHECK-NEXT: %1 = arith.addf %[[SUM]], %arg1
// CHECK-NEXT: scf.yield %1 : f32
func.func @carried_values(%n: index, %x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:3 = scf.for %i = %c0 to %n step %c1 iter_args(%unread = %x, %sum = %x, %same = %x) -> (f32, f32, f32) {
    %square = arith.mulf %unread, %unread : f32
    %next = arith.addf %sum, %same : f32
    scf.yield %square, %next, %same : f32, f32, f32
  }
  return %r#1 : f32
}

// -----

// CHECK-LABEL: @while_values
// CHECK: scf.while (%[[I:[a-z0-9]+]] = %arg0) : (i32) -> i32
// CHECK-NEXT: arith.cmpi slt, %[[I]], %arg1
func.func @while_values(%start: i32, %end: i32) -> i32 {
  %r:2 = scf.while (%i = %start, %limit = %end) : (i32, i32) -> (i32, i32) {
    %go = arith.cmpi slt, %i, %limit : i32
    scf.condition(%go) %i, %limit : i32, i32
  } do {
  ^bb0(%i: i32, %limit: i32):
    %next = arith.addi %i, %i : i32
    scf.yield %next, %limit : i32, i32
  }
  return %r#0 : i32
}

// -----

// CHECK-LABEL: @branches
// CHECK-NEXT: %0 = arith.muli %arg0, %arg0
// CHECK-NEXT: return %0
func.func @branches(%a: i32, %b: i32) -> i32 {
  %true = arith.constant true
  cf.assert %true, "holds"
  cf.cond_br %true, ^left, ^right
^left:
  cf.br ^join(%a : i32)
^right:
  cf.br ^join(%b : i32)
^join(%x: i32):
  %0 = arith.muli %x, %x : i32
  return %0 : i32
}

// -----

// CHECK-LABEL: @endless
// CHECK: ^bb1:
// CHECK-NEXT: cf.br ^bb1
func.func @endless(%a: i32) {
  cf.br ^one(%a : i32)
^one(%x: i32):
  cf.br ^two
^two:
  cf.br ^one(%x : i32)
}

// -----

// CHECK-LABEL: @switches
// CHECK-NEXT: return %arg1
func.func @switches(%a: i32, %b: i32) -> i32 {
  %c7 = arith.constant 7 : index
  %flag = arith.constant 3 : i32
  %0 = scf.index_switch %c7 -> i32
  case 7 {
    scf.yield %b : i32
  }
  default {
    scf.yield %a : i32
  }
  cf.switch %flag : i32, [default: ^end(%a : i32), 2: ^end(%a : i32), 3: ^end(%0 : i32)]
^end(%x: i32):
  return %x : i32
}

// -----

// CHECK-LABEL: @launch_keeps_its_constants
// CHECK-NEXT: gpu.launch
// CHECK-NEXT: arith.constant 1.0
func.func @launch_keeps_its_constants(%n: index, %m: memref<?xf32>) {
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    scf.for %i = %tx to %n step %sx {
      %one = arith.constant 1.0 : f32
      memref.store %one, %m[%i] : memref<?xf32>
    }
    gpu.terminator
  }
  return
}

// -----

// CHECK-LABEL: @spin
// CHECK: scf.while
// CHECK: llvm.load
func.func @spin(%flag: !llvm.ptr, %busy: i32) {
  scf.while : () -> () {
    %0 = "llvm.load"(%flag) <{alignment = 4 : i64, ordering = 4 : i64}> : (!llvm.ptr) -> i32
    %1 = arith.cmpi eq, %0, %busy : i32
    scf.condition(%1)
  } do {
    scf.yield
  }
  return
}

// -----

// CHECK-LABEL: @one_way_out_never_returns
// CHECK: scf.execute_region {
// CHECK: llvm.unreachable
// CHECK: scf.yield{{$}}
func.func @one_way_out_never_returns(%c: i1, %x: i32) {
  %unused = scf.execute_region -> i32 {
    cf.cond_br %c, ^stop, ^end
  ^stop:
    llvm.unreachable
  ^end:
    scf.yield %x : i32
  }
  return
}
