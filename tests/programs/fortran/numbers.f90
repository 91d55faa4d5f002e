! The numeric intrinsics, logical and complex types, and every reduction.
program numbers
  use ieee_arithmetic
  implicit none
  integer, parameter :: n = 16
  real(8) :: x(n), r(12, n), y, most, least, scaled
  real :: single(n)
  complex(8) :: z(5, n), w, total
  complex :: c(n)
  integer :: i, k(8, n), ors, ands, xors
  integer(8) :: wide
  integer(2) :: short(n)
  logical(1) :: flags(n)
  logical :: some, every, same, differ

  x = [(0.37d0 * i - 3, i = 1, n)]
  !$acc parallel loop private(y, w)
  do i = 1, n
    y = x(i)
    r(1, i) = sin(y) + cos(y) + tan(y / 4) + exp(y) + log(abs(y)) + log10(y * y) + sqrt(y + 3)
    r(2, i) = asin(y / 3) + acos(y / 3) + atan(y) + atan2(y, 2d0) + hypot(y, 1d0)
    r(3, i) = sinh(y) + cosh(y) + tanh(y) + asinh(y) + acosh(y + 4) + atanh(y / 3)
    r(4, i) = erf(y) + erfc(y) + gamma(y + 3) + log_gamma(y + 4) + bessel_j0(y) + bessel_jn(2, y)
    r(5, i) = mod(y, 0.7d0) + 10 * modulo(y, 0.7d0) + sign(2d0, y) + dim(y, 1d0)
    r(6, i) = aint(y) + 10 * anint(y) + max(y, 0d0, -y / 2) + min(y, 1d0)
    r(7, i) = y**3 + y**(-2) + abs(y)**1.5d0 + y**i + 2**mod(i, 5)
    r(8, i) = fraction(y) + exponent(y) + scale(y, 3) + set_exponent(y, 2) + spacing(y) * 1d15
    r(9, i) = rrspacing(y) / 1d15 + sind(30 * y) + real(real(y), 8) + dprod(1.5, real(i))
    r(10, i) = transfer(transfer(y, 1_8), y) + merge(1, 0, ieee_is_nan(sqrt(y)))
    r(11, i) = merge(1, 0, ieee_is_finite(1 / aint(y)))
    single(i) = exp(real(y)) + mod(real(y), 0.5) + real(y)**2.0
    k(1, i) = nint(y) + 10 * floor(y) + 100 * ceiling(y) + 1000 * int(y)
    k(2, i) = mod(i - 8, 3) + 10 * modulo(i - 8, 3) + abs(i - 8) + sign(3, i - 8) + dim(i, 8)
    k(3, i) = iand(i, 6) + ior(i, 9) + ieor(i, 5) + not(i) + ishft(i, i - 8) + ishftc(i, 30)
    k(4, i) = ibset(i, 7) + ibclr(i, 0) + ibits(i, 1, 2) + merge(1, 0, btest(i, 2))
    k(5, i) = popcnt(i) + leadz(i) + trailz(i) + shifta(-i, 1) + poppar(i)
    k(6, i) = max(i, 5) + min(i, 5, 9) + int(nint(y * 1d10, 8) / 10_8**9)
    k(7:8, i) = [i, -i]**2
    w = cmplx(y, 0.25d0 * i, 8)
    z(1, i) = w * conjg(w + 1) / (w - (0, 1)) - w
    z(2, i) = exp(w) + log(w) + sqrt(w) + sin(w) + cos(w) + tan(w)
    z(3, i) = w**2 + w**(i - 8) + w**1.5d0 + w**w
    z(4, i) = sinh(w) + cosh(w) + tanh(w)
    z(5, i) = -w * y
    r(12, i) = abs(w) + aimag(w) + real(w) + merge(1, 0, w == z(5, i))
    c(i) = cmplx(w) / (1, 2)
    flags(i) = (y > 0 .neqv. mod(i, 2) == 0) .and. .not. i == 3
    short(i) = int(i * 300, 2)
  end do
  print '(4es16.7)', sum(r, dim=2), sum(z, dim=2)
  print '(3f12.2)', sum(single), sum(c)
  print *, sum(int(k, 8), dim=2), flags, short(n)

  most = -huge(most); least = huge(least); scaled = 1; total = (1, 1); wide = 5
  ors = 0; ands = -1; xors = 0
  some = .false.; every = .true.; same = .true.; differ = .false.
  !$acc parallel loop reduction(max:most) reduction(min:least) reduction(*:scaled) &
  !$acc reduction(+:total, wide) reduction(ior:ors) reduction(iand:ands) reduction(ieor:xors) &
  !$acc reduction(.or.:some) reduction(.and.:every) reduction(.eqv.:same) reduction(.neqv.:differ)
  do i = 1, n
    most = max(most, x(i))
    least = min(least, x(i))
    scaled = scaled * 2
    total = total + cmplx(i, -2 * i, 8)
    wide = wide + 10_8**10 * i
    ors = ior(ors, i)
    ands = iand(ands, i + 32)
    xors = ieor(xors, i * i)
    some = some .or. flags(i)
    every = every .and. flags(i)
    same = same .eqv. flags(i)
    differ = differ .neqv. flags(i)
  end do
  print *, most, least, scaled, total, wide, ors, ands, xors, some, every, same, differ
end program
