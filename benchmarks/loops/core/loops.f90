! Three of the loops in Fortran, with the arguments of the C ones.

real(8) function jacobi(n, m, new, old) result(change) bind(c)
  integer, value :: n, m
  real(8) :: new(m, n), old(m, n)
  change = 0
  !$acc parallel loop reduction(max:change) copy(new) copyin(old)
  do j = 2, n - 1
    !$acc loop reduction(max:change)
    do i = 2, m - 1
      new(i, j) = 0.25d0 * (old(i, j - 1) + old(i, j + 1) + old(i - 1, j) + old(i + 1, j))
      change = max(change, abs(new(i, j) - old(i, j)))
    end do
  end do
end function

! C's arrays are the transposes of these, so the factors change places.
subroutine matrix_product(n, l, m, c, a, b) bind(c)
  integer, value :: n, l, m
  real(8) :: c(m, n), a(l, n), b(m, l), total
  !$acc parallel loop copyout(c) copyin(a, b)
  do j = 1, n
    !$acc loop
    do i = 1, m
      total = 0
      do k = 1, l
        total = total + b(i, k) * a(k, j)
      end do
      c(i, j) = total
    end do
  end do
end subroutine

subroutine n_body(n, pull, x, y, z, mass) bind(c)
  integer, value :: n
  real(8) :: pull(n, 3), x(n), y(n), z(n), mass(n), ax, ay, az, dx, dy, dz, squared, scale
  !$acc parallel loop copyout(pull) copyin(x, y, z, mass)
  do i = 1, n
    ax = 0
    ay = 0
    az = 0
    do j = 1, n
      dx = x(j) - x(i)
      dy = y(j) - y(i)
      dz = z(j) - z(i)
      squared = dx * dx + dy * dy + dz * dz + 1d-3
      scale = mass(j) / (squared * sqrt(squared))
      ax = ax + dx * scale
      ay = ay + dy * scale
      az = az + dz * scale
    end do
    pull(i, 1) = ax
    pull(i, 2) = ay
    pull(i, 3) = az
  end do
end subroutine
