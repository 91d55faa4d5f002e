// The memref and llvm dialects.

memref.global @external : memref<2xi8>
memref.global "private" constant @table : memref<2x2xf32> = dense<[[1.0, 2.0], [3.0, 0.1]]> {alignment = 64 : i64}
memref.global "private" @counter : memref<i64> = dense<7>

func.func @memref(%a: memref<8x?xf32>, %bytes: memref<64xi8>, %i: index, %x: f32, %m: memref<4xf32, affine_map<(d0) -> (d0 * 2)>, 3>) {
  %0 = memref.alloc(%i) {alignment = 16 : i64} : memref<?x4xf32>
  %1 = memref.alloca() : memref<f32>
  %2 = memref.alloca() : memref<2x6xf32>
  %3 = memref.get_global @table : memref<2x2xf32>
  %4 = memref.load %a[%i, %i] {nontemporal = true} : memref<8x?xf32>
  memref.store %x, %1[] : memref<f32>
  %5 = memref.dim %a, %i : memref<8x?xf32>
  %6 = memref.cast %a : memref<8x?xf32> to memref<*xf32>
  %7 = memref.rank %6 : memref<*xf32>
  %8 = memref.subview %a[%i, 0] [1, %i] [1, 2] : memref<8x?xf32> to memref<?xf32, strided<[2], offset: ?>>
  %9 = memref.subview %2[1, 2] [1, 3] [1, 1] : memref<2x6xf32> to memref<1x3xf32, strided<[6, 1], offset: 8>>
  %10 = memref.reinterpret_cast %1 to offset: [%i], sizes: [3], strides: [%i] : memref<f32> to memref<3xf32, strided<[?], offset: ?>>
  %11 = memref.view %bytes[%i][%i] : memref<64xi8> to memref<?xf64>
  %12 = memref.collapse_shape %2 [[0, 1]] : memref<2x6xf32> into memref<12xf32>
  %13 = memref.expand_shape %a [[0, 1], [2]] output_shape [2, 4, %i] : memref<8x?xf32> into memref<2x4x?xf32>
  %14 = memref.transpose %2 (r, c) -> (c, r) : memref<2x6xf32> to memref<6x2xf32, strided<[1, 6]>>
  %15:6 = memref.extract_strided_metadata %a : memref<8x?xf32> -> memref<f32>, index, index, index, index, index
  %16 = memref.extract_aligned_pointer_as_index %a : memref<8x?xf32> -> index
  %17 = memref.memory_space_cast %1 : memref<f32> to memref<f32, 1>
  %18 = memref.assume_alignment %2, 8 : memref<2x6xf32>
  %19 = memref.atomic_rmw maxnumf %x, %a[%i, %15#3] : (f32, memref<8x?xf32>) -> f32
  %20 = memref.generic_atomic_rmw %1[] : memref<f32> {
  ^bb0(%old: f32):
    %new = arith.mulf %old, %x : f32
    memref.atomic_yield %new : f32
  }
  memref.alloca_scope {
    memref.copy %0, %a : memref<?x4xf32> to memref<8x?xf32>
  }
  memref.dealloc %0 : memref<?x4xf32>
  return
}

llvm.mlir.global internal constant @format("%d\0A\00")
llvm.mlir.global private @seed(42 : i32) {alignment = 4 : i64} : i32
llvm.mlir.global @pair() : !llvm.struct<(i32, ptr)> {
  %0 = llvm.mlir.zero : !llvm.struct<(i32, ptr)>
  llvm.return %0 : !llvm.struct<(i32, ptr)>
}
llvm.func @printf(!llvm.ptr {llvm.noundef}, ...) -> i32

llvm.func internal @pointers(%p: !llvm.ptr, %n: i64, %x: f32) -> f32 {
  %0 = llvm.mlir.constant(1 : i32) : i32
  %1 = llvm.alloca %0 x !llvm.struct<"point", (f32, array<4 x i8>)> {alignment = 8 : i64} : (i32) -> !llvm.ptr
  %2 = llvm.getelementptr inbounds %1[%n, 1, 3] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.struct<"point", (f32, array<4 x i8>)>
  %3 = llvm.load volatile %p {alignment = 4 : i64} : !llvm.ptr -> f32
  %4 = llvm.load %p atomic syncscope("block") acquire {alignment = 4 : i64} : !llvm.ptr -> i32
  llvm.store %x, %p : f32, !llvm.ptr
  %5 = llvm.atomicrmw _and %p, %n monotonic : !llvm.ptr, i64
  %6 = llvm.cmpxchg weak %p, %n, %5 acq_rel monotonic : !llvm.ptr, i64
  %7 = llvm.extractvalue %6[1] : !llvm.struct<(i64, i1)>
  %8 = llvm.mlir.poison : !llvm.struct<(i64, i1)>
  %9 = llvm.insertvalue %n, %8[0] : !llvm.struct<(i64, i1)>
  llvm.fence seq_cst
  %10 = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<3>
  %11 = llvm.ptrtoint %p : !llvm.ptr to i64
  %12 = llvm.inttoptr %11 : i64 to !llvm.ptr
  %13 = llvm.icmp "eq" %p, %12 : !llvm.ptr
  %14 = llvm.fptosi %x : f32 to i8
  %15 = llvm.add %n, %n overflow<nsw> : i64
  %16 = llvm.fmul %x, %x : f32
  %17 = llvm.zext %14 : i8 to i32
  %18 = llvm.mlir.addressof @format : !llvm.ptr
  %19 = llvm.call @printf(%18, %17) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32) -> i32
  "llvm.intr.memcpy"(%p, %1, %n) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  "llvm.intr.memset"(%p, %14, %n) <{isVolatile = true}> : (!llvm.ptr, i8, i64) -> ()
  llvm.cond_br %13, ^done(%x : f32), ^stop
^done(%result: f32):
  llvm.return %result : f32
^stop:
  llvm.unreachable
}
