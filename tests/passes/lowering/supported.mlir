// RUN: pragmacc opt %s --check-supported --verify-diagnostics

// expected-error @below {{the name 'pragmacc_map' is reserved for the runtime}}
func.func private @pragmacc_map()

func.func @types(%x: f64) {
  // expected-error @below {{values of type 'f128' are not supported}}
  %wide = arith.extf %x : f64 to f128
  // expected-error @below {{a constant wider than 'f64' is not supported}}
  %one = arith.constant 1.0 : f80
  // expected-error @below {{'gpu.barrier' can only be inside a kernel}}
  gpu.barrier
  return
}

func.func @nested() {
  // expected-note @below {{the kernel begins here}}
  acc.serial {
    // expected-error @below {{'acc.compute_region' is for the host, and cannot be inside a kernel}}
    acc.compute_region {
      acc.yield
    } {origin = "acc.serial"}
    acc.yield
  }
  return
}

// expected-error @below {{the globals take more than 2000 MiB}}
memref.global @huge : memref<300000000xf64> = uninitialized
