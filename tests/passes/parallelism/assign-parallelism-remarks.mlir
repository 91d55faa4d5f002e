// RUN: pragmacc opt %s --acc-infer-scalars --acc-assign-parallelism --remarks --verify-diagnostics

func.func @total_in_use(%out: memref<f32>, %x: f32, %n: index) {
  acc.parallel {
    %sum = memref.alloca() : memref<f32>
    memref.store %x, %sum[] : memref<f32>
    // expected-remark @+1 {{this loop gets no gangs, since its construct also uses its result}}
    acc.loop control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
      %old = memref.load %sum[] : memref<f32>
      %new = arith.addf %old, %x : f32
      memref.store %new, %sum[] : memref<f32>
      acc.yield
    }
    %total = memref.load %sum[] : memref<f32>
    memref.store %total, %out[] : memref<f32>
    acc.yield
  }
  return
}

func.func @three_deep(%n: index) {
  acc.parallel {
    acc.loop control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
      // expected-remark @+1 {{this loop gets no level: what is free goes to the loops inside it}}
      acc.loop control(%j : index) = (%n : index) to (%n : index) step (%n : index) {
        acc.loop vector control(%k : index) = (%n : index) to (%n : index) step (%n : index) {
          acc.yield
        }
        acc.yield
      }
      acc.yield
    }
    acc.yield
  }
  return
}
