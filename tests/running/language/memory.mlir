// Views, copies, globals and pointers.

func.func private @printMemrefI32(memref<*xi32>)
func.func private @strlen(!llvm.ptr) -> i64

!any = memref<?x?xi32, strided<[?, ?], offset: ?>>
!pair = !llvm.struct<(i8, f64, !llvm.array<3 x i16>)>

memref.global "private" @counter : memref<i32> = dense<40>
memref.global "private" @blank : memref<4xi32> = uninitialized
memref.global "private" @flags : memref<10xi1> = dense<[true, false, false, true, true, false, true, false, false, true]>
llvm.mlir.global internal @table(dense<[3, 1, 4]> : tensor<3xi32>) : !llvm.array<3 x i32>
llvm.mlir.global internal constant @word("seven\00")

func.func private @show(%a: !any) {
  %0 = memref.cast %a : !any to memref<*xi32>
  call @printMemrefI32(%0) : (memref<*xi32>) -> ()
  return
}

func.func private @numbered(%n: index, %m: index) -> memref<?x?xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc(%n, %m) {alignment = 4096} : memref<?x?xi32>
  scf.for %i = %c0 to %n step %c1 {
    scf.for %j = %c0 to %m step %c1 {
      %row = arith.muli %i, %m : index
      %k = arith.addi %row, %j : index
      %v = arith.index_cast %k : index to i32
      memref.store %v, %a[%i, %j] : memref<?x?xi32>
    }
  }
  %address = memref.extract_aligned_pointer_as_index %a : memref<?x?xi32> -> index
  %page = arith.constant 4096 : index
  %misfit = arith.remui %address, %page : index
  vector.print %misfit : index
  return %a : memref<?x?xi32>
}

func.func private @views(%n: index, %m: index) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %back = arith.constant -1 : index
  %a = call @numbered(%n, %m) : (index, index) -> memref<?x?xi32>
  %part = memref.subview %a[%c1, %c1] [%c2, %c2] [%c2, %c2] : memref<?x?xi32> to !any
  call @show(%part) : (!any) -> ()
  %flipped = memref.subview %part[%c1, %c1] [%c2, %c2] [%back, %back] : !any to !any
  call @show(%flipped) : (!any) -> ()
  %turned = memref.transpose %part (i, j) -> (j, i) : !any to !any
  call @show(%turned) : (!any) -> ()
  %column = memref.subview %a[0, %c2] [%n, 1] [1, 1] : memref<?x?xi32> to memref<?xi32, strided<[?], offset: ?>>
  %folded = memref.expand_shape %column [[0, 1]] output_shape [%c2, 2] : memref<?xi32, strided<[?], offset: ?>> into memref<?x2xi32, strided<[?, ?], offset: ?>>
  %0 = memref.cast %folded : memref<?x2xi32, strided<[?, ?], offset: ?>> to !any
  call @show(%0) : (!any) -> ()
  %flat = memref.collapse_shape %a [[0, 1]] : memref<?x?xi32> into memref<?xi32>
  %window = memref.reinterpret_cast %flat to offset: [%m], sizes: [%c2, %n], strides: [%c1, %c2] : memref<?xi32> to !any
  call @show(%window) : (!any) -> ()
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %flipped : !any -> memref<i32>, index, index, index, index, index
  vector.print %offset : index
  vector.print %sizes#1 : index
  vector.print %strides#0 : index
  %copy = memref.alloca(%c2, %c2) : memref<?x?xi32>
  memref.copy %flipped, %copy : !any to memref<?x?xi32>
  memref.copy %copy, %turned : memref<?x?xi32> to !any
  %unranked = memref.cast %a : memref<?x?xi32> to memref<*xi32>
  %rank = memref.rank %unranked : memref<*xi32>
  %columns = memref.dim %unranked, %c1 : memref<*xi32>
  vector.print %rank : index
  vector.print %columns : index
  %again = memref.cast %unranked : memref<*xi32> to !any
  call @show(%again) : (!any) -> ()
  memref.dealloc %unranked : memref<*xi32>
  return
}

func.func private @bytes() {
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %c13 = arith.constant 13 : index
  %v = arith.constant 0x11223344 : i32
  %raw = memref.alloca() : memref<32xi8>
  %words = memref.view %raw[%c8][] : memref<32xi8> to memref<4xi32>
  memref.store %v, %words[%c1] : memref<4xi32>
  %byte = memref.load %raw[%c13] : memref<32xi8>
  vector.print %byte : i8
  %pages = memref.alloca(%c13) {alignment = 4096} : memref<?xi8>
  %address = memref.extract_aligned_pointer_as_index %pages : memref<?xi8> -> index
  %page = arith.constant 4096 : index
  %misfit = arith.remui %address, %page : index
  vector.print %misfit : index
  %shelf = memref.alloca() : memref<2xmemref<4xi32>>
  memref.store %words, %shelf[%c1] : memref<2xmemref<4xi32>>
  %kept = memref.load %shelf[%c1] : memref<2xmemref<4xi32>>
  %w = memref.load %kept[%c1] : memref<4xi32>
  vector.print %w : i32
  return
}

func.func private @globals() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c10 = arith.constant 10 : index
  %one = arith.constant 1 : i32
  %counter = memref.get_global @counter : memref<i32>
  %old = memref.atomic_rmw addi %one, %counter[] : (i32, memref<i32>) -> i32
  %blank = memref.get_global @blank : memref<4xi32>
  memref.store %old, %blank[%c1] : memref<4xi32>
  %seen = memref.load %blank[%c1] : memref<4xi32>
  vector.print %seen : i32
  %flags = memref.get_global @flags : memref<10xi1>
  scf.for %i = %c0 to %c10 step %c1 {
    %flag = memref.load %flags[%i] : memref<10xi1>
    vector.print %flag : i1 punctuation <comma>
  }
  vector.print punctuation <newline>
  return
}

func.func private @pointers(%k: i64) {
  %table = llvm.mlir.addressof @table : !llvm.ptr
  %entry = llvm.getelementptr %table[0, %k] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<3 x i32>
  %v = llvm.load %entry : !llvm.ptr -> i32
  %short = llvm.trunc %v : i32 to i16
  %pairs = llvm.alloca %k x !pair : (i64) -> !llvm.ptr
  %zero = llvm.mlir.zero : !pair
  %pair = llvm.insertvalue %short, %zero[2, 1] : !pair
  llvm.store %pair, %pairs : !pair, !llvm.ptr
  %second = llvm.getelementptr %pairs[1] : (!llvm.ptr) -> !llvm.ptr, !pair
  %size = llvm.mlir.constant(24 : i64) : i64
  "llvm.intr.memcpy"(%second, %pairs, %size) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  %field = llvm.getelementptr %pairs[1, 2, 1] : (!llvm.ptr) -> !llvm.ptr, !pair
  %found = llvm.load %field : !llvm.ptr -> i16
  vector.print %found : i16
  %from = llvm.ptrtoint %pairs : !llvm.ptr to i64
  %to = llvm.ptrtoint %field : !llvm.ptr to i64
  %distance = llvm.sub %to, %from : i64
  vector.print %distance : i64
  %null = llvm.mlir.zero : !llvm.ptr
  %is_null = llvm.icmp "eq" %field, %null : !llvm.ptr
  vector.print %is_null : i1
  %word = llvm.mlir.addressof @word : !llvm.ptr
  %length = func.call @strlen(%word) : (!llvm.ptr) -> i64
  vector.print %length : i64
  return
}

func.func @main() {
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %two = arith.constant 2 : i64
  call @views(%c4, %c5) : (index, index) -> ()
  call @bytes() : () -> ()
  call @globals() : () -> ()
  call @globals() : () -> ()
  call @pointers(%two) : (i64) -> ()
  return
}
