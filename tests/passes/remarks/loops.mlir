// RUN: pragmacc opt %s --acc-emit-remarks-loop=gpu-dim-separator=: --remarks-filter="(open)?acc.*" -o %t 2>&1 | filecheck %s
// RUN: pragmacc opt %s --acc-emit-remarks-loop=wording=gpu --remarks -o %t 2>&1 | filecheck %s --check-prefix=GPU
// RUN: pragmacc opt %s --acc-emit-remarks-loop=wording=host --remarks -o %t 2>&1 | filecheck %s --check-prefix=HOST
// RUN: pragmacc opt %s --acc-emit-remarks-loop --remarks-filter=acc-emit-remarks-data 2>&1 | filecheck %s --check-prefix=QUIET

// Upstream's order is inner loops first.
// CHECK:      f.c:3:1: remark: [Passed] openacc | Category:acc-emit-remarks-loop | Function=sweep | Remark="!$acc loop sequential collapse(3)"
// CHECK-NEXT: f.c:2:1: remark: {{.*}} Remark="!$acc loop worker, vector(64) ! threadidx:y threadidx:x"
// CHECK-NEXT: f.c:2:1: remark: {{.*}} Remark="!$acc loop gang ! blockidx:y"
// CHECK-NEXT: f.c:4:1: remark: {{.*}} Remark="!$acc loop gang ! blockidx:x"
// CHECK-NEXT: f.c:4:1: remark: {{.*}} Remark="!$acc loop sequential"
// CHECK-NOT:  remark

// GPU:      f.c:2:1: remark: this nest of loops runs as gang(dim:2), then worker, vector: blocks and their threads share it
// GPU-NEXT: f.c:3:1: remark: this loop runs in order
// GPU-NEXT: f.c:4:1: remark: this loop runs as gang: blocks share it; or else it runs in order
// GPU-NOT:  remark

// HOST-COUNT-3: remark: this loop runs in order
// HOST-NOT:     remark

// QUIET-NOT: remark:
// QUIET:     func.func @sweep

func.func @sweep(%n: index) {
  %lanes = arith.constant 64 : index
  %x = acc.par_width %lanes {par_dim = #acc.par_dim<thread_x>}
  %y = acc.par_width %n {par_dim = #acc.par_dim<block_y>}
  acc.compute_region launch(%a = %x, %b = %y) {
    %one = arith.constant 1 : index
    scf.parallel (%i) = (%one) to (%b) step (%one) {
      scf.parallel (%j) = (%one) to (%a) step (%one) {
        scf.for %k = %one to %a step %one {
        } {acc.collapse_count = 3 : i64} loc("f.c":3:1)
        scf.reduce
      } {acc.par_dims = #acc<par_dims[thread_y, thread_x]>} loc("f.c":2:1)
      scf.reduce
    } {acc.par_dims = #acc<par_dims[block_y]>} loc("f.c":2:1)
    scf.parallel (%i) = (%one) to (%b) step (%one) {
      scf.reduce
    } {acc.par_dims = #acc<par_dims[block_x]>} loc("f.c":4:1)
    acc.yield
  } {origin = "acc.parallel"}
  acc.compute_region {
    %one = arith.constant 1 : index
    scf.for %i = %one to %one step %one {
    } loc("f.c":4:1)
    acc.yield
  } {origin = "acc.kernels"}
  scf.for %on_host = %lanes to %n step %lanes {
  }
  return
}

// RUN: not pragmacc opt %s --remarks-filter="(acc" 2>&1 | filecheck %s --check-prefix=BAD
// BAD: '--remarks-filter' is not a regular expression
