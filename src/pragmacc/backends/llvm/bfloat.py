"""Rounding to `bf16`, which LLVM leaves to functions that libgcc has only since GCC 13.

A double first becomes a float whose last bit says whether anything was lost, so that rounding
twice gives what rounding once would.
"""

ROUNDING = """
define weak_odr hidden bfloat @__truncsfbf2(float %x) nounwind {
  %bits = bitcast float %x to i32
  %high = lshr i32 %bits, 16
  %odd = and i32 %high, 1
  %bias = add i32 %odd, 32767
  %sum = add i32 %bits, %bias
  %rounded = lshr i32 %sum, 16
  %quiet = or i32 %high, 64
  %is_nan = fcmp uno float %x, %x
  %chosen = select i1 %is_nan, i32 %quiet, i32 %rounded
  %short = trunc i32 %chosen to i16
  %result = bitcast i16 %short to bfloat
  ret bfloat %result
}

define weak_odr hidden bfloat @__truncdfbf2(double %x) nounwind {
  %near = fptrunc double %x to float
  %back = fpext float %near to double
  %is_inexact = fcmp one double %back, %x
  %back_bits = bitcast double %back to i64
  %x_bits = bitcast double %x to i64
  %is_larger = icmp ugt i64 %back_bits, %x_bits
  %excess = zext i1 %is_larger to i32
  %bits = bitcast float %near to i32
  %inward = sub i32 %bits, %excess
  %marked = or i32 %inward, 1
  %chosen = select i1 %is_inexact, i32 %marked, i32 %bits
  %single = bitcast i32 %chosen to float
  %result = call bfloat @__truncsfbf2(float %single)
  ret bfloat %result
}
"""
