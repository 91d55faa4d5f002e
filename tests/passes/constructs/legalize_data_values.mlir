// RUN: pragmacc opt %s --openacc-legalize-data-values | filecheck %s --check-prefixes=CHECK,DEVICE,REGION
// RUN: pragmacc opt %s --openacc-legalize-data-values=apply-to-acc-data-construct=false \
// RUN:   | filecheck %s --check-prefixes=CHECK,DEVICE,UNCHANGED
// RUN: pragmacc opt %s --openacc-legalize-data-values \
// RUN:   --openacc-legalize-data-values=host-to-device=false | filecheck %s --check-prefixes=CHECK,HOST,UNCHANGED

acc.reduction.recipe @sum : memref<i32> reduction_operator <add> init {
^bb0(%original: memref<i32>):
  %zero = arith.constant 0 : i32
  %copy = memref.alloca() : memref<i32>
  memref.store %zero, %copy[] : memref<i32>
  acc.yield %copy : memref<i32>
} combiner {
^bb0(%total: memref<i32>, %part: memref<i32>):
  %x = memref.load %total[] : memref<i32>
  %y = memref.load %part[] : memref<i32>
  %z = arith.addi %x, %y : i32
  memref.store %z, %total[] : memref<i32>
  acc.yield %total : memref<i32>
}

// CHECK-LABEL: @own_clause
// CHECK:         %[[D:.*]] = acc.create
// DEVICE:        memref.load %[[D]][]
// HOST:          memref.load %arg0[]
func.func @own_clause(%s: memref<i32>) {
  %d = acc.create varPtr(%s : memref<i32>) -> memref<i32>
  acc.kernels dataOperands(%d : memref<i32>) {
    %x = memref.load %s[] : memref<i32>
    acc.terminator
  }
  return
}

// CHECK-LABEL: @data_region_leaves_host_code
// CHECK:         %[[D:.*]] = acc.create
// CHECK:         memref.store %arg1, %arg0[]
// REGION:        memref.load %[[D]][]
// UNCHANGED:     memref.load %arg0[]
func.func @data_region_leaves_host_code(%s: memref<i32>, %x: i32) {
  %d = acc.create varPtr(%s : memref<i32>) -> memref<i32>
  acc.data dataOperands(%d : memref<i32>) {
    memref.store %x, %s[] : memref<i32>
    acc.serial {
      %y = memref.load %s[] : memref<i32>
      acc.yield
    }
    acc.terminator
  }
  return
}

func.func private @library(memref<i32>)

// CHECK-LABEL: @host_data
// CHECK:         %[[D:.*]] = acc.use_device
// REGION:        call @library(%[[D]])
// UNCHANGED:     call @library(%arg0)
func.func @host_data(%s: memref<i32>) {
  %d = acc.use_device varPtr(%s : memref<i32>) -> memref<i32>
  acc.host_data dataOperands(%d : memref<i32>) {
    func.call @library(%s) : (memref<i32>) -> ()
    acc.terminator
  }
  return
}

// CHECK-LABEL: @reductions_nest
// CHECK:         acc.copyin
// CHECK:         %[[OUTER:.*]] = acc.reduction varPtr(%arg0 :
// DEVICE:        %[[INNER:.*]] = acc.reduction varPtr(%[[OUTER]] :
// DEVICE:        memref.store %arg1, %[[INNER]][]
// DEVICE:        memref.load %[[OUTER]][]
// HOST:          memref.store %arg1, %arg0[]
// HOST:          memref.load %arg0[]
func.func @reductions_nest(%s: memref<i32>, %x: i32, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %d = acc.copyin varPtr(%s : memref<i32>) -> memref<i32>
  %outer = acc.reduction varPtr(%s : memref<i32>) recipe(@sum) -> memref<i32>
  %inner = acc.reduction varPtr(%s : memref<i32>) recipe(@sum) -> memref<i32>
  acc.parallel dataOperands(%d : memref<i32>) reduction(%outer : memref<i32>) {
    acc.loop reduction(%inner : memref<i32>) control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
      memref.store %x, %s[] : memref<i32>
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    %y = memref.load %s[] : memref<i32>
    acc.yield
  }
  return
}

// CHECK-LABEL: @declare_with_two_exits
// CHECK:         %[[D:.*]] = acc.create
// CHECK:         memref.load %arg0[]
// CHECK:         acc.declare_enter
// DEVICE:        memref.load %[[D]][]
// HOST:          memref.load %arg0[]
// CHECK:         acc.declare_exit
// CHECK:         acc.declare_exit
// CHECK:         memref.load %arg0[]
func.func @declare_with_two_exits(%s: memref<i32>, %c: i1) {
  %d = acc.create varPtr(%s : memref<i32>) -> memref<i32>
  acc.serial {
    %before = memref.load %s[] : memref<i32>
    acc.yield
  }
  %token = acc.declare_enter dataOperands(%d : memref<i32>)
  acc.serial {
    %during = memref.load %s[] : memref<i32>
    acc.yield
  }
  cf.cond_br %c, ^left, ^right
^left:
  acc.declare_exit token(%token) dataOperands(%d : memref<i32>)
  return
^right:
  acc.declare_exit token(%token) dataOperands(%d : memref<i32>)
  acc.serial {
    %after = memref.load %s[] : memref<i32>
    acc.yield
  }
  return
}

// CHECK-LABEL: @declare_ended_on_one_path
// CHECK:         memref.load %arg0[]
func.func @declare_ended_on_one_path(%s: memref<i32>, %c: i1) {
  %d = acc.create varPtr(%s : memref<i32>) -> memref<i32>
  %token = acc.declare_enter dataOperands(%d : memref<i32>)
  cf.br ^again
^again:
  acc.serial {
    %x = memref.load %s[] : memref<i32>
    acc.yield
  }
  acc.declare_exit token(%token) dataOperands(%d : memref<i32>)
  cf.cond_br %c, ^again, ^done
^done:
  return
}

// CHECK-LABEL: @declare_without_an_exit
// CHECK:         memref.load %arg0[]
func.func @declare_without_an_exit(%s: memref<i32>) {
  %d = acc.create varPtr(%s : memref<i32>) -> memref<i32>
  %token = acc.declare_enter dataOperands(%d : memref<i32>)
  acc.serial {
    %x = memref.load %s[] : memref<i32>
    acc.yield
  }
  return
}
