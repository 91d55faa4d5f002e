// Temporaries and counters that are declared outside a construct, and are in no clause.

func.func private @zeros(%n: index) -> memref<?xindex> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc(%n) : memref<?xindex>
  scf.for %i = %c0 to %n step %c1 {
    memref.store %c0, %a[%i] : memref<?xindex>
  }
  return %a : memref<?xindex>
}

func.func private @print_sum(%a: memref<?xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %a, %c0 : memref<?xindex>
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%s = %c0) -> index {
    %x = memref.load %a[%i] : memref<?xindex>
    %t = arith.addi %s, %x : index
    scf.yield %t : index
  }
  vector.print %sum : index
  return
}

func.func private @square(%x: index) -> index {
  %y = arith.muli %x, %x : index
  return %y : index
}

// The squares below 1000 sum to 999 * 1000 * 1999 / 6.
// CHECK: {{^}}332833500{{$}}
func.func private @a_temporary() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c1000 = arith.constant 1000 : index
  %b = func.call @zeros(%c1000) : (index) -> memref<?xindex>
  %t = memref.alloca() : memref<index>
  memref.store %c0, %t[] : memref<index>
  acc.parallel {
    acc.loop control(%i : index) = (%c0 : index) to (%c1000 : index) step (%c1 : index) {
      %x = func.call @square(%i) : (index) -> index
      memref.store %x, %t[] : memref<index>
      %y = memref.load %t[] : memref<index>
      memref.store %y, %b[%i] : memref<?xindex>
      acc.yield
    }
    acc.yield
  }
  func.call @print_sum(%b) : (memref<?xindex>) -> ()
  return
}

// Element i counts up to i.
// CHECK-NEXT: {{^}}44850{{$}}
func.func private @the_counter_of_an_inner_loop() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c300 = arith.constant 300 : index
  %b = func.call @zeros(%c300) : (index) -> memref<?xindex>
  %j = memref.alloca() : memref<index>
  memref.store %c0, %j[] : memref<index>
  acc.parallel {
    acc.loop gang vector control(%i : index) = (%c0 : index) to (%c300 : index) step (%c1 : index) {
      memref.store %c0, %j[] : memref<index>
      cf.br ^test
    ^test:
      %count = memref.load %j[] : memref<index>
      %more = arith.cmpi slt, %count, %i : index
      cf.cond_br %more, ^body, ^done
    ^body:
      %x = memref.load %b[%i] : memref<?xindex>
      %y = arith.addi %x, %c1 : index
      memref.store %y, %b[%i] : memref<?xindex>
      %old_j = memref.load %j[] : memref<index>
      %new_j = arith.addi %old_j, %c1 : index
      memref.store %new_j, %j[] : memref<index>
      cf.br ^test
    ^done:
      acc.yield
    }
    acc.yield
  }
  func.call @print_sum(%b) : (memref<?xindex>) -> ()
  return
}

// Prints the sum of the counter's values, and the last product of a nest.
func.func private @walk(%from: index, %to: index, %step: index, %inner: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %s = memref.alloca() : memref<index>
  memref.store %c0, %s[] : memref<index>
  %t = memref.alloca() : memref<index>
  memref.store %c7, %t[] : memref<index>
  acc.kernels {
    acc.loop control(%i : index) = (%from : index) to (%to : index) step (%step : index) {
      %old_s = memref.load %s[] : memref<index>
      %new_s = arith.addi %old_s, %i : index
      memref.store %new_s, %s[] : memref<index>
      acc.loop control(%j : index) = (%c0 : index) to (%inner : index) step (%c1 : index) {
        %x = arith.muli %i, %j : index
        memref.store %x, %t[] : memref<index>
        acc.yield
      }
      acc.yield
    }
    acc.terminator
  }
  %final_s = memref.load %s[] : memref<index>
  vector.print %final_s : index
  %final_t = memref.load %t[] : memref<index>
  vector.print %final_t : index
  return
}

// 1 + 4 + 7 and 7 * 4; 10 + 6 + 2 and 2 * 4; no outer iterations; no inner ones.
// CHECK-NEXT: {{^}}12{{$}}
// CHECK-NEXT: {{^}}28{{$}}
// CHECK-NEXT: {{^}}18{{$}}
// CHECK-NEXT: {{^}}8{{$}}
// CHECK-NEXT: {{^}}0{{$}}
// CHECK-NEXT: {{^}}7{{$}}
// CHECK-NEXT: {{^}}12{{$}}
// CHECK-NEXT: {{^}}7{{$}}
func.func private @last_values_for_any_step() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c5 = arith.constant 5 : index
  %c10 = arith.constant 10 : index
  %down = arith.constant -4 : index
  func.call @walk(%c1, %c10, %c3, %c5) : (index, index, index, index) -> ()
  func.call @walk(%c10, %c0, %down, %c5) : (index, index, index, index) -> ()
  func.call @walk(%c1, %c10, %down, %c5) : (index, index, index, index) -> ()
  func.call @walk(%c1, %c10, %c3, %c0) : (index, index, index, index) -> ()
  return
}

// As C has them: the temporary and the sum are behind pointers.
// CHECK-NEXT: {{^}}9900{{$}}
func.func private @scalars_behind_pointers() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c100 = arith.constant 100 : index
  %one = arith.constant 1 : i64
  %zero = arith.constant 0 : i64
  %t = llvm.alloca %one x i64 : (i64) -> !llvm.ptr
  %s = llvm.alloca %one x i64 : (i64) -> !llvm.ptr
  llvm.store %zero, %s : i64, !llvm.ptr
  acc.parallel {
    acc.loop control(%i : index) = (%c0 : index) to (%c100 : index) step (%c1 : index) {
      %x = arith.index_cast %i : index to i64
      llvm.store %x, %t : i64, !llvm.ptr
      %old = llvm.load %s : !llvm.ptr -> i64
      %y = llvm.load %t : !llvm.ptr -> i64
      %twice = arith.addi %x, %y : i64
      %new = arith.addi %old, %twice : i64
      llvm.store %new, %s : i64, !llvm.ptr
      acc.yield
    }
    acc.yield
  }
  %sum = llvm.load %s : !llvm.ptr -> i64
  vector.print %sum : i64
  return
}

func.func private @follow(%from: memref<?xindex>, %to: memref<?xindex>) {
  %c1 = arith.constant 1 : index
  %c100 = arith.constant 100 : index
  acc.parallel {
    acc.loop gang control(%i : index) = (%c1 : index) to (%c100 : index) step (%c1 : index) {
      %before = arith.subi %i, %c1 : index
      %x = memref.load %from[%before] : memref<?xindex>
      %y = memref.load %to[%i] : memref<?xindex>
      %z = arith.addi %x, %y : index
      %next = arith.addi %z, %c1 : index
      memref.store %next, %to[%i] : memref<?xindex>
      acc.yield
    } attributes {auto_ = [#acc.device_type<none>]}
    acc.yield
  }
  func.call @print_sum(%to) : (memref<?xindex>) -> ()
  return
}

// An auto loop runs once in all, whether its arrays are apart or the same.
// CHECK-NEXT: {{^}}99{{$}}
// CHECK-NEXT: {{^}}4950{{$}}
func.func private @auto_under_parallel() {
  %c100 = arith.constant 100 : index
  %a = func.call @zeros(%c100) : (index) -> memref<?xindex>
  %b = func.call @zeros(%c100) : (index) -> memref<?xindex>
  func.call @follow(%a, %b) : (memref<?xindex>, memref<?xindex>) -> ()
  func.call @follow(%a, %a) : (memref<?xindex>, memref<?xindex>) -> ()
  return
}

memref.global "private" @flag : memref<index> = dense<0> {acc.declare = #acc.declare<dataClause = acc_copyin>}

// A declared global is the device's, and not a firstprivate copy.
// CHECK-NEXT: {{^}}3{{$}}
func.func private @a_global_flag() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c42 = arith.constant 42 : index
  %c100 = arith.constant 100 : index
  %out = func.call @zeros(%c1) : (index) -> memref<?xindex>
  %flag = memref.get_global @flag : memref<index>
  acc.parallel {
    acc.loop control(%i : index) = (%c0 : index) to (%c100 : index) step (%c1 : index) {
      %hit = arith.cmpi eq, %i, %c42 : index
      scf.if %hit {
        memref.store %c3, %flag[] : memref<index>
      }
      acc.yield
    }
    acc.yield
  }
  acc.serial {
    %x = memref.load %flag[] : memref<index>
    memref.store %x, %out[%c0] : memref<?xindex>
    acc.yield
  }
  func.call @print_sum(%out) : (memref<?xindex>) -> ()
  return
}

// A loop of blocks, counting down from 10: each of those elements gains one, in one gang only.
// CHECK-NEXT: {{^}}10{{$}}
func.func private @an_unstructured_loop() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c10 = arith.constant 10 : index
  %c20 = arith.constant 20 : index
  %a = func.call @zeros(%c20) : (index) -> memref<?xindex>
  acc.parallel num_gangs({%c3 : index}) {
    acc.loop gang {
      cf.br ^test(%c10 : index)
    ^test(%i: index):
      %more = arith.cmpi sgt, %i, %c0 : index
      cf.cond_br %more, ^body, ^done
    ^body:
      %x = memref.load %a[%i] : memref<?xindex>
      %y = arith.addi %x, %c1 : index
      memref.store %y, %a[%i] : memref<?xindex>
      %next = arith.subi %i, %c1 : index
      cf.br ^test(%next : index)
    ^done:
      acc.yield
    } attributes {unstructured}
    acc.yield
  }
  func.call @print_sum(%a) : (memref<?xindex>) -> ()
  return
}

func.func @main() {
  func.call @a_temporary() : () -> ()
  func.call @the_counter_of_an_inner_loop() : () -> ()
  func.call @last_values_for_any_step() : () -> ()
  func.call @scalars_behind_pointers() : () -> ()
  func.call @auto_under_parallel() : () -> ()
  func.call @a_global_flag() : () -> ()
  func.call @an_unstructured_loop() : () -> ()
  return
}
