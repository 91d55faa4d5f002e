// RUN: pragmacc opt %s --offload-target-verifier=soft-check --split-input-file --verify-diagnostics
// RUN: not pragmacc opt %s --offload-target-verifier --split-input-file 2>&1 | filecheck %s
// RUN: pragmacc opt %s --offload-target-verifier=device-type=multicore --split-input-file

func.func @reachable(%x: f32, %a: memref<f32>, %resident: memref<f32, #gpu.address_space<global>>) {
  %device = acc.create varPtr(%a : memref<f32>) -> memref<f32>
  // expected-remark @below {{passed validity check}}
  acc.parallel dataOperands(%device : memref<f32>) {
    memref.store %x, %device[] : memref<f32>
    memref.store %x, %resident[] : memref<f32, #gpu.address_space<global>>
    acc.yield
  }
  return
}

// -----

// CHECK: error: offload target verifier failed due to 1 illegal live-in value(s)
func.func @unmapped(%x: f32) {
  // expected-note @below {{the value of 'peak' is on the host, and no data clause maps it}}
  %a = memref.alloca() {acc.var_name = #acc.var_name<"peak">} : memref<f32>
  // expected-warning @below {{1 illegal live-in value(s)}}
  acc.kernels {
    memref.store %x, %a[] : memref<f32>
    acc.terminator
  }
  return
}

// -----

// CHECK: error: offload target verifier failed due to illegal symbol(s): state, log
memref.global @state : memref<f32> = dense<0.0>
memref.global @declared : memref<f32> = dense<0.0> {acc.declare = #acc.declare<dataClause = acc_copyin>}
func.func private @log()
func.func @symbols() {
  // expected-warning @below {{illegal symbol(s): state, log}}
  acc.serial {
    %0 = memref.get_global @state : memref<f32>
    %1 = memref.get_global @declared : memref<f32>
    func.call @log() : () -> ()
    acc.yield
  }
  return
}
