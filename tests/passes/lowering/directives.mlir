// RUN: pragmacc opt %s --acc-lower-directives | filecheck %s

// CHECK-LABEL: @waits
// CHECK-NEXT:  scf.if %arg1
// CHECK:       call @pragmacc_wait(%{{.*}}, %arg0,
// CHECK-NEXT:  }
// CHECK:       call @pragmacc_wait_all(
// CHECK:       call @pragmacc_set_default_queue(%{{.*}}, %arg0)

func.func @waits(%q: i64, %if: i1) {
  acc.wait(%q : i64) if(%if)
  acc.wait
  acc.set default_async(%q : i64)
  return
}
