// RUN: pragmacc opt %s --acc-routine-lowering=device-type=nvidia --split-input-file --verify-diagnostics | filecheck %s

// CHECK: func.func @twice(
// CHECK: acc.routine @r func(@twice_0) worker
// CHECK-NEXT: func.func @twice_0(%arg0: f32) -> f32 attributes {acc.specialized_routine = #acc.specialized_routine<@r, <worker>, "twice">}
// CHECK-NEXT: %0 = acc.par_width {par_dim = #acc.par_dim<thread_y>}
// CHECK-NEXT: %1 = acc.compute_region launch(%{{.*}} = %0) ins(%[[X:[a-z0-9]+]] = %arg0)
// CHECK-NEXT: %[[SUM:.*]] = arith.addf %[[X]], %[[X]]
// CHECK-NEXT: acc.yield %[[SUM]]
// CHECK-NEXT: } {origin = "acc.routine"}
// CHECK-NEXT: return %1
acc.routine @r func(@twice) worker
func.func @twice(%x: f32) -> f32 attributes {acc.routine_info = #acc.routine_info<[@r]>} {
  %0 = arith.addf %x, %x : f32
  return %0 : f32
}

// -----

// CHECK: <gang_dim2>, "either"
// CHECK-NEXT: #acc.par_dim<block_y>
// CHECK: scf.execute_region
// CHECK-COUNT-2: scf.yield
acc.routine @r func(@either) gang(dim: 2 : i64 [#acc.device_type<nvidia>])
func.func @either(%c: i1, %a: i32, %b: i32) -> i32 {
  cf.cond_br %c, ^first, ^second
^first:
  return %a : i32
^second:
  return %b : i32
}

// -----

// CHECK: func.func @device_only(
// CHECK: func.call @device_only()
// CHECK: acc.routine @r func(@device_only_0) seq nohost
acc.routine @r func(@device_only) seq nohost
func.func @device_only() {
  return
}
func.func @caller() {
  acc.serial {
    func.call @device_only() : () -> ()
    acc.yield
  }
  return
}

// -----

// CHECK: acc.routine @bound func(@f)
// CHECK: acc.routine @elsewhere func(@g)
// CHECK-NOT: acc.specialized_routine
acc.routine @bound func(@f) bind("other") seq
acc.routine @elsewhere func(@g) seq
func.func @f() {
  return
}
func.func private @g()

// -----

// expected-error @below {{acc routine function not found: 'missing'}}
acc.routine @r func(@missing) seq
