// RUN: pragmacc opt %s --acc-implicit-declare --split-input-file | filecheck %s

// CHECK: memref.global @field : memref<4xf32> = uninitialized{{$}}
// CHECK: memref.global constant @weights {{.*}} {acc.declare = #acc.declare<dataClause = acc_copyin>}
// CHECK: func.func @variable_and_constant
// CHECK-NEXT: memref.get_global @field
// CHECK-NEXT: acc.parallel
// CHECK-NEXT: memref.get_global @weights
memref.global @field : memref<4xf32> = uninitialized
memref.global constant @weights : memref<4xf32> = dense<0.25>
func.func @variable_and_constant() {
  acc.parallel {
    %to = memref.get_global @field : memref<4xf32>
    %from = memref.get_global @weights : memref<4xf32>
    memref.copy %from, %to : memref<4xf32> to memref<4xf32>
    acc.yield
  }
  return
}

// -----

// CHECK-LABEL: func.func @already_declared
// CHECK-NEXT: acc.serial
// CHECK-NEXT: memref.get_global
memref.global @resident : memref<i32> = dense<0> {acc.declare = #acc.declare<dataClause = acc_create>}
func.func @already_declared(%x: i32) {
  acc.serial {
    %0 = memref.get_global @resident : memref<i32>
    memref.store %x, %0[] : memref<i32>
    acc.yield
  }
  return
}

// -----

// CHECK: @counter {{.*}} {acc.declare = #acc.declare<dataClause = acc_copyin>}
// CHECK: @seed {{.*}} {acc.declare = #acc.declare<dataClause = acc_copyin>}
// CHECK: @idle : memref<i32> = dense<0>{{$}}
memref.global @counter : memref<i32> = dense<0>
memref.global @seed : memref<i32> = dense<0>
memref.global @idle : memref<i32> = dense<0>
acc.routine @directive func(@reset) seq
func.func @reset(%x: i32) attributes {acc.routine_info = #acc.routine_info<[@directive]>} {
  %0 = memref.get_global @counter : memref<i32>
  memref.store %x, %0[] : memref<i32>
  return
}
acc.private.recipe @used : memref<i32> init {
^bb0(%original: memref<i32>):
  %0 = memref.get_global @seed : memref<i32>
  acc.yield %0 : memref<i32>
}
acc.private.recipe @unused : memref<i32> init {
^bb0(%original: memref<i32>):
  %0 = memref.get_global @idle : memref<i32>
  acc.yield %0 : memref<i32>
}
func.func @routines_and_recipes(%x: memref<i32>) {
  %0 = acc.private varPtr(%x : memref<i32>) recipe(@used) -> memref<i32>
  acc.parallel private(%0 : memref<i32>) {
    acc.yield
  }
  return
}

// -----

// Two addresses would become two firstprivate copies.
// CHECK-LABEL: func.func @one_address_a_global
// CHECK-NEXT: %0 = memref.get_global
// CHECK-NEXT: acc.serial
// CHECK-NEXT: memref.store %arg0, %0[]
// CHECK-NEXT: memref.load %0[]
memref.global @scalar : memref<i32> = dense<0>
func.func @one_address_a_global(%x: i32) {
  acc.serial {
    %0 = memref.get_global @scalar : memref<i32>
    memref.store %x, %0[] : memref<i32>
    %1 = memref.get_global @scalar : memref<i32>
    %2 = memref.load %1[] : memref<i32>
    acc.yield
  }
  return
}

// -----

// CHECK-LABEL: func.func @in_a_clause
// CHECK-NEXT: %0 = memref.get_global
// CHECK-NOT: memref.get_global
// CHECK: memref.store %arg0, %0[]
memref.global @scalar : memref<i32> = dense<0>
func.func @in_a_clause(%x: i32) {
  %host = memref.get_global @scalar : memref<i32>
  %device = acc.present varPtr(%host : memref<i32>) -> memref<i32>
  acc.data dataOperands(%device : memref<i32>) {
    acc.serial {
      %0 = memref.get_global @scalar : memref<i32>
      memref.store %x, %0[] : memref<i32>
      acc.yield
    }
    acc.terminator
  }
  return
}
