// RUN: pragmacc opt %s --acc-return-results | filecheck %s

// CHECK-LABEL: @width
// CHECK:       %[[CELL:.*]] = gpu.alloc
// CHECK:       acc.predicate_region
// CHECK-NEXT:  gpu.block_id
// CHECK:       scf.if
// CHECK-NEXT:  memref.store %arg1, %arg2[]
// CHECK:       gpu.memcpy %[[HOST:.*]], %[[CELL]] :
// CHECK-NEXT:  %[[R:.*]] = memref.load %[[HOST]][]
// CHECK-NEXT:  gpu.dealloc %[[CELL]]
// CHECK-NEXT:  return %[[R]]

func.func @width(%n: index) -> index {
  %w = acc.par_width %n {par_dim = #acc.par_dim<block_x>}
  %r = acc.compute_region launch(%g = %w) ins() : () -> index {
    acc.yield %g : index
  } {origin = "acc.parallel"}
  return %r : index
}
