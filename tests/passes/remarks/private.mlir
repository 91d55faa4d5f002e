// RUN: pragmacc opt %s --acc-infer-scalars --acc-implicit-data --acc-emit-remarks-private --remarks-filter="acc.*" -o %t 2>&1 | filecheck %s
// RUN: pragmacc opt %s --acc-infer-scalars --acc-implicit-data --acc-emit-remarks-private=wording=gpu --remarks -o %t 2>&1 | filecheck %s --check-prefix=PLAIN

// CHECK:      f.c:1:1: remark: [Passed] openacc | Category:acc-emit-remarks-private | Function=f | Remark="Generating implicit firstprivate({{.*}}scale{{.*}})"
// CHECK-NEXT: f.c:2:1: remark: {{.*}} Remark="Generating implicit private(t)"
// CHECK-NEXT: f.c:3:1: remark: {{.*}} Remark="Generating implicit private(t)"
// CHECK-NOT:  remark

// PLAIN:      f.c:1:1: remark: implicit firstprivate(scale): each gang starts with a copy
// PLAIN-NEXT: f.c:2:1: remark: implicit private(t): each iteration has its own
// PLAIN-NEXT: f.c:2:1: remark: implicit reduction(*: product): partial results are combined at the end
// PLAIN-NOT:  remark

func.func @f(%scale: memref<f32> {acc.var_name = #acc.var_name<"scale">}, %product: memref<f32>, %n: index) {
  %t = memref.alloca() {acc.var_name = #acc.var_name<"t">} : memref<f32>
  acc.parallel {
    acc.loop control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
      acc.loop control(%j : index) = (%n : index) to (%n : index) step (%n : index) {
        %x = memref.load %scale[] : memref<f32>
        memref.store %x, %t[] : memref<f32>
        %y = memref.load %t[] : memref<f32>
        %old = memref.load %product[] : memref<f32>
        %new = arith.mulf %old, %y : f32
        memref.store %new, %product[] : memref<f32>
        acc.yield
      } loc("f.c":3:1)
      acc.yield
    } loc("f.c":2:1)
    acc.yield
  } loc("f.c":1:1)
  return
}
