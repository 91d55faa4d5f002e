// RUN: pragmacc opt %s --acc-implicit-data | filecheck %s

// CHECK-LABEL: acc.firstprivate.recipe @firstprivatization_memref_f32_ : memref<f32> init {
// CHECK:         memref.alloca() : memref<f32>
// CHECK:       } copy {
// CHECK:         memref.copy %arg0, %arg1

// CHECK-LABEL: @scalar_is_firstprivate
// CHECK:         %[[S:.*]] = acc.firstprivate varPtr(%arg0 : memref<f32>) recipe(@firstprivatization_memref_f32_)
// CHECK-NEXT:    acc.parallel firstprivate(%[[S]] : memref<f32>)
// CHECK-NEXT:      memref.load %[[S]][]
func.func @scalar_is_firstprivate(%s: memref<f32>) {
  acc.parallel {
    %x = memref.load %s[] : memref<f32>
    acc.yield
  }
  return
}

// CHECK-LABEL: @scalar_of_kernels_is_copied
// CHECK:         %[[S:.*]] = acc.copyin varPtr(%arg0 : {{.*}} acc_copy>, implicit = true
// CHECK-NEXT:    acc.kernels dataOperands(%[[S]] :
// CHECK:         acc.copyout accPtr(%[[S]] : memref<f32>) to varPtr(%arg0 :
func.func @scalar_of_kernels_is_copied(%s: memref<f32>, %x: f32) {
  acc.kernels {
    memref.store %x, %s[] : memref<f32>
    acc.terminator
  }
  return
}

// CHECK-LABEL: @array_is_copied_on_the_queue
// CHECK:         %[[A:.*]] = acc.copyin varPtr(%arg0 : memref<?xf32>) async(%arg1 : index)
// CHECK:           memref.load %[[A]][
// CHECK:         acc.copyout accPtr(%[[A]] : memref<?xf32>) async(%arg1 : index) to
func.func @array_is_copied_on_the_queue(%a: memref<?xf32>, %i: index) {
  acc.serial async(%i : index) {
    %x = memref.load %a[%i] : memref<?xf32>
    acc.yield
  }
  return
}

// CHECK-LABEL: @default_present_of_a_data_region
// CHECK:         %[[A:.*]] = acc.present varPtr(%arg0 : {{.*}} {acc.from_default, implicit = true
// CHECK-NEXT:    acc.firstprivate varPtr(%arg1 :
// CHECK:         acc.delete accPtr(%[[A]] : {{.*}} acc_present>
func.func @default_present_of_a_data_region(%a: memref<8xf32>, %s: memref<f32>, %i: index) {
  acc.data {
    acc.parallel {
      %x = memref.load %a[%i] : memref<8xf32>
      memref.store %x, %s[] : memref<f32>
      acc.yield
    }
    acc.terminator
  } attributes {defaultAttr = #acc<defaultvalue present>}
  return
}

// CHECK-LABEL: @section_of_a_data_region_and_its_view
// CHECK:         %[[B:.*]] = acc.bounds
// CHECK:         acc.data
// CHECK-NEXT:      %[[A:.*]] = acc.present varPtr(%arg0 : memref<9xf32>) bounds(%[[B]])
// CHECK-NEXT:      %[[V:.*]] = memref.subview %[[A]][2] [7] [1]
// CHECK-NEXT:      acc.parallel dataOperands(%[[A]] : memref<9xf32>)
// CHECK-NEXT:        memref.load %[[A]][
// CHECK-NEXT:        memref.store %{{.*}}, %[[V]][
func.func @section_of_a_data_region_and_its_view(%a: memref<9xf32>, %i: index) {
  %b = acc.bounds lowerbound(%i : index) extent(%i : index)
  %d = acc.copyin varPtr(%a : memref<9xf32>) bounds(%b) -> memref<9xf32>
  %v = memref.subview %a[2] [7] [1] : memref<9xf32> to memref<7xf32, strided<[1], offset: 2>>
  acc.data dataOperands(%d : memref<9xf32>) {
    acc.parallel {
      %x = memref.load %a[%i] : memref<9xf32>
      memref.store %x, %v[%i] : memref<7xf32, strided<[1], offset: 2>>
      acc.yield
    }
    acc.terminator
  }
  return
}

// CHECK-LABEL: @clause_on_a_subview_is_a_section
// CHECK:         %[[B:.*]] = acc.bounds lowerbound(%c2{{.*}} : index) extent(%c7{{.*}} : index)
// CHECK-NEXT:    acc.present varPtr(%arg0 : memref<9xf32>) bounds(%[[B]])
func.func @clause_on_a_subview_is_a_section(%a: memref<9xf32>, %i: index) {
  %v = memref.subview %a[2] [7] [1] : memref<9xf32> to memref<7xf32, strided<[1], offset: 2>>
  %d = acc.copyin varPtr(%v : memref<7xf32, strided<[1], offset: 2>>) -> memref<7xf32, strided<[1], offset: 2>>
  acc.parallel dataOperands(%d : memref<7xf32, strided<[1], offset: 2>>) {
    %x = memref.load %a[%i] : memref<9xf32>
    acc.yield
  }
  return
}

// CHECK-LABEL: @overlapping_views_share_one_mapping
// CHECK:         %[[A:.*]] = acc.copyin varPtr(%arg0 : memref<9xf32>)
// CHECK-NEXT:    acc.present varPtr(%subview :
// CHECK-NEXT:    acc.present varPtr(%subview_0 :
// CHECK:         acc.delete
// CHECK-NEXT:    acc.delete
// CHECK-NEXT:    acc.copyout accPtr(%[[A]] :
func.func @overlapping_views_share_one_mapping(%a: memref<9xf32>, %i: index) {
  %low = memref.subview %a[0] [8] [1] : memref<9xf32> to memref<8xf32, strided<[1]>>
  %high = memref.subview %a[1] [8] [1] : memref<9xf32> to memref<8xf32, strided<[1], offset: 1>>
  acc.serial {
    %x = memref.load %low[%i] : memref<8xf32, strided<[1]>>
    memref.store %x, %high[%i] : memref<8xf32, strided<[1], offset: 1>>
    acc.yield
  }
  return
}

// CHECK-LABEL: @conditional_data_region_may_have_mapped_nothing
// CHECK:         acc.data
// CHECK-NEXT:      acc.copyin varPtr(%arg0 : {{.*}} acc_copy>, implicit = true
func.func @conditional_data_region_may_have_mapped_nothing(%s: memref<f32>, %c: i1) {
  %d = acc.copyin varPtr(%s : memref<f32>) -> memref<f32>
  acc.data if(%c) dataOperands(%d : memref<f32>) {
    acc.parallel {
      %x = memref.load %s[] : memref<f32>
      acc.yield
    }
    acc.terminator
  }
  return
}

// CHECK-LABEL: @declared_until_its_exit
// CHECK:         acc.present varPtr(%arg0 :
// CHECK:         acc.declare_exit
// CHECK-NEXT:    acc.firstprivate varPtr(%arg0 :
func.func @declared_until_its_exit(%s: memref<f32>) {
  %d = acc.copyin varPtr(%s : memref<f32>) -> memref<f32>
  %token = acc.declare_enter dataOperands(%d : memref<f32>)
  acc.serial {
    %x = memref.load %s[] : memref<f32>
    acc.yield
  }
  acc.declare_exit token(%token) dataOperands(%d : memref<f32>)
  acc.serial {
    %x = memref.load %s[] : memref<f32>
    acc.yield
  }
  return
}

memref.global @scale : memref<f32> = dense<1.0> {acc.declare = #acc.declare<dataClause = acc_copyin>}

// CHECK-LABEL: @declared_global_is_present
// CHECK:         acc.present varPtr(%{{.*}} : memref<f32>)
func.func @declared_global_is_present() {
  %g = memref.get_global @scale : memref<f32>
  acc.serial {
    %x = memref.load %g[] : memref<f32>
    acc.yield
  }
  return
}

// CHECK-LABEL: @device_memory
// CHECK:         acc.deviceptr varPtr(%arg0 :
// CHECK-NOT:     acc.delete
// CHECK:         return
func.func @device_memory(%a: memref<8xf32, #gpu.address_space<global>>, %i: index) {
  acc.serial {
    %x = memref.load %a[%i] : memref<8xf32, #gpu.address_space<global>>
    acc.yield
  }
  return
}

// CHECK-LABEL: @swapped_device_buffers_need_nothing
// CHECK-NOT:     implicit = true
// CHECK:         return
func.func @swapped_device_buffers_need_nothing(%a: memref<8xf32>, %b: memref<8xf32>, %n: index) {
  %c1 = arith.constant 1 : index
  %da = acc.copyin varPtr(%a : memref<8xf32>) -> memref<8xf32>
  %db = acc.create varPtr(%b : memref<8xf32>) -> memref<8xf32>
  %last:2 = scf.for %t = %c1 to %n step %c1 iter_args(%old = %da, %new = %db) -> (memref<8xf32>, memref<8xf32>) {
    acc.serial {
      memref.copy %old, %new : memref<8xf32> to memref<8xf32>
      acc.yield
    }
    scf.yield %new, %old : memref<8xf32>, memref<8xf32>
  }
  return
}

// CHECK-LABEL: @pointers
// CHECK:         acc.present varPtr(%arg0 : !llvm.ptr)
// CHECK-NEXT:    acc.firstprivate varPtr(%{{.*}} : !llvm.ptr) varType(f64) recipe(@firstprivatization_ptr_f64)
// CHECK-NEXT:    %[[B:.*]] = acc.bounds extent(%arg1 : i64)
// CHECK-NEXT:    %[[A:.*]] = acc.copyin varPtr(%{{.*}} : !llvm.ptr) varType(f64) bounds(%[[B]])
// CHECK-NEXT:    %[[E:.*]] = llvm.getelementptr %[[A]][3]
// CHECK:           llvm.store %{{.*}}, %[[E]]
func.func @pointers(%unknown: !llvm.ptr, %n: i64) {
  %one = arith.constant 1 : i64
  %scalar = llvm.alloca %one x f64 : (i64) -> !llvm.ptr
  %array = llvm.alloca %n x f64 : (i64) -> !llvm.ptr
  %element = llvm.getelementptr %array[3] : (!llvm.ptr) -> !llvm.ptr, f64
  acc.serial {
    %x = llvm.load %unknown : !llvm.ptr -> f64
    %y = llvm.load %scalar : !llvm.ptr -> f64
    llvm.store %x, %element : f64, !llvm.ptr
    acc.yield
  }
  return
}

acc.private.recipe @scratch : memref<f32> init {
^bb0(%original: memref<f32>):
  %copy = memref.alloca() : memref<f32>
  acc.yield %copy : memref<f32>
}

// CHECK-LABEL: @private_variable_needs_nothing
// CHECK-NOT:     implicit = true
// CHECK:         %[[P:.*]] = acc.private
// CHECK:         memref.store %arg1, %[[P]][]
func.func @private_variable_needs_nothing(%t: memref<f32>, %x: f32, %n: index) {
  acc.parallel {
    %p = acc.private varPtr(%t : memref<f32>) recipe(@scratch) -> memref<f32>
    acc.loop private(%p : memref<f32>) control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
      memref.store %x, %t[] : memref<f32>
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  return
}

// CHECK-LABEL: @views_of_a_base_buffer_share_its_array
// CHECK:         acc.copyin varPtr(%arg0 : memref<9xf32>)
// CHECK-NEXT:    acc.present
// CHECK-NEXT:    acc.present
func.func @views_of_a_base_buffer_share_its_array(%a: memref<9xf32>) {
  %base, %offset, %size, %stride = memref.extract_strided_metadata %a : memref<9xf32> -> memref<f32>, index, index, index
  %low = memref.reinterpret_cast %base to offset: [0], sizes: [4], strides: [1] : memref<f32> to memref<4xf32>
  %high = memref.reinterpret_cast %base to offset: [4], sizes: [4], strides: [1] : memref<f32> to memref<4xf32, strided<[1], offset: 4>>
  acc.serial {
    memref.copy %low, %high : memref<4xf32> to memref<4xf32, strided<[1], offset: 4>>
    acc.yield
  }
  return
}
