// Loops, branches, calls and vectors.

func.func private @collatz(%start: i64) -> (i64, i64) {
  %0 = arith.constant 0 : i64
  %1 = arith.constant 1 : i64
  %3 = arith.constant 3 : i64
  cf.br ^test(%start, %0, %start : i64, i64, i64)
^test(%n: i64, %steps: i64, %peak: i64):
  %done = arith.cmpi eq, %n, %1 : i64
  cf.cond_br %done, ^end, ^step
^step:
  %odd = arith.trunci %n : i64 to i1
  %half = arith.shrui %n, %1 : i64
  %triple = arith.muli %n, %3 : i64
  %up = arith.addi %triple, %1 : i64
  %more = arith.addi %steps, %1 : i64
  %higher = arith.maxsi %peak, %up : i64
  cf.cond_br %odd, ^test(%up, %more, %higher : i64, i64, i64), ^test(%half, %more, %peak : i64, i64, i64)
^end:
  return %steps, %peak : i64, i64
}

func.func private @fibonacci(%n: i32) -> i32 {
  %1 = arith.constant 1 : i32
  cf.switch %n : i32, [default: ^far, 0: ^near(%n : i32), 1: ^near(%1 : i32)]
^near(%known: i32):
  return %known : i32
^far:
  %a = arith.subi %n, %1 : i32
  %b = arith.subi %a, %1 : i32
  %self = func.constant @fibonacci : (i32) -> i32
  %x = func.call_indirect %self(%a) : (i32) -> i32
  %y = func.call @fibonacci(%b) : (i32) -> i32
  %sum = arith.addi %x, %y : i32
  return %sum : i32
}

func.func private @structured(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %low = arith.constant -4 : index
  %swapped:2 = scf.for %i = %low to %n step %c3 iter_args(%a = %c0, %b = %c1) -> (index, index) {
    %kind = scf.index_switch %i -> index
    case -1 { scf.yield %c3 : index }
    case 2 { scf.yield %n : index }
    default { scf.yield %c1 : index }
    %next = arith.addi %a, %kind : index
    scf.yield %b, %next : index, index
  }
  vector.print %swapped#0 : index
  vector.print %swapped#1 : index
  %digits = scf.while (%rest = %n, %count = %c0) : (index, index) -> index {
    %more = arith.cmpi ugt, %n, %count : index
    scf.condition(%more) %count : index
  } do {
  ^bb0(%count: index):
    %next = arith.addi %count, %c3 : index
    scf.yield %n, %next : index, index
  }
  vector.print %digits : index
  %total:2 = scf.parallel (%i, %j) = (%low, %c1) to (%n, %n) step (%c3, %c1) init (%c1, %low) -> (index, index) {
    %product = arith.muli %i, %j : index
    scf.reduce(%product, %product : index, index) {
    ^bb0(%a: index, %b: index):
      %sum = arith.addi %a, %b : index
      scf.reduce.return %sum : index
    }, {
    ^bb0(%a: index, %b: index):
      %most = arith.maxsi %a, %b : index
      scf.reduce.return %most : index
    }
  }
  vector.print %total#0 : index
  vector.print %total#1 : index
  %sign = scf.execute_region -> index {
    %is_zero = arith.cmpi eq, %n, %c0 : index
    cf.cond_br %is_zero, ^zero, ^other
  ^zero:
    scf.yield %c0 : index
  ^other:
    scf.yield %c1 : index
  }
  vector.print %sign : index
  %from = arith.constant 120 : i8
  %to = arith.constant 130 : i8
  %by = arith.constant 4 : i8
  scf.for unsigned %i = %from to %to step %by : i8 {
    vector.print %i : i8
  }
  return
}

func.func private @lanes(%n: index) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %seven = arith.constant 7 : i32
  %a = memref.alloca() : memref<8xi32>
  %steps = vector.step : vector<8xindex>
  %numbers = arith.index_cast %steps : vector<8xindex> to vector<8xi32>
  vector.store %numbers, %a[%c0] : memref<8xi32>, vector<8xi32>
  %mask = vector.create_mask %n : vector<4xi1>
  %sevens = vector.broadcast %seven : i32 to vector<4xi32>
  %some = vector.maskedload %a[%c2], %mask, %sevens : memref<8xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %some : vector<4xi32>
  %quotient = arith.floordivsi %sevens, %some : vector<4xi32>
  vector.print %quotient : vector<4xi32>
  %power = math.ipowi %some, %quotient : vector<4xi32>
  vector.print %power : vector<4xi32>
  %large = arith.constant dense<-2000000000> : vector<4xi32>
  %low, %high = arith.mului_extended %large, %some : vector<4xi32>
  vector.print %high : vector<4xi32>
  %mixed = vector.shuffle %some, %sevens [3, 4, 0, 1] : vector<4xi32>, vector<4xi32>
  %found = vector.gather %a[%c0] [%mixed], %mask, %some : memref<8xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %found : vector<4xi32>
  %sum = vector.reduction <add>, %found, %seven : vector<4xi32> into i32
  vector.print %sum : i32
  return
}

func.func @main() {
  %27 = arith.constant 27 : i64
  %steps, %peak = call @collatz(%27) : (i64) -> (i64, i64)
  vector.print %steps : i64
  vector.print %peak : i64
  %15 = arith.constant 15 : i32
  %rabbits = call @fibonacci(%15) : (i32) -> i32
  vector.print %rabbits : i32
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c11 = arith.constant 11 : index
  call @structured(%c0) : (index) -> ()
  call @structured(%c11) : (index) -> ()
  call @lanes(%c0) : (index) -> ()
  call @lanes(%c3) : (index) -> ()
  return
}
