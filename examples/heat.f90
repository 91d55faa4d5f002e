! Finds the steady temperature of a plate with a hot edge, by Jacobi's iteration.
program heat
  implicit none
  integer, parameter :: n = 64
  real(8), allocatable :: grid(:, :), next(:, :)
  real(8) :: change = 1
  integer :: i, j, steps = 0

  allocate (grid(n, n), next(2:n - 1, 2:n - 1), source=0d0)
  grid(:, 1) = 100
  !$acc data copy(grid) create(next)
  do while (change > 0.05d0)
    change = 0
    !$acc parallel loop collapse(2) reduction(max:change)
    do j = 2, n - 1
      do i = 2, n - 1
        next(i, j) = (grid(i, j - 1) + grid(i, j + 1) + grid(i - 1, j) + grid(i + 1, j)) / 4
        change = max(change, abs(next(i, j) - grid(i, j)))
      end do
    end do
    !$acc kernels
    grid(2:n - 1, 2:n - 1) = next
    !$acc end kernels
    steps = steps + 1
  end do
  !$acc end data
  print '(f6.4, a, i0, a)', grid(33, 33), ' degrees in the middle after ', steps, ' steps'
end program
