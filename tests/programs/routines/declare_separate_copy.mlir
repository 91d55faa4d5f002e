// A declared global has its own copy on the device, made before `main` starts.
// DEVICES: sim nvidia

memref.global "private" @value : memref<i32> = dense<5> {acc.declare = #acc.declare<dataClause = acc_copyin>}

acc.global_ctor @value_ctor {
  %host = memref.get_global @value : memref<i32> {acc.declare = #acc.declare<dataClause = acc_copyin>}
  %device = acc.copyin varPtr(%host : memref<i32>) -> memref<i32> {name = "value", structured = false}
  acc.declare_enter dataOperands(%device : memref<i32>)
  acc.terminator
}

acc.global_dtor @value_dtor {
  %host = memref.get_global @value : memref<i32> {acc.declare = #acc.declare<dataClause = acc_copyin>}
  %device = acc.getdeviceptr varPtr(%host : memref<i32>) -> memref<i32> {dataClause = #acc<data_clause acc_copyin>, structured = false}
  acc.declare_exit dataOperands(%device : memref<i32>)
  acc.delete accPtr(%device : memref<i32>) {dataClause = #acc<data_clause acc_copyin>, structured = false}
  acc.terminator
}

func.func private @expect(%found: i32, %wanted: i32) {
  %same = arith.cmpi eq, %found, %wanted : i32
  cf.assert %same, "wrong value"
  return
}

func.func @main() {
  %c9 = arith.constant 9 : i32
  %c25 = arith.constant 25 : i32
  %value = memref.get_global @value : memref<i32>
  memref.store %c9, %value[] : memref<i32>
  acc.serial {
    %0 = memref.load %value[] : memref<i32>
    %1 = arith.muli %0, %0 : i32
    memref.store %1, %value[] : memref<i32>
    acc.yield
  } attributes {defaultAttr = #acc<defaultvalue none>}
  %before = memref.load %value[] : memref<i32>
  call @expect(%before, %c9) : (i32, i32) -> ()
  %value_found = acc.getdeviceptr varPtr(%value : memref<i32>) -> memref<i32> {dataClause = #acc<data_clause acc_update_host>, structured = false}
  acc.update dataOperands(%value_found : memref<i32>)
  acc.update_host accPtr(%value_found : memref<i32>) to varPtr(%value : memref<i32>) {structured = false}
  %after = memref.load %value[] : memref<i32>
  call @expect(%after, %c25) : (i32, i32) -> ()
  return
}
