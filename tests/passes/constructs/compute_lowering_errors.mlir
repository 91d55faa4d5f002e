// RUN: pragmacc opt %s --acc-compute-lowering --split-input-file --verify-diagnostics

func.func @if(%c: i1) {
  // expected-error @below {{the 'if' clause must be lowered before its construct}}
  acc.parallel if(%c) {
    acc.yield
  }
  return
}

// -----

func.func @self() {
  // expected-error @below {{the 'self' clause must be lowered before its construct}}
  acc.serial {
    acc.yield
  } attributes {selfAttr}
  return
}

// -----

func.func @tile(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // expected-error @below {{the 'tile' clause must be lowered before its construct}}
  acc.loop tile({%n : index}) control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
    acc.yield
  } attributes {independent = [#acc.device_type<none>]}
  return
}

// -----

func.func @zero_step(%n: index) {
  %c0 = arith.constant 0 : index
  // expected-error @below {{the step of this loop is zero}}
  acc.loop control(%i : index) = (%c0 : index) to (%n : index) step (%c0 : index) {
    acc.yield
  } attributes {independent = [#acc.device_type<none>]}
  return
}

// -----

func.func @no_gangs() {
  %c0 = arith.constant 0 : i32
  // expected-error @below {{a launch cannot have 0 gangs, workers or vector lanes}}
  acc.parallel num_gangs({%c0 : i32}) {
    acc.yield
  }
  return
}

// -----

func.func @gang_dimension(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  acc.parallel {
    // expected-error @below {{the dim of a gang clause must be the constant 1, 2 or 3}}
    acc.loop gang({dim=%n : index}) control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  return
}

// -----

func.func @uncounted_gang_loop(%n: index, %c: i1) {
  acc.parallel num_gangs({%n : index}) {
    // expected-error @below {{the iterations of this loop cannot be counted, so gangs cannot share them}}
    acc.loop gang {
      cf.br ^again
    ^again:
      cf.cond_br %c, ^again, ^done
    ^done:
      acc.yield
    } attributes {independent = [#acc.device_type<none>], unstructured}
    acc.yield
  }
  return
}

// -----

func.func @width_from_memory(%width: memref<index>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  acc.kernels {
    %lanes = memref.load %width[] : memref<index>
    // expected-remark @below {{the size in 'vector' is not used: it is not known before the launch}}
    acc.loop vector(%lanes : index) control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.terminator
  }
  return
}
