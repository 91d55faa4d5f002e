// The pull of all bodies on each, repeated with the data on the device. A body is x, y, z and mass.
func.func @nbody(%bodies: memref<?x4xf32>, %pulls: memref<?x4xf32>, %repeats: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0.0 : f32
  %softening = arith.constant 0.01 : f32
  %n = memref.dim %bodies, %c0 : memref<?x4xf32>
  %d_bodies = acc.copyin varPtr(%bodies : memref<?x4xf32>) -> memref<?x4xf32>
  %d_pulls = acc.create varPtr(%pulls : memref<?x4xf32>) -> memref<?x4xf32> {dataClause = #acc<data_clause acc_copyout>}
  acc.data dataOperands(%d_bodies, %d_pulls : memref<?x4xf32>, memref<?x4xf32>) {
    scf.for %repeat = %c0 to %repeats step %c1 {
      acc.parallel combined(loop) {
        acc.loop combined(parallel) control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
          %xi = memref.load %bodies[%i, %c0] : memref<?x4xf32>
          %yi = memref.load %bodies[%i, %c1] : memref<?x4xf32>
          %zi = memref.load %bodies[%i, %c2] : memref<?x4xf32>
          %pull:3 = scf.for %j = %c0 to %n step %c1
              iter_args(%ax = %zero, %ay = %zero, %az = %zero) -> (f32, f32, f32) {
            %xj = memref.load %bodies[%j, %c0] : memref<?x4xf32>
            %yj = memref.load %bodies[%j, %c1] : memref<?x4xf32>
            %zj = memref.load %bodies[%j, %c2] : memref<?x4xf32>
            %mass = memref.load %bodies[%j, %c3] : memref<?x4xf32>
            %dx = arith.subf %xj, %xi : f32
            %dy = arith.subf %yj, %yi : f32
            %dz = arith.subf %zj, %zi : f32
            %x2 = math.fma %dx, %dx, %softening : f32
            %xy2 = math.fma %dy, %dy, %x2 : f32
            %r2 = math.fma %dz, %dz, %xy2 : f32
            %inverse = math.rsqrt %r2 : f32
            %square = arith.mulf %inverse, %inverse : f32
            %weighted = arith.mulf %mass, %inverse : f32
            %strength = arith.mulf %weighted, %square : f32
            %bx = math.fma %dx, %strength, %ax : f32
            %by = math.fma %dy, %strength, %ay : f32
            %bz = math.fma %dz, %strength, %az : f32
            scf.yield %bx, %by, %bz : f32, f32, f32
          }
          memref.store %pull#0, %pulls[%i, %c0] : memref<?x4xf32>
          memref.store %pull#1, %pulls[%i, %c1] : memref<?x4xf32>
          memref.store %pull#2, %pulls[%i, %c2] : memref<?x4xf32>
          memref.store %zero, %pulls[%i, %c3] : memref<?x4xf32>
          acc.yield
        } attributes {independent = [#acc.device_type<none>]}
        acc.yield
      }
    }
    acc.terminator
  }
  acc.copyout accPtr(%d_pulls : memref<?x4xf32>) to varPtr(%pulls : memref<?x4xf32>)
  acc.delete accPtr(%d_bodies : memref<?x4xf32>) {dataClause = #acc<data_clause acc_copyin>}
  return
}
