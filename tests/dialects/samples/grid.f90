module grid
  real(8), allocatable :: field(:)
  real :: gain = 0.1
  !$acc declare create(field, gain)
  type point
    real :: x(3)
    integer, pointer :: tag
  end type
contains
  subroutine scale(row, n)
    !$acc routine vector
    real :: row(n)
    !$acc loop vector
    do i = 1, n
      row(i) = row(i) * gain
    end do
  end subroutine
  subroutine work(a, b, p, n, total)
    real :: a(n, n), b(:), total
    type(point) :: p
    complex :: z
    real(10) :: third = 1 / 3.0_10, steps(2) = [0.1_10, 0.2_10]
    real :: part(10)
    character(8) :: word
    allocate(field(n))
    word = "héllo"
    !$acc enter data copyin(p, b(2:n)) attach(p%tag) async(1)
    !$acc data copy(a) if(n > 1)
    !$acc parallel loop gang collapse(2) reduction(+:total, z) firstprivate(b) wait(devnum: 0: 1)
    do j = 1, n
      do i = 1, n
        total = total + a(i, j) * 3.1415927 + b(i)
      end do
    end do
    !$acc parallel private(part(2:5))
    !$acc loop device_type(nvidia) vector
    do j = 1, n
      if (a(1, j) < 0) exit
      !$acc atomic update
      total = total + 1
    end do
    !$acc end parallel
    !$acc update self(a(:, 1))
    !$acc end data
    !$acc exit data delete(p) finalize
    print *, word, total, third + steps(n) * 0.7_10
  end subroutine
end module
