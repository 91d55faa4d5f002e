// The builtin, func, scf and cf dialects.

module @outer attributes {test.unit} {
  func.func private @declared(i32 {test.tag}, f32) -> (f32 {test.tag = 1 : i8})
  func.func private @higher((i32) -> i32) -> ((i32) -> i32)

  func.func @structured(%n: index, %i: i32, %x: f32 {test.tag}, %c: i1) -> f32 attributes {no_inline} {
    %one = arith.constant 1 : index
    scf.for %j = %i to %i step %i : i32 {
      %two = arith.constant 1 : index
      %call = func.call @declared(%j, %x) : (i32, f32) -> f32
    } {test.tag}
    %sums:2 = scf.for unsigned %j = %one to %n step %one iter_args(%a = %x, %b = %i) -> (f32, i32) {
      scf.yield %a, %b : f32, i32
    }
    scf.if %c {
      %two = arith.constant 1 : index
    }
    %chosen = scf.if %c -> (f32) {
      scf.yield %sums#0 : f32
    } else {
      scf.yield %x : f32
    }
    %last = scf.while (%a = %i) : (i32) -> f32 {
      scf.condition(%c) %x : f32
    } do {
    ^bb0(%b: f32):
      scf.yield %i : i32
    } attributes {test.tag}
    scf.while : () -> () {
      scf.condition(%c)
    } do {
      scf.yield
    }
    scf.parallel (%j) = (%one) to (%n) step (%one) {
    }
    %totals:2 = scf.parallel (%j, %k) = (%one, %one) to (%n, %n) step (%one, %one) init (%x, %i) -> (f32, i32) {
      scf.reduce(%x, %i : f32, i32) {
      ^bb0(%a: f32, %b: f32):
        scf.reduce.return %a : f32
      }, {
      ^bb0(%a: i32, %b: i32):
        scf.reduce.return %b : i32
      }
    }
    %picked = scf.index_switch %n -> i32
    case 2 {
      scf.yield %i : i32
    }
    default {
      scf.yield %totals#1 : i32
    }
    scf.index_switch %n
    case -1 {
      scf.yield
    }
    default {
    }
    %inner = scf.execute_region -> f32 {
      cf.br ^next
    ^next:
      scf.yield %x : f32
    }
    %f = func.constant @declared : (i32, f32) -> f32
    %indirect = func.call_indirect %f(%i, %x) : (i32, f32) -> f32
    %direct = call @declared(%i, %x) : (i32, f32) -> f32
    return %direct : f32
  }

  func.func @branches(%i: i32, %c: i1) -> i32 {
    cf.assert %c, "must hold"
    cf.br ^defines
  ^uses(%a: i32):
    cf.switch %a : i32, [
      default: ^end(%later : i32),
      4: ^uses(%i : i32),
      -1: ^defines
    ]
  ^defines:
    %later = arith.addi %i, %i : i32
    cf.cond_br %c, ^uses(%later : i32), ^end(%i : i32)
  ^end(%result: i32):
    return %result : i32
  ^never:
    ub.unreachable
  }

  module {
  }
}
