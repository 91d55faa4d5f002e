// A vector routine reduces into a local variable and returns it: 0 + 1 + ... + (n - 1).

acc.reduction.recipe @add : memref<index> reduction_operator <add> init {
^bb0(%original: memref<index>):
  %zero = arith.constant 0 : index
  %0 = memref.alloca() : memref<index>
  memref.store %zero, %0[] : memref<index>
  acc.yield %0 : memref<index>
} combiner {
^bb0(%into: memref<index>, %from: memref<index>):
  %0 = memref.load %into[] : memref<index>
  %1 = memref.load %from[] : memref<index>
  %2 = arith.addi %0, %1 : index
  memref.store %2, %into[] : memref<index>
  acc.yield %into : memref<index>
}

acc.routine @as_vector func(@triangle) vector
func.func private @triangle(%n: index) -> index attributes {acc.routine_info = #acc.routine_info<[@as_vector]>} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %sum = memref.alloca() : memref<index>
  memref.store %c0, %sum[] : memref<index>
  %part = acc.reduction varPtr(%sum : memref<index>) recipe(@add) -> memref<index>
  acc.loop vector reduction(%part : memref<index>) control(%k : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
    %0 = memref.load %part[] : memref<index>
    %1 = arith.addi %0, %k : index
    memref.store %1, %part[] : memref<index>
    acc.yield
  } attributes {independent = [#acc.device_type<none>]}
  %total = memref.load %sum[] : memref<index>
  return %total : index
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %c50 = arith.constant 50 : index
  %a = memref.alloca() : memref<7xindex>
  acc.parallel {
    acc.loop gang control(%i : index) = (%c0 : index) to (%c7 : index) step (%c1 : index) {
      %n = arith.muli %i, %c50 : index
      %0 = func.call @triangle(%n) : (index) -> index
      memref.store %0, %a[%i] : memref<7xindex>
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  // CHECK: {{^}}0{{$}}
  // CHECK-NEXT: {{^}}1225{{$}}
  // CHECK-NEXT: {{^}}4950{{$}}
  // CHECK-NEXT: {{^}}11175{{$}}
  // CHECK-NEXT: {{^}}19900{{$}}
  // CHECK-NEXT: {{^}}31125{{$}}
  // CHECK-NEXT: {{^}}44850{{$}}
  scf.for %i = %c0 to %c7 step %c1 {
    %0 = memref.load %a[%i] : memref<7xindex>
    vector.print %0 : index
  }
  return
}
