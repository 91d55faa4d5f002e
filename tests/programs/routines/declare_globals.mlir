// Declared scalars keep their values between constructs, and `update` moves them: 100 + 2 * 7.

memref.global "private" @total : memref<i32> = dense<100> {acc.declare = #acc.declare<dataClause = acc_copyin>}

acc.global_ctor @total_ctor {
  %host = memref.get_global @total : memref<i32> {acc.declare = #acc.declare<dataClause = acc_copyin>}
  %device = acc.copyin varPtr(%host : memref<i32>) -> memref<i32> {name = "total", structured = false}
  acc.declare_enter dataOperands(%device : memref<i32>)
  acc.terminator
}

acc.global_dtor @total_dtor {
  %host = memref.get_global @total : memref<i32> {acc.declare = #acc.declare<dataClause = acc_copyin>}
  %device = acc.getdeviceptr varPtr(%host : memref<i32>) -> memref<i32> {dataClause = #acc<data_clause acc_copyin>, structured = false}
  acc.declare_exit dataOperands(%device : memref<i32>)
  acc.delete accPtr(%device : memref<i32>) {dataClause = #acc<data_clause acc_copyin>, structured = false}
  acc.terminator
}

memref.global "private" @step : memref<i32> = dense<0> {acc.declare = #acc.declare<dataClause = acc_create>}

acc.global_ctor @step_ctor {
  %host = memref.get_global @step : memref<i32> {acc.declare = #acc.declare<dataClause = acc_create>}
  %device = acc.create varPtr(%host : memref<i32>) -> memref<i32> {name = "step", structured = false}
  acc.declare_enter dataOperands(%device : memref<i32>)
  acc.terminator
}

acc.global_dtor @step_dtor {
  %host = memref.get_global @step : memref<i32> {acc.declare = #acc.declare<dataClause = acc_create>}
  %device = acc.getdeviceptr varPtr(%host : memref<i32>) -> memref<i32> {dataClause = #acc<data_clause acc_create>, structured = false}
  acc.declare_exit dataOperands(%device : memref<i32>)
  acc.delete accPtr(%device : memref<i32>) {dataClause = #acc<data_clause acc_create>, structured = false}
  acc.terminator
}

acc.routine @r func(@advance) seq
func.func private @advance() attributes {acc.routine_info = #acc.routine_info<[@r]>} {
  %total = memref.get_global @total : memref<i32>
  %step = memref.get_global @step : memref<i32>
  %0 = memref.load %total[] : memref<i32>
  %1 = memref.load %step[] : memref<i32>
  %2 = arith.addi %0, %1 : i32
  memref.store %2, %total[] : memref<i32>
  return
}

func.func private @expect(%found: i32, %wanted: i32) {
  %same = arith.cmpi eq, %found, %wanted : i32
  cf.assert %same, "wrong value"
  return
}

func.func @main() {
  %c7 = arith.constant 7 : i32
  %c114 = arith.constant 114 : i32
  %total = memref.get_global @total : memref<i32>
  %step = memref.get_global @step : memref<i32>
  memref.store %c7, %step[] : memref<i32>
  %sent = acc.update_device varPtr(%step : memref<i32>) -> memref<i32> {structured = false}
  acc.update dataOperands(%sent : memref<i32>)
  acc.serial {
    func.call @advance() : () -> ()
    acc.yield
  }
  acc.serial {
    func.call @advance() : () -> ()
    acc.yield
  }
  %total_found = acc.getdeviceptr varPtr(%total : memref<i32>) -> memref<i32> {dataClause = #acc<data_clause acc_update_host>, structured = false}
  acc.update dataOperands(%total_found : memref<i32>)
  acc.update_host accPtr(%total_found : memref<i32>) to varPtr(%total : memref<i32>) {structured = false}
  %0 = memref.load %total[] : memref<i32>
  call @expect(%0, %c114) : (i32, i32) -> ()
  return
}
