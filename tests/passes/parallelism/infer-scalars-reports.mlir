// RUN: pragmacc opt %s --acc-infer-scalars="warn-of-reductions=true carried=error" --split-input-file --verify-diagnostics

func.func @inferred(%total: memref<f32>, %x: f32, %lo: index, %n: index, %one: index) {
  acc.parallel {
    acc.loop control(%i : index) = (%lo : index) to (%n : index) step (%one : index) {
      %old = memref.load %total[] : memref<f32>
      %new = arith.addf %old, %x : f32
      // expected-warning @+1 {{'total' is in no reduction clause, and is taken as a '+' reduction}}
      memref.store %new, %total[] : memref<f32>
      acc.yield
    }
    acc.yield
  }
  return
}

// -----

func.func @where_the_least_is(%a: memref<?xf32>, %m: memref<f32>, %j: memref<index>, %lo: index, %n: index, %one: index) {
  %in = acc.copyin varPtr(%j : memref<index>) -> memref<index>
  acc.parallel dataOperands(%in : memref<index>) {
    acc.loop control(%i : index) = (%lo : index) to (%n : index) step (%one : index) {
      %x = memref.load %a[%i] : memref<?xf32>
      %least = memref.load %m[] : memref<f32>
      %less = arith.cmpf olt, %x, %least : f32
      scf.if %less {
        // expected-error @+1 {{'m' carries a value from one iteration to the next}}
        memref.store %x, %m[] : memref<f32>
        // expected-error @+1 {{the iterations of this parallel loop race to write 'j'}}
        memref.store %i, %j[] : memref<index>
      }
      acc.yield
    }
    acc.yield
  }
  return
}

// -----

func.func @read_afterwards(%lo: index, %n: index, %one: index) -> index {
  %t = memref.alloca() : memref<index>
  acc.parallel {
    acc.loop control(%i : index) = (%lo : index) to (%n : index) step (%one : index) {
      // expected-error @+1 {{'t' is read after this parallel loop}}
      memref.store %i, %t[] : memref<index>
      acc.yield
    }
    acc.yield
  }
  %r = memref.load %t[] : memref<index>
  return %r : index
}

// -----

func.func @lost_with_a_firstprivate_copy(%x: index) -> index {
  %t = memref.alloca() : memref<index>
  acc.serial {
    // expected-error @+1 {{'t' is read after this construct, which changes only a copy of it}}
    memref.store %x, %t[] : memref<index>
    acc.yield
  }
  %r = memref.load %t[] : memref<index>
  return %r : index
}
