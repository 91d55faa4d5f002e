// `vector.print` on each kind of value.

func.func @main() {
  %true = arith.constant true
  %byte = arith.constant -3 : i8
  %odd = arith.constant -3 : i24
  %place = arith.constant -1 : index
  %half = arith.constant 0.1 : f16
  %brain = arith.constant 0.1 : bf16
  %nan = arith.constant 0xFFF8000000000000 : f64
  %lanes = arith.constant dense<[1.5, -2.0, 0.0]> : vector<3xf32>
  %mask = arith.constant dense<[true, false]> : vector<2xi1>
  vector.print %true : i1
  vector.print %byte : i8
  vector.print %odd : i24
  vector.print %place : index
  vector.print %half : f16
  vector.print %brain : bf16
  vector.print %nan : f64
  vector.print %lanes : vector<3xf32>
  vector.print %mask : vector<2xi1>
  vector.print str "no newline, %d "
  vector.print punctuation <open>
  vector.print %byte : i8 punctuation <comma>
  vector.print %byte : i8 punctuation <no_punctuation>
  vector.print punctuation <close>
  vector.print punctuation <newline>
  return
}
