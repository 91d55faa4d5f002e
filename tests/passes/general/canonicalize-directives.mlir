// RUN: pragmacc opt %s --canonicalize=test-convergence --split-input-file | filecheck %s

// CHECK-LABEL: @true_if
// CHECK-NEXT: %0 = acc.copyin
// CHECK-NEXT: acc.enter_data dataOperands(%0 : memref<8xf64>)
func.func @true_if(%a: memref<8xf64>) {
  %yes = arith.constant true
  %d = acc.copyin varPtr(%a : memref<8xf64>) -> memref<8xf64> {structured = false}
  acc.enter_data if(%yes) dataOperands(%d : memref<8xf64>)
  return
}

// -----

// CHECK-LABEL: @false_if
// CHECK-NEXT: return
func.func @false_if(%a: memref<8xf64>) {
  %no = arith.constant false
  %d = acc.copyin varPtr(%a : memref<8xf64>) -> memref<8xf64> {structured = false}
  acc.enter_data if(%no) dataOperands(%d : memref<8xf64>)
  %e = acc.getdeviceptr varPtr(%a : memref<8xf64>) -> memref<8xf64> {structured = false}
  acc.exit_data if(%no) dataOperands(%e : memref<8xf64>)
  acc.copyout accPtr(%e : memref<8xf64>) to varPtr(%a : memref<8xf64>) {structured = false}
  return
}

// -----

// CHECK-LABEL: @false_host_data
// CHECK-NEXT: call @library(%arg0)
// CHECK-NEXT: return
func.func @false_host_data(%a: memref<8xf64>) {
  %no = arith.constant false
  %d = acc.use_device varPtr(%a : memref<8xf64>) -> memref<8xf64>
  acc.host_data if(%no) dataOperands(%d : memref<8xf64>) {
    func.call @library(%d) : (memref<8xf64>) -> ()
    acc.terminator
  }
  return
}
func.func private @library(memref<8xf64>)

// -----

// CHECK-LABEL: @atomics
// CHECK-NEXT: acc.atomic.write %arg0 = %arg1
// CHECK-NEXT: return
func.func @atomics(%x: memref<i64>, %new: i64) {
  %one = arith.constant 1 : i64
  acc.atomic.update %x : memref<i64> {
  ^bb0(%old: i64):
    %same = arith.muli %old, %one : i64
    acc.yield %same : i64
  }
  acc.atomic.update %x : memref<i64> {
  ^bb0(%old: i64):
    acc.yield %new : i64
  }
  return
}

// -----

// CHECK-LABEL: @capture_keeps_its_pair
// CHECK: acc.atomic.update
// CHECK: acc.atomic.read
func.func @capture_keeps_its_pair(%x: memref<i64>, %v: memref<i64>) {
  acc.atomic.capture {
    acc.atomic.update %x : memref<i64> {
    ^bb0(%old: i64):
      acc.yield %old : i64
    }
    acc.atomic.read %v = %x : memref<i64>, memref<i64>, i64
  }
  return
}

// -----

// CHECK-LABEL: @empty_environments
// CHECK-NEXT: acc.wait(%arg0 : i32)
// CHECK-NEXT: acc.wait
// CHECK-NEXT: acc.parallel wait
func.func @empty_environments(%q: i32) {
  acc.kernel_environment async(%q : i32) {
  }
  acc.kernel_environment wait(%q : i32) {
  }
  acc.kernel_environment wait {
  }
  acc.parallel wait {
    acc.yield
  }
  return
}

// -----

// CHECK-LABEL: @wait_keeps_its_queue
// CHECK-NEXT: acc.wait(%arg0 : i32) async(%arg1 : i32) wait_devnum(%arg2 : i32)
func.func @wait_keeps_its_queue(%first: i32, %second: i32, %device: i32) {
  acc.kernel_environment async(%second : i32) wait({devnum: %device : i32, %first : i32}) {
  }
  return
}

// -----

// CHECK-LABEL: @region_inputs
// CHECK: acc.compute_region launch(%{{.*}} = %0) ins(%[[M:[a-z0-9]+]] = %arg1) : (memref<f32>)
// CHECK-NEXT: %cst = arith.constant
// CHECK-NEXT: memref.load %[[M]][]
// CHECK: memref.store %{{.*}}, %[[M]][]
func.func @region_inputs(%unused: index, %m: memref<f32>) {
  %width = acc.par_width {par_dim = #acc.par_dim<thread_x>}
  acc.compute_region launch(%lanes = %width) ins(%n = %unused, %a = %m, %b = %m)
      : (index, memref<f32>, memref<f32>) {
    %0 = memref.load %a[] : memref<f32>
    %two = arith.constant 2.0 : f32
    %1 = arith.mulf %0, %two : f32
    memref.store %1, %b[] : memref<f32>
    acc.yield
  } {origin = "acc.parallel"}
  return
}

// -----

// CHECK-LABEL: @unused_clauses
// CHECK-NEXT: acc.copyin
// CHECK-NEXT: acc.present
// CHECK-NEXT: return
func.func @unused_clauses(%a: memref<8xf64>, %n: index) {
  %bounds = acc.bounds extent(%n : index)
  %0 = acc.copyin varPtr(%a : memref<8xf64>) -> memref<8xf64>
  %1 = acc.present varPtr(%a : memref<8xf64>) -> memref<8xf64>
  %2 = acc.getdeviceptr varPtr(%a : memref<8xf64>) bounds(%bounds) -> memref<8xf64>
  return
}

// A directive without control needs its loop, empty or not. The loop inside that one may go.
// CHECK-LABEL: @loop_of_a_directive
// CHECK:         acc.loop gang {
// CHECK-NEXT:      scf.for
// CHECK-NEXT:      }
// CHECK-NEXT:      acc.yield
func.func @loop_of_a_directive() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  acc.loop gang {
    scf.for %i = %c0 to %c1 step %c1 {
      scf.for %j = %c0 to %c1 step %c1 {
      }
    }
    acc.yield
  } attributes {independent = [#acc.device_type<none>]}
  return
}
