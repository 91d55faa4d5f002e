! Scalars and loops of the kinds that other compilers have got wrong.
program scalars
  implicit none
  integer, parameter :: n = 100
  integer :: a(n), b(n), rows(n), v(0:4), c, s, t, i, j, step, last
  logical :: flags(n)

  a = [(i, i = 1, n)]
  flags = mod(a, 3) == 0
  c = 0
  !$acc parallel loop reduction(+:c)
  do i = 1, 10
    c = c + 1
    if (a(i) < 0) c = c + 1
  end do
  s = 1
  !$acc parallel loop reduction(+:s)
  do i = 1, n
    if (flags(i)) s = s + 1
  end do
  print *, c, s

  c = 0
  !$acc kernels
  do i = 0, 29
    c = c + i
  end do
  !$acc end kernels
  v = 0
  !$acc parallel loop reduction(+:v)
  do i = 0, 99
    v(mod(i, 5)) = v(mod(i, 5)) + 1
  end do
  print *, c, v

  !$acc parallel loop gang
  do i = 1, n
    s = 0
    !$acc loop vector reduction(+:s)
    do j = 1, 10
      s = s + j
    end do
    rows(i) = s
  end do
  !$acc parallel loop
  do i = 1, n
    t = a(i) * 2
    do j = 1, i
      t = t + j
    end do
    b(i) = t + j
  end do
  print *, minval(rows), maxval(rows), sum(b)

  do step = -7, 7, 14
    last = merge(n, 1, step > 0)
    !$acc parallel loop
    do i = n + 1 - last, last, step
      b(i) = step
    end do
    !$acc parallel loop
    do i = last, n + 1 - last, step
      b(i) = 0
    end do
  end do
  !$acc kernels
  do i = 2, n
    a(i) = a(i - 1) + 2
  end do
  !$acc end kernels
  print *, sum(b), a(n)

  last = 1
  !$acc enter data copyin(last)
  call lengthen(last)
  call clear(a, last)
  !$acc exit data copyout(last)
  print *, sum(a), last
contains
  subroutine lengthen(count)
    integer :: count
    !$acc serial present(count)
    count = count + 49
    !$acc end serial
  end subroutine

  ! Under `kernels` a scalar is the device's, if the device has it.
  subroutine clear(x, count)
    integer :: x(:), count
    !$acc kernels
    x(1:count) = 0
    !$acc end kernels
  end subroutine
end program
