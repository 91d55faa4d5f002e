// RUN: pragmacc opt %s --acc-lower-streams | filecheck %s

// CHECK-LABEL: @on_a_stream
// CHECK-NOT:   gpu.wait
// CHECK:       %[[QUEUE:.*]] = builtin.unrealized_conversion_cast %[[STREAM:.*]] : !gpu.async.token to i64
// CHECK-NEXT:  acc.kernel_environment async(%[[QUEUE]] : i64)
// CHECK-NEXT:  acc.compute_region {
// CHECK:       %[[SAME:.*]] = builtin.unrealized_conversion_cast %[[STREAM]] :
// CHECK-NEXT:  acc.wait(%[[SAME]] : i64)

func.func @on_a_stream() {
  %stream = gpu.wait async
  acc.compute_region stream(%stream : !gpu.async.token) ins() : () {
    acc.yield
  } {origin = "acc.serial"}
  gpu.wait [%stream]
  return
}
