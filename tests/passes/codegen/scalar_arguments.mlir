// RUN: pragmacc opt %s --acc-pass-scalars | filecheck %s

// CHECK-LABEL: @by_value
// CHECK-NEXT:  %[[N:.*]] = memref.load %arg0[]
// CHECK-NEXT:  acc.compute_region ins(%arg2 = %[[N]], %arg3 = %arg1) : (i32, memref<i32>)
// CHECK-NEXT:  memref.store %arg2, %arg3[]

func.func @by_value(%host: memref<i32>, %out: memref<i32>) {
  %n = acc.firstprivate_map varPtr(%host : memref<i32>) -> memref<i32>
  acc.compute_region ins(%a = %n, %b = %out) : (memref<i32>, memref<i32>) {
    %v = memref.load %a[] : memref<i32>
    memref.store %v, %b[] : memref<i32>
    acc.yield
  } {origin = "acc.serial"}
  return
}
