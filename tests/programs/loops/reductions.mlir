// Reductions that no clause names, or that a clause names on one loop of a nest.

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

// CHECK: {{^}}10{{$}}
func.func private @a_second_update_that_never_runs() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c10 = arith.constant 10 : index
  %count = memref.alloca() : memref<index>
  memref.store %c0, %count[] : memref<index>
  acc.parallel {
    acc.loop control(%i : index) = (%c0 : index) to (%c10 : index) step (%c1 : index) {
      %old_count = memref.load %count[] : memref<index>
      %new_count = arith.addi %old_count, %c1 : index
      memref.store %new_count, %count[] : memref<index>
      %never = arith.cmpi sgt, %i, %c10 : index
      scf.if %never {
        %again = memref.load %count[] : memref<index>
        %more = arith.addi %again, %c1 : index
        memref.store %more, %count[] : memref<index>
      }
      acc.yield
    }
    acc.yield
  }
  %final_count = memref.load %count[] : memref<index>
  vector.print %final_count : index
  return
}

// One, and one for each multiple of 3 below 1000.
// CHECK-NEXT: {{^}}335{{$}}
func.func private @the_start_value_counts_once() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c7 = arith.constant 7 : index
  %c1000 = arith.constant 1000 : index
  %s = memref.alloca() : memref<index>
  memref.store %c1, %s[] : memref<index>
  acc.parallel num_gangs({%c7 : index}) {
    acc.loop control(%i : index) = (%c0 : index) to (%c1000 : index) step (%c1 : index) {
      %rest = arith.remsi %i, %c3 : index
      %flag = arith.cmpi eq, %rest, %c0 : index
      scf.if %flag {
        %old_s = memref.load %s[] : memref<index>
        %new_s = arith.addi %old_s, %c1 : index
        memref.store %new_s, %s[] : memref<index>
      }
      acc.yield
    }
    acc.yield
  }
  %final_s = memref.load %s[] : memref<index>
  vector.print %final_s : index
  return
}

// CHECK-NEXT: {{^}}435{{$}}
func.func private @a_sum_of_the_counter() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c30 = arith.constant 30 : index
  %sum = memref.alloca() : memref<index>
  memref.store %c0, %sum[] : memref<index>
  acc.parallel {
    acc.loop control(%k : index) = (%c0 : index) to (%c30 : index) step (%c1 : index) {
      %old_sum = memref.load %sum[] : memref<index>
      %new_sum = arith.addi %old_sum, %k : index
      memref.store %new_sum, %sum[] : memref<index>
      acc.yield
    }
    acc.yield
  }
  %final_sum = memref.load %sum[] : memref<index>
  vector.print %final_sum : index
  return
}

acc.reduction.recipe @five_sums : memref<5xindex> reduction_operator <add> init {
^bb0(%original: memref<5xindex>):
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %five = arith.constant 5 : index
  %copy = memref.alloca() : memref<5xindex>
  scf.for %i = %zero to %five step %one {
    memref.store %zero, %copy[%i] : memref<5xindex>
  }
  acc.yield %copy : memref<5xindex>
} combiner {
^bb0(%total: memref<5xindex>, %part: memref<5xindex>):
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %five = arith.constant 5 : index
  scf.for %i = %zero to %five step %one {
    %x = memref.load %total[%i] : memref<5xindex>
    %y = memref.load %part[%i] : memref<5xindex>
    %z = arith.addi %x, %y : index
    memref.store %z, %total[%i] : memref<5xindex>
  }
  acc.yield %total : memref<5xindex>
}

// CHECK-COUNT-5: {{^}}20{{$}}
func.func private @an_array_named_on_the_outer_loop() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %c25 = arith.constant 25 : index
  %zeros = func.call @zeros(%c5) : (index) -> memref<?xindex>
  %v = memref.cast %zeros : memref<?xindex> to memref<5xindex>
  acc.parallel {
    %r = acc.reduction varPtr(%v : memref<5xindex>) recipe(@five_sums) -> memref<5xindex>
    acc.loop reduction(%r : memref<5xindex>) control(%i : index) = (%c0 : index) to (%c4 : index) step (%c1 : index) {
      acc.loop control(%j : index) = (%c0 : index) to (%c25 : index) step (%c1 : index) {
        %bin = arith.remsi %j, %c5 : index
        %old = memref.load %v[%bin] : memref<5xindex>
        %new = arith.addi %old, %c1 : index
        memref.store %new, %v[%bin] : memref<5xindex>
        acc.yield
      }
      acc.yield
    }
    acc.yield
  }
  scf.for %i = %c0 to %c5 step %c1 {
    %x = memref.load %v[%i] : memref<5xindex>
    vector.print %x : index
  }
  return
}

// 55 for each of 100 rows.
// CHECK-NEXT: {{^}}5500{{$}}
func.func private @a_sum_for_each_row() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %c11 = arith.constant 11 : index
  %c100 = arith.constant 100 : index
  %rows = func.call @zeros(%c100) : (index) -> memref<?xindex>
  %s = memref.alloca() : memref<index>
  memref.store %c7, %s[] : memref<index>
  acc.parallel {
    acc.loop gang control(%i : index) = (%c0 : index) to (%c100 : index) step (%c1 : index) {
      memref.store %c0, %s[] : memref<index>
      acc.loop vector control(%j : index) = (%c1 : index) to (%c11 : index) step (%c1 : index) {
        %old_s = memref.load %s[] : memref<index>
        %new_s = arith.addi %old_s, %j : index
        memref.store %new_s, %s[] : memref<index>
        acc.yield
      }
      %sum = memref.load %s[] : memref<index>
      memref.store %sum, %rows[%i] : memref<?xindex>
      acc.yield
    }
    acc.yield
  }
  func.call @print_sum(%rows) : (memref<?xindex>) -> ()
  return
}

// The construct sets the sum, and uses it: 4950 for each of 100 elements.
// CHECK-NEXT: {{^}}495000{{$}}
// CHECK-NEXT: {{^}}4950{{$}}
func.func private @a_sum_that_the_construct_uses() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %c100 = arith.constant 100 : index
  %a = func.call @zeros(%c100) : (index) -> memref<?xindex>
  %s = memref.alloca() : memref<index>
  memref.store %c7, %s[] : memref<index>
  acc.parallel {
    memref.store %c0, %s[] : memref<index>
    acc.loop control(%i : index) = (%c0 : index) to (%c100 : index) step (%c1 : index) {
      %old_s = memref.load %s[] : memref<index>
      %new_s = arith.addi %old_s, %i : index
      memref.store %new_s, %s[] : memref<index>
      acc.yield
    }
    %sum = memref.load %s[] : memref<index>
    acc.loop control(%i : index) = (%c0 : index) to (%c100 : index) step (%c1 : index) {
      memref.store %sum, %a[%i] : memref<?xindex>
      acc.yield
    }
    acc.yield
  }
  func.call @print_sum(%a) : (memref<?xindex>) -> ()
  %final_s = memref.load %s[] : memref<index>
  vector.print %final_s : index
  return
}

// CHECK-NEXT: {{^}}1{{$}}
// CHECK-NEXT: {{^}}200{{$}}
func.func private @maxima_that_no_clause_can_name() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c201 = arith.constant 201 : index
  %zero = arith.constant 0.0 : f32
  %none = arith.constant 0 : i8
  %peak = memref.alloca() : memref<f32>
  %byte = memref.alloca() : memref<i8>
  memref.store %zero, %peak[] : memref<f32>
  memref.store %none, %byte[] : memref<i8>
  acc.parallel {
    acc.loop control(%i : index) = (%c0 : index) to (%c201 : index) step (%c1 : index) {
      %b = arith.index_cast %i : index to i8
      %x = arith.uitofp %b : i8 to f32
      %one_or_nan = arith.divf %x, %x : f32
      %old = memref.load %peak[] : memref<f32>
      %new = arith.maximumf %old, %one_or_nan : f32
      memref.store %new, %peak[] : memref<f32>
      %low = memref.load %byte[] : memref<i8>
      %high = arith.maxui %low, %b : i8
      memref.store %high, %byte[] : memref<i8>
      acc.yield
    }
    acc.yield
  }
  %p = memref.load %peak[] : memref<f32>
  %is_nan = arith.cmpf uno, %p, %p : f32
  %flag = arith.extui %is_nan : i1 to i32
  vector.print %flag : i32
  %h = memref.load %byte[] : memref<i8>
  %wide = arith.extui %h : i8 to i32
  vector.print %wide : i32
  return
}

func.func @main() {
  func.call @a_second_update_that_never_runs() : () -> ()
  func.call @the_start_value_counts_once() : () -> ()
  func.call @a_sum_of_the_counter() : () -> ()
  func.call @an_array_named_on_the_outer_loop() : () -> ()
  func.call @a_sum_for_each_row() : () -> ()
  func.call @a_sum_that_the_construct_uses() : () -> ()
  func.call @maxima_that_no_clause_can_name() : () -> ()
  return
}
