! Array assignments, `where`, `forall` and `do concurrent` in compute constructs.
program array_syntax
  implicit none
  integer, parameter :: n = 24
  real(8), allocatable :: a(:, :), b(:, :), x(:), y(:)
  real(8) :: s, t, u, m(3, 3), work(3)
  integer :: i, j, k, at(1), order(n)
  logical :: found

  allocate (a(0:n + 1, n), b(0:n + 1, n), x(n), y(n))
  a = reshape([(mod(7 * i, 31), i = 1, size(a))], shape(a))
  order = [(mod(5 * i, n) + 1, i = 1, n)]
  !$acc kernels
  b = 0
  x = 1
  do k = 1, 3
    b(1:n, :) = a(0:n - 1, :) + a(2:n + 1, :)
    a = a + b
    a(1:n, :) = a(0:n - 1, :)
  end do
  y = sum(a, dim=1) + x
  x(order) = y
  x(n:1:-1) = x
  where (x > 15000)
    y = -y
  elsewhere
    y = 0
  end where
  forall (i=1:n) a(i, i) = x(i)
  s = sum(a) + maxval(b) + dot_product(x, y)
  k = count(a > 100)
  at = maxloc(x)
  found = any(y < 0) .and. .not. all(y < 0)
  x = cshift(x, 2)
  !$acc end kernels
  print *, s, k, at, found, x(1:3), sum(y), sum(b)

  u = 3
  s = 0
  !$acc kernels
  do concurrent(j=1:n, i=1:n:2, i /= j) local(t) local_init(u)
    t = i + u
    a(i, j) = t * j
  end do
  do concurrent(i=1:n) reduce(+:s)
    s = s + a(i, 2)
  end do
  !$acc end kernels
  !$acc parallel loop
  do concurrent(i=1:n, j=1:n)
    b(i, j) = a(j, i)
  end do
  print *, s, sum(a), sum(b(1:n, 3))

  !$acc parallel loop private(m, work)
  do j = 1, n
    m = reshape(a(1:9, j), [3, 3])
    work = matmul(transpose(m), b(1:3, j))
    x(j) = minval(work) + product(m(1, :)) + minloc(work, 1) + norm2([3d0, 4d0] * j)
  end do
  print '(f20.4)', sum(x)
end program
