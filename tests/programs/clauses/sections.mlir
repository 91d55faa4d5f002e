// Constructs find the sections and views of data that is already mapped, and map what is not.

func.func private @filled(%n: index, %value: i32) -> memref<?xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc(%n) : memref<?xi32>
  scf.for %i = %c0 to %n step %c1 {
    memref.store %value, %a[%i] : memref<?xi32>
  }
  return %a : memref<?xi32>
}

func.func private @expect(%a: memref<?xi32>, %from: index, %to: index, %wanted: i32) {
  %c1 = arith.constant 1 : index
  scf.for %i = %from to %to step %c1 {
    %found = memref.load %a[%i] : memref<?xi32>
    %same = arith.cmpi eq, %found, %wanted : i32
    cf.assert %same, "an element is wrong"
  }
  return
}

// Only 20 to 79 are on the device, and the construct names neither the array nor its view.
func.func private @inside_a_section() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c20 = arith.constant 20 : index
  %c40 = arith.constant 40 : index
  %c60 = arith.constant 60 : index
  %c79 = arith.constant 79 : index
  %c80 = arith.constant 80 : index
  %c100 = arith.constant 100 : index
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %k3 = arith.constant 3 : i32
  %a = func.call @filled(%c100, %k1) : (index, i32) -> memref<?xi32>
  %view = memref.subview %a[40] [60] [1] : memref<?xi32> to memref<60xi32, strided<[1], offset: 40>>
  %b = acc.bounds lowerbound(%c20 : index) upperbound(%c79 : index)
  %d = acc.copyin varPtr(%a : memref<?xi32>) bounds(%b) -> memref<?xi32> {dataClause = #acc<data_clause acc_copy>}
  acc.data dataOperands(%d : memref<?xi32>) {
    acc.parallel {
      acc.loop gang vector control(%i : index) = (%c20 : index) to (%c40 : index) step (%c1 : index) {
        %old = memref.load %a[%i] : memref<?xi32>
        %new = arith.addi %old, %k1 : i32
        memref.store %new, %a[%i] : memref<?xi32>
        %old_viewed = memref.load %view[%i] : memref<60xi32, strided<[1], offset: 40>>
        %new_viewed = arith.addi %old_viewed, %k2 : i32
        memref.store %new_viewed, %view[%i] : memref<60xi32, strided<[1], offset: 40>>
        acc.yield
      } attributes {independent = [#acc.device_type<none>]}
      acc.yield
    }
    acc.terminator
  }
  acc.copyout accPtr(%d : memref<?xi32>) bounds(%b) to varPtr(%a : memref<?xi32>) {dataClause = #acc<data_clause acc_copy>}
  func.call @expect(%a, %c0, %c20, %k1) : (memref<?xi32>, index, index, i32) -> ()
  func.call @expect(%a, %c20, %c40, %k2) : (memref<?xi32>, index, index, i32) -> ()
  func.call @expect(%a, %c40, %c60, %k1) : (memref<?xi32>, index, index, i32) -> ()
  func.call @expect(%a, %c60, %c80, %k3) : (memref<?xi32>, index, index, i32) -> ()
  func.call @expect(%a, %c80, %c100, %k1) : (memref<?xi32>, index, index, i32) -> ()
  return
}

// What one view writes, the other reads.
func.func private @overlapping_views() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c60 = arith.constant 60 : index
  %c61 = arith.constant 61 : index
  %c62 = arith.constant 62 : index
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %k60 = arith.constant 60 : i32
  %a = func.call @filled(%c62, %k0) : (index, i32) -> memref<?xi32>
  %low = memref.subview %a[1] [60] [1] : memref<?xi32> to memref<60xi32, strided<[1], offset: 1>>
  %high = memref.subview %a[2] [60] [1] : memref<?xi32> to memref<60xi32, strided<[1], offset: 2>>
  acc.serial {
    scf.for %i = %c0 to %c60 step %c1 {
      %old = memref.load %low[%i] : memref<60xi32, strided<[1], offset: 1>>
      %new = arith.addi %old, %k1 : i32
      memref.store %new, %high[%i] : memref<60xi32, strided<[1], offset: 2>>
    }
    acc.yield
  }
  func.call @expect(%a, %c61, %c62, %k60) : (memref<?xi32>, index, index, i32) -> ()
  return
}

// The array that is only read and the one that is written turn out to be one.
func.func private @add_one(%from: memref<?xi32>, %to: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c30 = arith.constant 30 : index
  %k1 = arith.constant 1 : i32
  acc.parallel {
    acc.loop control(%i : index) = (%c0 : index) to (%c30 : index) step (%c1 : index) {
      %old = memref.load %from[%i] : memref<?xi32>
      %new = arith.addi %old, %k1 : i32
      memref.store %new, %to[%i] : memref<?xi32>
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  return
}

// Five steps between two buffers that change places on the device.
func.func private @swapped_buffers() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %c30 = arith.constant 30 : index
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %k5 = arith.constant 5 : i32
  %a = func.call @filled(%c30, %k0) : (index, i32) -> memref<?xi32>
  %b = func.call @filled(%c30, %k0) : (index, i32) -> memref<?xi32>
  %da = acc.copyin varPtr(%a : memref<?xi32>) -> memref<?xi32>
  %db = acc.create varPtr(%b : memref<?xi32>) -> memref<?xi32> {dataClause = #acc<data_clause acc_copyout>}
  acc.data dataOperands(%da, %db : memref<?xi32>, memref<?xi32>) {
    %last:2 = scf.for %t = %c0 to %c5 step %c1 iter_args(%from = %da, %to = %db) -> (memref<?xi32>, memref<?xi32>) {
      acc.parallel {
        acc.loop control(%i : index) = (%c0 : index) to (%c30 : index) step (%c1 : index) {
          %old = memref.load %from[%i] : memref<?xi32>
          %new = arith.addi %old, %k1 : i32
          memref.store %new, %to[%i] : memref<?xi32>
          acc.yield
        } attributes {independent = [#acc.device_type<none>]}
        acc.yield
      }
      scf.yield %to, %from : memref<?xi32>, memref<?xi32>
    }
    acc.terminator
  }
  acc.delete accPtr(%da : memref<?xi32>) {dataClause = #acc<data_clause acc_copyin>}
  acc.copyout accPtr(%db : memref<?xi32>) to varPtr(%b : memref<?xi32>)
  func.call @expect(%b, %c0, %c30, %k5) : (memref<?xi32>, index, index, i32) -> ()
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c30 = arith.constant 30 : index
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  func.call @inside_a_section() : () -> ()
  func.call @overlapping_views() : () -> ()
  func.call @swapped_buffers() : () -> ()
  %a = func.call @filled(%c30, %k0) : (index, i32) -> memref<?xi32>
  func.call @add_one(%a, %a) : (memref<?xi32>, memref<?xi32>) -> ()
  func.call @expect(%a, %c0, %c30, %k1) : (memref<?xi32>, index, index, i32) -> ()
  return
}
