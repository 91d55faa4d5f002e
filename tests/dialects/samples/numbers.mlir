// The arith, math, complex, vector and ub dialects, and literals of every kind.

func.func @constants() attributes {list = [1, 2 : i32, 1.5, 0x7FF0000000000000 : f64, "a\"b\\c\0A\C3\A9", [true, unit], @a::@"b c", i8, {z, a = array<i64: -1, 2>}], "odd key" = array<f32>} {
  %0 = arith.constant 0 : index
  %1 = arith.constant -1 : i32
  %2 = arith.constant 255 : i8
  %3 = arith.constant true
  %4 = arith.constant 0 : index
  %5 = arith.constant 0.1 : f32
  %6 = arith.constant 3.141592653589793 : f64
  %7 = arith.constant 3.1415927 : f32
  %8 = arith.constant 1.2345678e-7 : f32
  %9 = arith.constant 16777217.0 : f64
  %10 = arith.constant -0.0 : f16
  %11 = arith.constant 0xFF800000 : f32
  %12 = arith.constant 1.7976931348623157e308 : f64
  %13 = arith.constant 0.001234567 : f64
  %14 = arith.constant 1.0e39 : f32
  %15 = arith.constant dense<[[1, 2], [3, -4]]> : vector<2x2xi16>
  %16 = arith.constant dense<0x7FC00000> : vector<4xf32>
  %17 = arith.constant dense<[true, false]> : vector<2xi1>
  %18 = arith.constant dense<[(1.0, 2.5), (0.0, -1.0)]> : tensor<2xcomplex<f64>>
  %19 = arith.constant dense<"0x0100000002000000"> : tensor<2xi32>
  %20 = arith.constant 18446744073709551615 : i64
  %21 = arith.constant 1.25 : bf16
  %22 = complex.constant [1.0 : f32, -2.0 : f32] : complex<f32>
  %23 = ub.poison : i32
  return
}

func.func @arith(%i: i32, %x: f32, %v: vector<4xf32>, %n: index) -> (i1, f32) {
  %0 = arith.addi %i, %i overflow<nuw, nsw> : i32
  %1 = arith.divsi %i, %i exact : i32
  %2 = arith.remui %n, %n : index
  %3:2 = arith.addui_extended %i, %i : i32, i1
  %low, %high = arith.mulsi_extended %i, %3#0 : i32
  %4 = arith.remf %x, %x fastmath<contract,nnan> : f32
  %5 = arith.negf %v fastmath<fast> : vector<4xf32>
  %6 = arith.cmpi ult, %n, %n : index
  %7 = arith.cmpf une, %v, %v : vector<4xf32>
  %8 = arith.select %6, %v, %v : vector<4xf32>
  %9 = arith.select %7, %v, %v : vector<4xi1>, vector<4xf32>
  %10 = arith.index_castui %i : i32 to index
  %11 = arith.fptosi %v : vector<4xf32> to vector<4xi64>
  %12 = arith.index_cast %11 : vector<4xi64> to vector<4xindex>
  %13 = arith.trunci %i : i32 to i8
  %14 = arith.truncf %x toward_zero : f32 to f16
  %15 = arith.extf %x : f32 to f64
  %16 = arith.bitcast %x : f32 to i32
  %17 = builtin.unrealized_conversion_cast %i : i32 to ui32
  return %6, %4 : i1, f32
}

func.func @math(%i: i32, %x: f64, %z: complex<f64>) {
  %0 = math.erfc %x fastmath<afn> : f64
  %1 = math.isnan %x : f64
  %2 = math.fma %x, %x, %x : f64
  %3 = math.fpowi %x, %i : f64, i32
  %4 = math.ctpop %i : i32
  %5 = math.powf %x, %x : f64
  %6 = math.clampf %x to [%0, %2] : f64
  %7 = complex.create %x, %x : complex<f64>
  %8 = complex.mul %z, %7 : complex<f64>
  %9 = complex.abs %z : complex<f64>
  %10 = complex.neq %z, %z : complex<f64>
  %11 = complex.conj %z : complex<f64>
  return
}

func.func @vector(%a: memref<?xf32>, %x: f32, %i: index, %mask: vector<4xi1>) {
  %0 = vector.broadcast %x : f32 to vector<4xf32>
  %1 = vector.load %a[%i] : memref<?xf32>, vector<4xf32>
  %2 = vector.maskedload %a[%i], %mask, %0 : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  %3 = vector.step : vector<4xindex>
  %4 = vector.gather %a[%i] [%3], %mask, %0 : memref<?xf32>, vector<4xindex>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  %5 = vector.extract %0[%i] : f32 from vector<4xf32>
  %6 = vector.insert %x, %0[2] : f32 into vector<4xf32>
  %7 = vector.reduction <maxnumf>, %0, %x : vector<4xf32> into f32
  %8 = vector.fma %0, %1, %2 : vector<4xf32>
  %9 = vector.from_elements %x, %x : vector<2xf32>
  %10 = vector.create_mask %i : vector<4xi1>
  %11 = vector.shuffle %0, %1 [0, 5] : vector<4xf32>, vector<4xf32>
  vector.store %0, %a[%i] : memref<?xf32>, vector<4xf32>
  vector.maskedstore %a[%i], %mask, %0 : memref<?xf32>, vector<4xi1>, vector<4xf32>
  vector.scatter %a[%i] [%3], %mask, %0 : memref<?xf32>, vector<4xindex>, vector<4xi1>, vector<4xf32>
  vector.print %0 : vector<4xf32>
  vector.print %i : index punctuation <comma>
  vector.print punctuation <close>
  vector.print str "done\n"
  return
}
