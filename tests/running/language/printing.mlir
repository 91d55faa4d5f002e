// mlir-runner's functions for printing.

func.func private @printI64(i64)
func.func private @printU64(i64)
func.func private @printF32(f32)
func.func private @printF64(f64)
func.func private @printOpen()
func.func private @printClose()
func.func private @printComma()
func.func private @printNewline()
func.func private @printString(!llvm.ptr)
func.func private @printMemrefF32(memref<*xf32>)
func.func private @printMemrefF64(memref<*xf64>) attributes {llvm.emit_c_interface}
func.func private @printMemrefF16(memref<*xf16>) attributes {llvm.emit_c_interface}
func.func private @printMemrefBF16(memref<*xbf16>) attributes {llvm.emit_c_interface}
func.func private @printMemrefI8(memref<*xi8>) attributes {llvm.emit_c_interface}
func.func private @printMemrefI16(memref<*xi16>) attributes {llvm.emit_c_interface}
func.func private @printMemrefI32(memref<*xi32>)
func.func private @printMemrefI64(memref<*xi64>)
func.func private @printMemrefInd(memref<*xindex>)
func.func private @printMemrefC32(memref<*xcomplex<f32>>)
func.func private @printMemrefC64(memref<*xcomplex<f64>>)
func.func private @printMemref1dF32(memref<?xf32>) attributes {llvm.emit_c_interface}
func.func private @printMemref0dF32(memref<f32>) attributes {llvm.emit_c_interface}
func.func private @printMemrefShapeF32(memref<*xf32>) attributes {llvm.emit_c_interface}

llvm.mlir.global internal constant @greeting("100% \22text\22\0A\00")
memref.global "private" constant @cube : memref<2x2x3xf32> = dense<[[[1.0, 2.5, -3.0], [1.0e10, 1.0e-7, 0.1]], [[-0.0, 0x7F800000, 0x7FC00000], [123456.7, 1234567.0, 12.0]]]>
memref.global "private" constant @row : memref<3xf32> = dense<[1.0, 2.0, 3.5]>
memref.global "private" constant @point : memref<f32> = dense<0.25>
memref.global "private" constant @doubles : memref<2x2xf64> = dense<[[0.1, 1.0e300], [-2.0, 3.14159265]]>
memref.global "private" constant @halves : memref<3xf16> = dense<[0.1, -2.0, 6.0e-8]>
memref.global "private" constant @brains : memref<2xbf16> = dense<[0.1, -2.0]>
memref.global "private" constant @bytes : memref<3xi8> = dense<[65, 66, 48]>
memref.global "private" constant @shorts : memref<2xi16> = dense<[-7, 300]>
memref.global "private" constant @ints : memref<2x1xi32> = dense<-7>
memref.global "private" constant @longs : memref<2xi64> = dense<[-9223372036854775807, 5]>
memref.global "private" constant @places : memref<2xindex> = dense<[-1, 5]>
memref.global "private" constant @pairs : memref<2xcomplex<f32>> = dense<[(1.0, -2.5), (0.0, 1.0e9)]>
memref.global "private" constant @wide_pairs : memref<1xcomplex<f64>> = dense<(0.1, 2.0)>

func.func private @scalars() {
  %i = arith.constant -5 : i64
  %x = arith.constant 0.1 : f32
  %y = arith.constant -1.5e-20 : f64
  %text = llvm.mlir.addressof @greeting : !llvm.ptr
  call @printOpen() : () -> ()
  call @printI64(%i) : (i64) -> ()
  call @printComma() : () -> ()
  call @printU64(%i) : (i64) -> ()
  call @printComma() : () -> ()
  call @printF32(%x) : (f32) -> ()
  call @printComma() : () -> ()
  call @printF64(%y) : (f64) -> ()
  call @printClose() : () -> ()
  call @printNewline() : () -> ()
  call @printString(%text) : (!llvm.ptr) -> ()
  return
}

func.func private @floats() {
  %cube = memref.get_global @cube : memref<2x2x3xf32>
  %0 = memref.cast %cube : memref<2x2x3xf32> to memref<*xf32>
  call @printMemrefF32(%0) : (memref<*xf32>) -> ()
  call @printMemrefShapeF32(%0) : (memref<*xf32>) -> ()
  %part = memref.subview %cube[1, 0, 0] [1, 2, 2] [1, 1, 2] : memref<2x2x3xf32> to memref<2x2xf32, strided<[3, 2], offset: 6>>
  %1 = memref.cast %part : memref<2x2xf32, strided<[3, 2], offset: 6>> to memref<*xf32>
  call @printMemrefF32(%1) : (memref<*xf32>) -> ()
  %point = memref.get_global @point : memref<f32>
  %2 = memref.cast %point : memref<f32> to memref<*xf32>
  call @printMemrefF32(%2) : (memref<*xf32>) -> ()
  call @printMemref0dF32(%point) : (memref<f32>) -> ()
  %row = memref.get_global @row : memref<3xf32>
  %3 = memref.cast %row : memref<3xf32> to memref<?xf32>
  call @printMemref1dF32(%3) : (memref<?xf32>) -> ()
  %doubles = memref.get_global @doubles : memref<2x2xf64>
  %4 = memref.cast %doubles : memref<2x2xf64> to memref<*xf64>
  call @printMemrefF64(%4) : (memref<*xf64>) -> ()
  %halves = memref.get_global @halves : memref<3xf16>
  %5 = memref.cast %halves : memref<3xf16> to memref<*xf16>
  call @printMemrefF16(%5) : (memref<*xf16>) -> ()
  %brains = memref.get_global @brains : memref<2xbf16>
  %6 = memref.cast %brains : memref<2xbf16> to memref<*xbf16>
  call @printMemrefBF16(%6) : (memref<*xbf16>) -> ()
  %pairs = memref.get_global @pairs : memref<2xcomplex<f32>>
  %7 = memref.cast %pairs : memref<2xcomplex<f32>> to memref<*xcomplex<f32>>
  call @printMemrefC32(%7) : (memref<*xcomplex<f32>>) -> ()
  %wide = memref.get_global @wide_pairs : memref<1xcomplex<f64>>
  %8 = memref.cast %wide : memref<1xcomplex<f64>> to memref<*xcomplex<f64>>
  call @printMemrefC64(%8) : (memref<*xcomplex<f64>>) -> ()
  return
}

func.func private @integers() {
  %bytes = memref.get_global @bytes : memref<3xi8>
  %0 = memref.cast %bytes : memref<3xi8> to memref<*xi8>
  call @printMemrefI8(%0) : (memref<*xi8>) -> ()
  %shorts = memref.get_global @shorts : memref<2xi16>
  %1 = memref.cast %shorts : memref<2xi16> to memref<*xi16>
  call @printMemrefI16(%1) : (memref<*xi16>) -> ()
  %ints = memref.get_global @ints : memref<2x1xi32>
  %2 = memref.cast %ints : memref<2x1xi32> to memref<*xi32>
  call @printMemrefI32(%2) : (memref<*xi32>) -> ()
  %longs = memref.get_global @longs : memref<2xi64>
  %3 = memref.cast %longs : memref<2xi64> to memref<*xi64>
  call @printMemrefI64(%3) : (memref<*xi64>) -> ()
  %places = memref.get_global @places : memref<2xindex>
  %4 = memref.cast %places : memref<2xindex> to memref<*xindex>
  call @printMemrefInd(%4) : (memref<*xindex>) -> ()
  return
}

func.func @main() {
  call @scalars() : () -> ()
  call @floats() : () -> ()
  call @integers() : () -> ()
  return
}
