! Routines, module variables and `declare`.
module tables
  implicit none
  real(8), allocatable :: weights(:)
  real(8) :: offset, fixed(4)
  !$acc declare create(weights, offset) copyin(fixed)
  data fixed/1, 2, 3, 4/
  real(8), parameter :: powers(3) = [1, 10, 100]
  integer, allocatable :: plain(:)
end module

module helpers
  use tables
  implicit none
contains
  pure real(8) function weighted(i)
    !$acc routine seq
    integer, intent(in) :: i
    weighted = weights(i) * fixed(mod(i, 4) + 1) + offset + powers(mod(i, 3) + 1)
  end function

  subroutine scale_row(row, factor, total)
    !$acc routine vector
    real(8), intent(inout) :: row(:)
    real(8), intent(in), optional :: factor
    real(8), intent(out) :: total
    integer :: i
    total = 0
    !$acc loop vector reduction(+:total)
    do i = 1, size(row)
      if (present(factor)) row(i) = row(i) * factor
      total = total + row(i)
    end do
  end subroutine

  subroutine add_row(row, total)
    !$acc routine vector
    real(8) :: row(30), total
    integer :: i
    !$acc loop vector reduction(+:total)
    do i = 1, 30
      total = total + row(i)
    end do
  end subroutine

  pure function cross(a, b) result(c)
    !$acc routine seq
    real(8), intent(in) :: a(3), b(3)
    real(8) :: c(3)
    c = [a(2) * b(3) - a(3) * b(2), a(3) * b(1) - a(1) * b(3), a(1) * b(2) - a(2) * b(1)]
  end function

  recursive integer function gcd(a, b) result(g)
    !$acc routine seq
    integer, value :: a, b
    if (b == 0) then
      g = a
      return
    end if
    g = gcd(b, mod(a, b))
  end function

  elemental real(8) function twice(x)
    real(8), intent(in) :: x
    twice = 2 * x
  end function

  subroutine with_scratch(a, n)
    integer :: n, i
    real(8) :: a(n), scratch(n)
    real(8), allocatable :: more(:)
    !$acc declare create(scratch, more) copy(a)
    allocate (more(n))
    !$acc parallel loop
    do i = 1, n
      scratch(i) = a(n + 1 - i)
      more(i) = shifted(i)
    end do
    !$acc parallel loop present(scratch, more)
    do i = 1, n
      a(i) = scratch(i) + more(i)
    end do
  contains
    real(8) function shifted(k)
      integer :: k
      shifted = a(k) + n
    end function
  end subroutine
end module

subroutine fill(x, n, value)
  !$acc routine seq
  integer n, k
  real(8) x(n), value, sums(n)
  sums(1) = value
  do k = 2, n
    sums(k) = sums(k - 1) + k
  end do
  x = sums
end subroutine

program routines
  use helpers
  implicit none
  external fill
  !$acc routine(fill) seq
  real(8) :: a(30, 8), totals(8), v(3, 8), total, shared(8)
  common /old/ shared
  integer :: i, j, round

  do round = 1, 2
    allocate (weights(30 * round), plain(8))
    weights = [(i * round, i = 1, 30 * round)]
    offset = round
    !$acc update device(weights, offset)
    !$acc parallel loop collapse(2) copyout(a)
    do j = 1, 8
      do i = 1, 30
        a(i, j) = weighted(i) + j
      end do
    end do
    !$acc parallel loop
    do j = 1, 8
      plain(j) = gcd(12 * j, 90)
    end do
    print *, sum(a), plain
    deallocate (weights, plain)
  end do

  !$acc parallel loop gang private(total)
  do j = 1, 8
    call scale_row(a(:, j), total=total)
    call scale_row(a(1:30:2, j), total, totals(j))
  end do
  !$acc parallel loop gang
  do j = 1, 8
    call add_row(a(:, j), totals(j))
  end do
  call scale_row(a(2, :), 2d0, total)
  print *, totals, total

  !$acc parallel loop
  do j = 1, 8
    call fill(a(4, j), 5, 1d0 * j)
    v(:, j) = twice(cross(a(4:6, j), powers))
    shared(j) = v(2, j)
  end do
  print *, v, shared
  call with_scratch(a(:, 1), 8)
  print *, a(1:8, 1)
end program
