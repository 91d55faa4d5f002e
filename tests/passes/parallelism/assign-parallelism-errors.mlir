// RUN: pragmacc opt %s --acc-assign-parallelism --split-input-file --verify-diagnostics

func.func @gang_inside_vector(%lo: index, %n: index, %one: index) {
  acc.parallel {
    // expected-note @+1 {{the outer loop}}
    acc.loop vector control(%i : index) = (%lo : index) to (%n : index) step (%one : index) {
      // expected-error @+1 {{a gang loop cannot be inside a vector loop}}
      acc.loop gang control(%j : index) = (%lo : index) to (%n : index) step (%one : index) {
        acc.yield
      }
      acc.yield
    }
    acc.yield
  }
  return
}

// -----

acc.routine @lanes_routine func(@lanes) vector

func.func @lanes(%lo: index, %n: index, %one: index) attributes {acc.routine_info = #acc.routine_info<[@lanes_routine]>} {
  // expected-error @+1 {{a worker loop cannot be in a vector routine}}
  acc.loop worker control(%i : index) = (%lo : index) to (%n : index) step (%one : index) {
    acc.yield
  }
  return
}
