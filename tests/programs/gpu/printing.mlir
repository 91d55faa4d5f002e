// A kernel prints in order with the host, and code outside the vector loops prints once.

llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.mlir.global internal constant @format("%d %.2f %lld%%\0A\00")

func.func @main() {
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  // CHECK: before
  vector.print str "before\n"
  acc.parallel num_gangs({%c1 : index}) vector_length(%c64 : index) {
    %small = arith.constant -7 : i32
    %half = arith.constant 0.5 : f64
    %large = arith.constant 12345678901234 : i64
    // CHECK-NEXT: -7
    // CHECK-NEXT: 0.5
    // CHECK-NEXT: -7 0.50 12345678901234%
    vector.print %small : i32
    vector.print %half : f64
    %format = llvm.mlir.addressof @format : !llvm.ptr
    llvm.call @printf(%format, %small, %half, %large) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32, f64, i64) -> i32
    acc.yield
  }
  // CHECK-NEXT: after
  vector.print str "after\n"
  return
}
