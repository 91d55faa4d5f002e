// RUN: pragmacc opt %s --acc-map-captures | filecheck %s

// CHECK-LABEL: @unmapped
// CHECK:       %[[B:.*]] = acc.copyin varPtr(%arg1 :
// CHECK-NEXT:  %[[A:.*]] = acc.copyin varPtr(%arg0 : {{.*}} implicit = true
// CHECK-NEXT:  acc.compute_region ins(%arg2 = %[[A]], %arg3 = %[[B]])
// CHECK:       acc.copyout accPtr(%[[A]] : {{.*}} to varPtr(%arg0 :
// CHECK-NEXT:  return

func.func @unmapped(%a: memref<?xf32>, %b: memref<?xf32>) {
  %d = acc.copyin varPtr(%b : memref<?xf32>) -> memref<?xf32>
  acc.compute_region ins(%to = %a, %from = %d) : (memref<?xf32>, memref<?xf32>) {
    memref.copy %from, %to : memref<?xf32> to memref<?xf32>
    acc.yield
  } {origin = "acc.serial"}
  return
}
