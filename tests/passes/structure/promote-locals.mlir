// RUN: pragmacc opt %s --promote-locals | filecheck %s

// CHECK-LABEL: @a_branch_yields_the_value
// CHECK-NEXT:    %[[R:.*]] = scf.if %arg0 -> (f32) {
// CHECK-NEXT:      scf.yield %arg2
// CHECK-NEXT:    } else {
// CHECK-NEXT:      scf.yield %arg1
// CHECK:         return %[[R]]
func.func @a_branch_yields_the_value(%c: i1, %x: f32, %y: f32) -> f32 {
  %s = memref.alloca() : memref<f32>
  memref.store %x, %s[] : memref<f32>
  scf.if %c {
    memref.store %y, %s[] : memref<f32>
  }
  %r = memref.load %s[] : memref<f32>
  return %r : f32
}

// CHECK-LABEL: @a_loop_carries_only_what_the_next_iteration_reads
// CHECK:         %[[ZERO:.*]] = arith.constant 0 : index
// CHECK-NEXT:    %[[R:.*]] = scf.for %[[I:.*]] = {{.*}} iter_args(%[[S:[^ ,]*]] = %[[ZERO]]) -> (index) {
// CHECK-NEXT:      %[[NEW:.*]] = arith.addi %[[S]], %[[I]]
// CHECK-NEXT:      scf.yield %[[NEW]] : index
// CHECK:         return %[[R]]
func.func @a_loop_carries_only_what_the_next_iteration_reads(%n: index, %one: index) -> index {
  %sum = memref.alloca() : memref<1xindex>
  %temporary = memref.alloca() : memref<index>
  scf.for %i = %one to %n step %one {
    %c0 = arith.constant 0 : index
    memref.store %i, %temporary[] : memref<index>
    %old = memref.load %sum[%c0] : memref<1xindex>
    %term = memref.load %temporary[] : memref<index>
    %new = arith.addi %old, %term : index
    memref.store %new, %sum[%c0] : memref<1xindex>
  }
  %first = arith.constant 0 : index
  %r = memref.load %sum[%first] : memref<1xindex>
  return %r : index
}

// CHECK-LABEL: @a_pointer_to_a_local_frees_it_too
// CHECK-NEXT:    return %arg0
func.func @a_pointer_to_a_local_frees_it_too(%x: f64) -> f64 {
  %one = arith.constant 1 : i32
  %value = llvm.alloca %one x f64 : (i32) -> !llvm.ptr
  %pointer = llvm.alloca %one x !llvm.ptr : (i32) -> !llvm.ptr
  llvm.store %value, %pointer : !llvm.ptr, !llvm.ptr
  %p = llvm.load %pointer : !llvm.ptr -> !llvm.ptr
  llvm.store %x, %p : f64, !llvm.ptr
  %r = llvm.load %value : !llvm.ptr -> f64
  return %r : f64
}

// CHECK-LABEL: @a_load_of_another_type_keeps_it
// CHECK:         llvm.alloca
func.func @a_load_of_another_type_keeps_it(%x: f64) -> i64 {
  %one = arith.constant 1 : i32
  %value = llvm.alloca %one x f64 : (i32) -> !llvm.ptr
  llvm.store %x, %value : f64, !llvm.ptr
  %r = llvm.load %value : !llvm.ptr -> i64
  return %r : i64
}

// CHECK-LABEL: @a_construct_may_read_it
// CHECK-NEXT:    acc.parallel {
// CHECK-NEXT:      memref.store %arg0, %arg1[]
func.func @a_construct_may_read_it(%x: f32, %out: memref<f32>) {
  %s = memref.alloca() : memref<f32>
  memref.store %x, %s[] : memref<f32>
  acc.parallel {
    %v = memref.load %s[] : memref<f32>
    memref.store %v, %out[] : memref<f32>
    acc.yield
  }
  return
}

// CHECK-LABEL: @written_named_queued_or_under_default_none
// CHECK-COUNT-4: memref.alloca
func.func @written_named_queued_or_under_default_none(%x: f32, %out: memref<f32>) {
  %written = memref.alloca() : memref<f32>
  %named = memref.alloca() : memref<f32>
  %queued = memref.alloca() : memref<f32>
  %strict = memref.alloca() : memref<f32>
  %in = acc.copyin varPtr(%named : memref<f32>) -> memref<f32>
  acc.parallel dataOperands(%in : memref<f32>) {
    %v = memref.load %named[] : memref<f32>
    memref.store %v, %written[] : memref<f32>
    acc.yield
  }
  acc.serial async {
    %v = memref.load %queued[] : memref<f32>
    memref.store %v, %out[] : memref<f32>
    acc.yield
  }
  acc.serial {
    %v = memref.load %strict[] : memref<f32>
    memref.store %v, %out[] : memref<f32>
    acc.yield
  } attributes {defaultAttr = #acc<defaultvalue none>}
  return
}

// CHECK-LABEL: @blocks_get_arguments_where_values_meet
// CHECK-NEXT:    cf.cond_br %arg0, ^bb1, ^bb2(%arg1 : f32)
// CHECK:         cf.br ^bb2(%arg2 : f32)
// CHECK-NEXT:  ^bb2(%[[R:.*]]: f32):
// CHECK-NEXT:    return %[[R]], %arg1
func.func @blocks_get_arguments_where_values_meet(%c: i1, %x: f32, %y: f32) -> (f32, f32) {
  %s = memref.alloca() : memref<f32>
  %fixed = memref.alloca() : memref<f32>
  memref.store %x, %s[] : memref<f32>
  memref.store %x, %fixed[] : memref<f32>
  cf.cond_br %c, ^set, ^join
^set:
  memref.store %y, %s[] : memref<f32>
  cf.br ^join
^join:
  %r = memref.load %s[] : memref<f32>
  %f = memref.load %fixed[] : memref<f32>
  return %r, %f : f32, f32
}

// CHECK-LABEL: @a_structure_is_split_into_its_members
// CHECK-NOT:     llvm.alloca
// CHECK:         return %arg0, %arg1
func.func @a_structure_is_split_into_its_members(%n: i32, %x: f64) -> (i32, f64) {
  %one = arith.constant 1 : i64
  %s = llvm.alloca %one x !llvm.struct<(i32, f64)> : (i64) -> !llvm.ptr
  %member = llvm.getelementptr %s[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i32, f64)>
  %bytes = llvm.getelementptr %s[8] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.store %n, %s : i32, !llvm.ptr
  llvm.store %x, %member : f64, !llvm.ptr
  %first = llvm.load %s : !llvm.ptr -> i32
  %second = llvm.load %bytes : !llvm.ptr -> f64
  return %first, %second : i32, f64
}

// CHECK-LABEL: @a_union_stays_whole
// CHECK:         llvm.alloca {{.*}} !llvm.array<2 x i32>
// CHECK:         llvm.load
func.func @a_union_stays_whole(%x: f64) -> i32 {
  %one = arith.constant 1 : i64
  %s = llvm.alloca %one x !llvm.array<2 x i32> : (i64) -> !llvm.ptr
  %high = llvm.getelementptr %s[4] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.store %x, %s : f64, !llvm.ptr
  %r = llvm.load %high : !llvm.ptr -> i32
  return %r : i32
}
