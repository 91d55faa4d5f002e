// RUN: pragmacc opt %s --expand-arithmetic --flatten-memrefs --split-complex --canonicalize | filecheck %s

// CHECK-LABEL: func @sum
// CHECK:         scf.parallel {{.*}} -> (f32, f32)
// CHECK:           %[[RE:.*]] = llvm.load {{.*}} -> f32
// CHECK:           %[[IM:.*]] = llvm.load {{.*}} -> f32
// CHECK:           scf.reduce(%[[RE]], %[[IM]] : f32, f32)
// CHECK-NOT:     complex.
func.func @sum(%a: memref<?xcomplex<f32>>, %total: memref<complex<f32>>, %z: complex<f32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %sum = scf.parallel (%j) = (%c0) to (%n) step (%c1) init (%z) -> complex<f32> {
      %x = memref.load %a[%j] : memref<?xcomplex<f32>>
      scf.reduce(%x : complex<f32>) {
      ^bb0(%left: complex<f32>, %right: complex<f32>):
        %both = complex.add %left, %right : complex<f32>
        scf.reduce.return %both : complex<f32>
      }
    }
    memref.store %sum, %total[] : memref<complex<f32>>
    gpu.terminator
  }
  return
}
