! The host reads the scalars of a `kernels` construct: one that a queue has yet to write, and one
! that is absent.
module filling
  implicit none
contains
  subroutine fill(a, count, with)
    real(8), intent(inout) :: a(100)
    integer, intent(in) :: count
    integer, intent(in), optional :: with
    integer :: i
    !$acc kernels async(1)
    do i = 1, count
      a(i) = a(i) + 1
      if (present(with)) a(i) = a(i) + with
    end do
    !$acc end kernels
  end subroutine
end module

program queued_scalars
  use filling
  implicit none
  real(8) :: a(100), slow
  integer :: count, k

  a = 0
  slow = 0
  count = 3
  !$acc data copy(a, count, slow)
  !$acc serial async(1) present(count, slow)
  do k = 1, 3000000
    slow = slow / 2 + 1
  end do
  count = 50
  !$acc end serial
  call fill(a, count)
  call fill(a, 10, 7)
  !$acc wait
  !$acc end data
  print *, sum(a), slow
end program
