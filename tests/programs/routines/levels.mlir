// A gang routine calls a worker routine, which calls a vector routine, which calls a seq routine.
// Each element is added to once, so a level that ran redundantly would show.

acc.routine @as_seq func(@number) seq
func.func private @number(%i: index, %j: index, %k: index) -> index attributes {acc.routine_info = #acc.routine_info<[@as_seq]>} {
  %c100 = arith.constant 100 : index
  %0 = arith.muli %i, %c100 : index
  %1 = arith.addi %0, %j : index
  %2 = arith.muli %1, %c100 : index
  %3 = arith.addi %2, %k : index
  return %3 : index
}

acc.routine @as_vector func(@row) vector
func.func private @row(%a: memref<3x5x37xindex>, %i: index, %j: index) attributes {acc.routine_info = #acc.routine_info<[@as_vector]>} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c37 = arith.constant 37 : index
  acc.loop vector control(%k : index) = (%c0 : index) to (%c37 : index) step (%c1 : index) {
    %old = memref.load %a[%i, %j, %k] : memref<3x5x37xindex>
    %0 = func.call @number(%i, %j, %k) : (index, index, index) -> index
    %new = arith.addi %old, %0 : index
    memref.store %new, %a[%i, %j, %k] : memref<3x5x37xindex>
    acc.yield
  } attributes {independent = [#acc.device_type<none>]}
  return
}

acc.routine @as_worker func(@plane) worker
func.func private @plane(%a: memref<3x5x37xindex>, %i: index) attributes {acc.routine_info = #acc.routine_info<[@as_worker]>} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  acc.loop worker control(%j : index) = (%c0 : index) to (%c5 : index) step (%c1 : index) {
    func.call @row(%a, %i, %j) : (memref<3x5x37xindex>, index, index) -> ()
    acc.yield
  } attributes {independent = [#acc.device_type<none>]}
  return
}

acc.routine @as_gang func(@volume) gang
func.func private @volume(%a: memref<3x5x37xindex>) attributes {acc.routine_info = #acc.routine_info<[@as_gang]>} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  acc.loop gang control(%i : index) = (%c0 : index) to (%c3 : index) step (%c1 : index) {
    func.call @plane(%a, %i) : (memref<3x5x37xindex>, index) -> ()
    acc.yield
  } attributes {independent = [#acc.device_type<none>]}
  return
}

memref.global "private" @cube : memref<3x5x37xindex> = dense<0>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c5 = arith.constant 5 : index
  %c37 = arith.constant 37 : index
  %a = memref.get_global @cube : memref<3x5x37xindex>
  acc.parallel num_gangs({%c2 : index}) num_workers(%c3 : index) {
    func.call @volume(%a) : (memref<3x5x37xindex>) -> ()
    acc.yield
  }
  // The host runs the same routines in order.
  call @volume(%a) : (memref<3x5x37xindex>) -> ()
  scf.for %i = %c0 to %c3 step %c1 {
    scf.for %j = %c0 to %c5 step %c1 {
      scf.for %k = %c0 to %c37 step %c1 {
        %once = func.call @number(%i, %j, %k) : (index, index, index) -> index
        %twice = arith.addi %once, %once : index
        %found = memref.load %a[%i, %j, %k] : memref<3x5x37xindex>
        %same = arith.cmpi eq, %found, %twice : index
        cf.assert %same, "each element is added to once on the device and once on the host"
      }
    }
  }
  return
}
