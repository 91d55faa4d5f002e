// RUN: pragmacc opt %s --poll-interrupts | filecheck %s

// CHECK-LABEL: @spins
// CHECK:       scf.while
// CHECK:       } do {
// CHECK:         arith.cmpi uge
// CHECK:         call @pragmacc_poll
func.func @spins(%more: i1) {
  scf.while : () -> () {
    scf.condition(%more)
  } do {
    scf.yield
  }
  return
}

// CHECK-LABEL: @in_strips
// CHECK:       %[[SUM:.*]] = scf.for {{.*}} iter_args(%[[SO_FAR:.*]] = %arg1)
// CHECK:         call @pragmacc_poll
// CHECK:         %[[STRIP:.*]] = scf.for {{.*}} iter_args(%{{.*}} = %[[SO_FAR]])
// CHECK-NEXT:      arith.addf
// CHECK:         scf.yield %[[STRIP]]
// CHECK:       return %[[SUM]]
func.func @in_strips(%n: index, %x: f64) -> f64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%s = %x) -> f64 {
    %t = arith.addf %s, %x : f64
    scf.yield %t : f64
  }
  return %sum : f64
}

// CHECK-LABEL: @inner_loop_stays
// CHECK:       scf.for
// CHECK:         call @pragmacc_poll
// CHECK:         scf.for %{{.*}} = %c0 to %arg0
// CHECK-NEXT:      memref.store
// CHECK-NEXT:    }
func.func @inner_loop_stays(%n: index, %x: f64, %a: memref<?xf64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    scf.for %j = %c0 to %n step %c1 {
      memref.store %x, %a[%j] : memref<?xf64>
    }
  }
  return
}

// CHECK-LABEL: @in_kernel
// CHECK-NOT:   call @pragmacc_poll
// CHECK:       gpu.terminator
func.func @in_kernel(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
  }
  return
}
func.func @launches(%n: index) {
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    scf.for %i = %c1 to %n step %c1 {
      func.call @in_kernel(%i) : (index) -> ()
    }
    gpu.terminator
  }
  return
}
