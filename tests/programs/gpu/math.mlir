// Each device's own math library, against values known to many digits.

func.func private @cbrt(f64) -> f64

func.func private @expect(%found: f64, %wanted: f64, %tolerance: f64) {
  %difference = arith.subf %found, %wanted : f64
  %error = math.absf %difference : f64
  %close = arith.cmpf ole, %error, %tolerance : f64
  cf.assert %close, "the result is too far off"
  return
}

func.func @main() {
  %two = arith.constant 2.0 : f64
  %cell = memref.alloca() : memref<1xf64>
  %c0 = arith.constant 0 : index
  memref.store %two, %cell[%c0] : memref<1xf64>
  acc.serial {
    %x = memref.load %cell[%c0] : memref<1xf64>
    %tight = arith.constant 4.0e-15 : f64
    %exp = math.exp %x : f64
    %e2 = arith.constant 7.38905609893065 : f64
    func.call @expect(%exp, %e2, %tight) : (f64, f64, f64) -> ()
    %sin = math.sin %x : f64
    %sin2 = arith.constant 0.9092974268256817 : f64
    func.call @expect(%sin, %sin2, %tight) : (f64, f64, f64) -> ()
    %cbrt = func.call @cbrt(%x) : (f64) -> f64
    %cbrt2 = arith.constant 1.2599210498948732 : f64
    func.call @expect(%cbrt, %cbrt2, %tight) : (f64, f64, f64) -> ()
    %rsqrt = math.rsqrt %x : f64
    %rsqrt2 = arith.constant 0.7071067811865476 : f64
    func.call @expect(%rsqrt, %rsqrt2, %tight) : (f64, f64, f64) -> ()

    %short = arith.truncf %x : f64 to f32
    %loose = arith.constant 2.0e-7 : f64
    %short_log = math.log %short : f32
    %log = arith.extf %short_log : f32 to f64
    %log2 = arith.constant 0.6931471805599453 : f64
    func.call @expect(%log, %log2, %loose) : (f64, f64, f64) -> ()
    %short_rsqrt = math.rsqrt %short : f32
    %wide_rsqrt = arith.extf %short_rsqrt : f32 to f64
    func.call @expect(%wide_rsqrt, %rsqrt2, %loose) : (f64, f64, f64) -> ()
    acc.yield
  }
  return
}
