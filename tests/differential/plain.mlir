// Programs without directives, which test_passes.py gives to the passes that are for any IR.

// -----
// program: arithmetic

func.func @arithmetic(%a: i32, %b: i32, %x: f64, %m: memref<?x4xf32>) -> (i32, i32, i1, f64, index, i32, i32) {
  %c1 = arith.constant 1 : index
  %two = arith.constant 2 : i32
  %three = arith.constant 3 : i32
  %unit = arith.constant 1.0 : f64
  %0 = arith.muli %two, %three : i32
  %1 = arith.addi %0, %a : i32
  %2 = arith.subi %b, %b : i32
  %3 = arith.cmpi slt, %two, %a : i32
  %4 = arith.mulf %unit, %x : f64
  %5 = memref.dim %m, %c1 : memref<?x4xf32>
  %6 = arith.muli %a, %b : i32
  %7 = arith.muli %b, %a : i32
  return %1, %2, %3, %4, %5, %6, %7 : i32, i32, i1, f64, index, i32, i32
}

// -----
// program: narrowing casts
// differs: canonicalize: Narrowing casts

func.func @narrow(%a: index) -> index {
  %0 = arith.index_cast %a : index to i32
  %1 = arith.index_cast %0 : i32 to index
  return %1 : index
}

// -----
// program: control flow

func.func @control(%m: memref<?xi32>, %a: i32, %b: i32, %c: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %true = arith.constant true
  scf.if %true {
    memref.store %a, %m[%n] : memref<?xi32>
  }
  scf.for %i = %c0 to %c1 step %c1 {
    memref.store %b, %m[%i] : memref<?xi32>
  }
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %a, %same = %b) -> (i32, i32) {
    %0 = memref.load %m[%i] : memref<?xi32>
    %1 = memref.load %m[%i] : memref<?xi32>
    %2 = arith.muli %0, %1 : i32
    %3 = arith.addi %sum, %2 : i32
    scf.yield %3, %same : i32, i32
  }
  cf.cond_br %c, ^left, ^right
^left:
  cf.br ^join(%r#0 : i32)
^right:
  cf.br ^join(%r#1 : i32)
^join(%x: i32):
  return %x : i32
}

// -----
// program: one parallel iteration
// differs: canonicalize: One parallel iteration

func.func @once(%m: memref<?xi32>, %x: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.parallel (%i) = (%c0) to (%c1) step (%c1) {
    memref.store %x, %m[%i] : memref<?xi32>
    scf.reduce
  }
  return
}

// -----
// program: launch
// differs: canonicalize: Constants in a launch

func.func @launch(%n: index, %m: memref<?xf32>) {
  %half = arith.constant 0.5 : f32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    %one = arith.constant 1.0 : f32
    memref.store %one, %m[%tx] : memref<?xf32>
    memref.store %half, %m[%ty] : memref<?xf32>
    gpu.terminator
  }
  return
}
