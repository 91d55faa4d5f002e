// RUN: pragmacc opt %s --lower-printing | filecheck %s

// CHECK-LABEL: @show
// CHECK-NEXT:  %[[WIDE:.*]] = arith.extf %arg0
// CHECK-NEXT:  call @pragmacc_print_float(%[[WIDE]])
// CHECK:       call @pragmacc_print_text(
// CHECK-NEXT:  call @pragmacc_print_unsigned(%arg1)
// CHECK-NEXT:  call @printNewline()

func.func private @printU64(i64)

func.func @printNewline() {
  return
}

func.func @show(%x: f32, %n: i64) {
  vector.print %x : f32
  call @printU64(%n) : (i64) -> ()
  call @printNewline() : () -> ()
  return
}
