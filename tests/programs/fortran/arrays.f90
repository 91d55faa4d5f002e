! Each kind of array, with any lower bounds and strides, whole and in sections.
module kinds_of_arrays
  implicit none
contains
  subroutine explicit_shape(a, n, m)
    integer, intent(in) :: n, m
    real(8) :: a(-1:n, 3:m)
    integer :: i, j
    !$acc parallel loop collapse(2)
    do j = 3, m
      do i = -1, n
        a(i, j) = a(i, j) + 10 * i + j
      end do
    end do
  end subroutine

  subroutine assumed_shape(a, b)
    real(8), intent(inout) :: a(0:, 2:)
    real(8), intent(in) :: b(:)
    integer :: i, j
    !$acc parallel loop gang copy(a) copyin(b)
    do j = lbound(a, 2), ubound(a, 2)
      !$acc loop vector
      do i = 0, size(a, 1) - 1
        a(i, j) = 2 * a(i, j) + b(i + 1) * j
      end do
    end do
  end subroutine

  subroutine assumed_size(a, ld, n)
    integer :: ld, n, j
    real(8) :: a(ld, *)
    !$acc data copy(a(:, 2:n))
    !$acc parallel loop
    do j = 2, n
      a(1, j) = a(ld, j) - j
    end do
    !$acc end data
  end subroutine

  subroutine with_options(a, scale, shift)
    real(8) :: a(:)
    real(8), optional, intent(in) :: scale, shift(:)
    integer :: i
    !$acc parallel loop copy(a) copyin(shift)
    do i = 1, size(a)
      if (present(scale)) a(i) = a(i) * scale
      if (present(shift)) a(i) = a(i) + shift(i)
    end do
  end subroutine
end module

program arrays
  use kinds_of_arrays
  implicit none
  real(8), target :: a(40, 6), b(40)
  real(8), allocatable :: c(:, :), never(:)
  real(8), pointer :: p(:), q(:, :)
  integer, parameter :: primes(0:4) = [2, 3, 5, 7, 11]
  integer :: i, j, small(3, 4)

  a = reshape([(i, i = 1, 240)], shape(a))
  b = [(41 - i, i = 1, 40)]
  call explicit_shape(a, 38, 8)
  call show('explicit shape')
  call assumed_shape(a, b)
  call show('assumed shape')
  call assumed_shape(a(39:2:-3, 2:6:2), b(::2))
  call show('strided')
  call assumed_shape(a(1:0, :), b)
  call assumed_size(a, 40, 5)
  call show('assumed size')
  call with_options(a(:, 1))
  call with_options(a(:, 2), scale=3d0)
  call with_options(a(3, :), shift=b)
  call show('optional')

  allocate (c(-3:36, 0:5))
  !$acc parallel loop collapse(2) copyout(c) copyin(never)
  do j = 0, 5
    do i = -3, 36
      c(i, j) = a(i + 4, j + 1) * primes(modulo(i, 5))
      if (allocated(never)) c(i, j) = never(1)
    end do
  end do
  !$acc parallel loop copy(c(0:9, 2:3))
  do i = 0, 9
    c(i, 2) = c(i, 3)
  end do
  a = c
  call show('allocatable')

  p(5:) => a(7, 6:1:-1)
  q(0:3, 1:10) => b
  !$acc parallel loop
  do i = 5, 10
    p(i) = i * q(mod(i, 4), i)
  end do
  call show('pointer')

  associate (column => a(2:39, 4))
    !$acc parallel loop
    do i = 1, size(column)
      column(i) = -i
    end do
  end associate
  call show('associate')

  !$acc enter data copyin(a)
  !$acc parallel loop present(a)
  do i = 1, 40
    a(i, 5) = i
  end do
  !$acc update self(a(:, 5))
  a(11:20, 1) = 0
  !$acc update device(a(11:20, 1))
  !$acc exit data copyout(a)
  call show('update')

  small = 0
  !$acc parallel loop collapse(2) copyout(small(1:2, 1:2))
  do j = 1, 2
    do i = 1, 2
      small(i, j) = 10 * i + j
    end do
  end do
  print *, small
contains
  subroutine show(what)
    character(*) :: what
    print *, what, sum(a), sum(a * reshape([(i, i = 1, 240)], shape(a)))
  end subroutine
end program
